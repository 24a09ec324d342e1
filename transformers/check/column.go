package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/placement"
)

// A column is some nodes of one group that a table need not tell apart.
type column struct {
	name  string
	nodes []*cluster.NodeInfo
}

// columnsOf returns the columns of a table, each with another name.
func columnsOf(nodes []*cluster.NodeInfo, signature func(*cluster.NodeInfo) string) []column {
	columns := splitIntoColumns(nodes, signature)
	numberNamesakes(columns)
	return columns
}

// splitIntoColumns parts the nodes by their group, or else by their first taint, and then by their signature.
func splitIntoColumns(nodes []*cluster.NodeInfo, signature func(*cluster.NodeInfo) string) []column {
	type key struct{ group, taint, signature string }
	var columns []column
	indexes := map[key]int{}
	for _, node := range nodes {
		k := key{group: cmp.Or(node.GroupName(), node.Entry), signature: signature(node)}
		if k.group == "" && placement.IsControlPlane(node.Labels) {
			k.group = "control-plane"
		}
		if taints := cluster.Lasting(node.Taints); k.group == "" && len(taints) > 0 {
			k.taint = taints[0].Key
		}
		if _, seen := indexes[k]; !seen {
			indexes[k] = len(columns)
			columns = append(columns, column{name: k.group})
		}
		columns[indexes[k]].nodes = append(columns[indexes[k]].nodes, node)
	}

	inCluster := countNames(nodes)
	for i, c := range columns {
		if c.name == "" {
			columns[i].name = describeNodes(c.nodes, inCluster, len(nodes))
		}
	}
	return columns
}

func numberNamesakes(columns []column) {
	namesakes := map[string]int{}
	for i, c := range columns {
		namesakes[c.name]++
		if namesakes[c.name] > 1 {
			columns[i].name += fmt.Sprintf(" (%d)", namesakes[c.name])
		}
	}
}

// possibleNames returns what may describe a node, the most telling first: its labels, and then the word that its name starts with.
func possibleNames(node *cluster.NodeInfo) []string {
	var names []string
	for _, key := range slices.Sorted(maps.Keys(node.Labels)) {
		if value := node.Labels[key]; key != corev1.LabelHostname && value != node.Name && cluster.StableLabel(key) == key {
			names = append(names, strings.TrimSuffix(key[strings.IndexByte(key, '/')+1:]+"="+value, "="))
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) })
	word := strings.TrimRightFunc(node.Name, func(r rune) bool { return unicode.IsDigit(r) || r == '-' })
	if word != "" && word != "ip" && !strings.Contains(word, ".") {
		names = append(names, word)
	}
	return names
}

// countNames says how many of the nodes each possible name describes.
func countNames(nodes []*cluster.NodeInfo) map[string]int {
	counts := map[string]int{}
	for _, node := range nodes {
		for _, name := range possibleNames(node) {
			counts[name]++
		}
	}
	return counts
}

// describeNodes names nodes that are in no named group, by what they all have and no other node does.
func describeNodes(nodes []*cluster.NodeInfo, inCluster map[string]int, clusterSize int) string {
	shared := countNames(nodes)
	for _, name := range possibleNames(nodes[0]) {
		if shared[name] == len(nodes) && inCluster[name] == len(nodes) && len(nodes) < clusterSize {
			return name
		}
	}
	if len(nodes) == 1 {
		return nodes[0].Name
	}
	return describeTaints(nodes)
}

// describeTaints names some nodes that no label tells from the other nodes.
func describeTaints(nodes []*cluster.NodeInfo) string {
	if taints := cluster.Lasting(nodes[0].Taints); len(taints) > 0 {
		return "tainted " + taints[0].Key
	}
	for _, taint := range nodes[0].Taints {
		switch {
		case slices.ContainsFunc(nodes, func(node *cluster.NodeInfo) bool { return !node.HasTaint(taint.Key) }):
		case taint.Key == corev1.TaintNodeUnschedulable:
			return "cordoned"
		default:
			return "tainted " + taint.Key
		}
	}
	return "workers"
}
