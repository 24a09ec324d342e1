package fit

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
)

// Access says which machines admit a pod by their names, labels and taints.
type Access struct {
	Cohorts  []Cohort
	Nodes    int   // how many of those that admit it exist
	open     []int // all that admit it
	cohortOf []int32
}

// A Cohort is the machines that are alike to the pod, with what keeps it off them.
type Cohort struct {
	First     *cluster.Machine
	Count     int
	Obstacles []Obstacle
}

// Of returns the cohort of the cluster's machine with this index.
func (a *Access) Of(machine int) *Cohort {
	return &a.Cohorts[a.cohortOf[machine]]
}

// IsClosed reports whether no machine admits the pod.
func (a *Access) IsClosed() bool {
	return len(a.open) == 0
}

// Admits reports whether nothing keeps the pod off the cohort's machines.
func (c *Cohort) Admits() bool {
	return len(c.Obstacles) == 0
}

// Obstacle returns the one with this cause, or nil.
func (c *Cohort) Obstacle(cause Cause) *Obstacle {
	if i := slices.IndexFunc(c.Obstacles, func(o Obstacle) bool { return o.Cause == cause }); i >= 0 {
		return &c.Obstacles[i]
	}
	return nil
}

// A gate returns what keeps a pod off a machine, or nil.
type gate func(*cluster.Machine) *Obstacle

// credentials are all that the gates read of a pod.
type credentials struct {
	nodeName     string
	scheduled    bool // the scheduler sees it, and not just the kubelet
	placement    placement.Placement
	alternatives []corev1.NodeSelectorTerm
	tolerations  []corev1.Toleration
	runtime      cluster.Runtime
}

// AccessOf returns that of a workload's pods. Those of a bundle are much alike, so it is worked out once for each kind.
func (s *Scene) AccessOf(t *cluster.Template) *Access {
	c := credentials{
		nodeName: t.NodeName, scheduled: t.NodeName == "" || t.Daemon, placement: t.Placement,
		alternatives: t.Placement.NodeRules().Alternatives(), tolerations: s.tolerations(t),
	}
	if !t.Daemon { // whose controller picks the nodes before the RuntimeClass is applied
		c.runtime = s.runtimes[t.Runtime]
		c.tolerations = append(c.tolerations, c.runtime.Tolerations...)
	}
	return s.accesses.get(c.key(), func() *Access { return s.sortMachines(c) })
}

func (c credentials) key() string {
	var key strings.Builder
	add := func(words ...string) {
		for _, word := range words {
			key.WriteString(word)
			key.WriteByte(0)
		}
		key.WriteByte('\n')
	}
	add(c.nodeName, strconv.FormatBool(c.scheduled), c.runtime.Name)
	for _, t := range c.tolerations {
		add(t.Key, string(t.Operator), t.Value, string(t.Effect))
	}
	for _, term := range c.alternatives {
		add("term", strconv.Itoa(len(term.MatchFields)))
		for _, e := range slices.Concat(term.MatchFields, term.MatchExpressions) {
			add(e.Key, string(e.Operator))
			add(e.Values...)
		}
	}
	return key.String()
}

// sortMachines asks the gates once for each cohort.
func (s *Scene) sortMachines(c credentials) *Access {
	gates := []gate{nameGate(c), labelGate(c), runtimeGate(c.runtime), taintGate(c)}
	a := &Access{cohortOf: make([]int32, len(s.machines))}
	cohorts, answers := map[string]int32{}, c.answers()
	var signature []byte
	for i := range s.machines {
		m := &s.machines[i]
		signature = answers(strconv.AppendInt(signature[:0], int64(s.taintSets[i]), 10), m)
		cohort, seen := cohorts[string(signature)]
		if !seen {
			cohort = int32(len(a.Cohorts))
			cohorts[string(signature)], a.Cohorts = cohort, append(a.Cohorts, Cohort{First: m, Obstacles: ask(gates, m)})
		}
		a.cohortOf[i] = cohort
		a.Cohorts[cohort].Count++
		if a.Cohorts[cohort].Admits() {
			a.open = append(a.open, i)
			a.Nodes += s.exists(i)
		}
	}
	return a
}

func ask(gates []gate, m *cluster.Machine) []Obstacle {
	var obstacles []Obstacle
	for _, gate := range gates {
		if obstacle := gate(m); obstacle != nil {
			obstacles = append(obstacles, *obstacle)
		}
	}
	return obstacles
}

// answers returns a function that appends a machine's answer to each of the pod's questions about labels and names.
func (c credentials) answers() func([]byte, *cluster.Machine) []byte {
	onLabels := placement.NodeRules{Selector: c.runtime.NodeSelector}.Alternatives()[0].MatchExpressions
	var onNames []placement.Expression
	for _, term := range c.alternatives {
		onLabels, onNames = append(onLabels, term.MatchExpressions...), append(onNames, term.MatchFields...)
	}
	return func(signature []byte, m *cluster.Machine) []byte {
		signature = strconv.AppendBool(signature, m.Name == c.nodeName)
		for _, e := range onLabels {
			signature = strconv.AppendBool(signature, labelexpr.Matches(m.Labels, e))
		}
		for _, e := range onNames {
			signature = strconv.AppendBool(signature, isNamed(m, e))
		}
		return signature
	}
}
