package cluster

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/transformers/placement"
)

// A Column is some machines of one node group that a table need not tell apart.
type Column struct {
	Name     string
	Machines []int
}

// GrowingGroups counts the groups that an autoscaler grows.
func (c *Cluster) GrowingGroups() int {
	names := map[string]bool{}
	for _, m := range c.Machines {
		if m.Grows {
			names[m.Name] = true
		}
	}
	return len(names)
}

// Columns parts the machines by their group, and within a group by their signature.
func (c *Cluster) Columns(signature func(machine int) string) []Column {
	var columns []Column
	places := map[[2]string]int{}
	for i, m := range c.Machines {
		key := [2]string{cmp.Or(m.Group(), m.Entry), signature(i)}
		if key[0] == "" && placement.IsControlPlane(m.Labels) {
			key[0] = "control-plane"
		}
		if _, seen := places[key]; !seen {
			places[key], columns = len(columns), append(columns, Column{Name: key[0]})
		}
		columns[places[key]].Machines = append(columns[places[key]].Machines, i)
	}

	holders := map[string]int{}
	for _, m := range c.Machines {
		for _, mark := range m.marks() {
			holders[mark]++
		}
	}
	namesakes := map[string]int{}
	for i, column := range columns {
		if column.Name == "" {
			columns[i].Name = c.describe(column.Machines, holders)
		}
		namesakes[columns[i].Name]++
		if n := namesakes[columns[i].Name]; n > 1 {
			columns[i].Name += fmt.Sprintf(" (%d)", n)
		}
	}
	return columns
}

// marks returns what may describe a machine, the most telling first: its labels, and then the word that its name starts with.
func (m *Machine) marks() []string {
	var marks []string
	for _, key := range slices.Sorted(maps.Keys(m.Labels)) {
		if value := m.Labels[key]; key != corev1.LabelHostname && value != m.Name && StableLabel(key) == key {
			marks = append(marks, strings.TrimSuffix(key[strings.IndexByte(key, '/')+1:]+"="+value, "="))
		}
	}
	slices.SortStableFunc(marks, func(a, b string) int { return len(a) - len(b) })
	if word := strings.TrimRightFunc(m.Name, func(r rune) bool { return unicode.IsDigit(r) || r == '-' }); word != "" && word != "ip" && !strings.Contains(word, ".") {
		marks = append(marks, word)
	}
	return marks
}

// describe names machines that are in no named group, by a mark that they all have and no other does.
func (c *Cluster) describe(machines []int, holders map[string]int) string {
	shared := map[string]int{}
	for _, i := range machines {
		for _, mark := range c.Machines[i].marks() {
			shared[mark]++
		}
	}
	for _, mark := range c.Machines[machines[0]].marks() {
		if shared[mark] == len(machines) && holders[mark] == len(machines) && len(machines) < len(c.Machines) {
			return mark
		}
	}
	if len(machines) == 1 {
		return c.Machines[machines[0]].Name
	}
	return "workers"
}
