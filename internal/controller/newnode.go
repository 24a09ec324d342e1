package controller

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/scheduler"
)

// maxChoices is how many ways to label a new node are tried for each of a pod's terms.
const maxChoices = 64

// possibleNodes returns the nodes that could be started from a template for a pod: one for each choice of the labels that
// the pod's volumes and neighbours may mind.
func (m *Manager) possibleNodes(template *cluster.NodeInfo, pod scheduler.PodInfo) []*cluster.Node {
	name := template.Name + " (new node " + strconv.Itoa(len(m.Nodes())) + ")"
	var nodes []*cluster.Node
	for _, term := range pod.NodeTerms() {
		if !scheduler.MatchesAny([]corev1.NodeSelectorTerm{term}, template.Node) {
			continue
		}
		for _, labels := range m.labelChoices(template.Node, term.MatchExpressions, m.topologyNeeds(pod), name) {
			labels[corev1.LabelHostname] = name
			nodes = append(nodes, &cluster.Node{Name: name, Labels: labels, Taints: template.Taints, Allocatable: template.Allocatable, Group: template.Group})
		}
	}
	return nodes
}

// topologyNeeds returns an expression for each label whose value a pod's volumes and neighbours may mind.
func (m *Manager) topologyNeeds(pod scheduler.PodInfo) []labelexpr.Expression {
	var needs []labelexpr.Expression
	for _, name := range pod.Claims {
		var terms []corev1.NodeSelectorTerm
		if volume := m.VolumeOf(pod.ClaimName(name)); volume != nil {
			terms = volume.Reach()
		} else if claim := m.Claim(pod.ClaimName(name)); claim != nil && m.StorageClasses[claim.ClassName()] != nil {
			terms = m.StorageClasses[claim.ClassName()].AllowedTopologies
		}
		for _, term := range terms {
			needs = append(needs, term.MatchExpressions...)
		}
	}
	for _, term := range pod.Terms {
		needs = append(needs, labelexpr.Exists(term.TopologyKey))
	}
	for _, c := range pod.Spread {
		needs = append(needs, labelexpr.Exists(c.TopologyKey))
	}
	return append(needs, labelexpr.Exists(corev1.LabelTopologyZone))
}

// labelChoices returns the sets of labels that a new node can have while it satisfies a term. A label that the needs
// speak of is tried with each of its values, among which is one that no node has yet.
func (m *Manager) labelChoices(template *cluster.Node, term, needs []labelexpr.Expression, unseen string) []map[string]string {
	usual := []labelexpr.Expression{labelexpr.In(corev1.LabelOSStable, "linux"), labelexpr.In(corev1.LabelArchStable, "amd64")}
	rules := canonical(slices.Concat(term, template.Group.Rules()))
	hints := slices.Concat(canonical(needs), usual, rules)
	choices := []map[string]string{maps.Collect(maps.All(template.Labels))}
	for i, hint := range hints {
		key := hint.Key
		if !template.Chooses(key) || slices.ContainsFunc(hints[:i], func(e labelexpr.Expression) bool { return e.Key == key }) {
			continue
		}
		values := allowedValues(key, rules, append(m.namedValues(key, hints), unseen))
		if i >= len(needs) {
			values = values[:min(len(values), 1)]
		}
		choices = withEachValue(choices, key, values)
	}
	for _, labels := range choices {
		for _, e := range slices.Concat(term, needs) {
			if value, present := labels[cluster.KarpenterLabel(e.Key)]; present && labels[e.Key] == "" && template.Group.IsNodePool {
				labels[e.Key] = value
			}
		}
	}
	return choices
}

func canonical(expressions []labelexpr.Expression) []labelexpr.Expression {
	expressions = slices.Clone(expressions)
	for i, e := range expressions {
		expressions[i].Key = cluster.KarpenterLabel(e.Key)
	}
	return expressions
}

// namedValues returns the values that the expressions name for a label, the numbers beside their bounds, and the values that nodes have.
func (m *Manager) namedValues(key string, expressions []labelexpr.Expression) []string {
	var values []string
	for _, e := range expressions {
		if e.Key != key {
			continue
		}
		values = append(values, e.Values...)
		if bound, err := strconv.Atoi(labelexpr.FirstValue(e)); err == nil {
			values = append(values, strconv.Itoa(bound+1), strconv.Itoa(bound-1))
		}
	}
	onNodes := map[string]bool{}
	for node := range m.ExistingNodes() {
		if value, present := node.Labels[key]; present {
			onNodes[value] = true
		}
	}
	return append(values, slices.Sorted(maps.Keys(onNodes))...)
}

func allowedValues(key string, rules []labelexpr.Expression, values []string) []string {
	var allowed []string
	for _, value := range values {
		breaks := func(rule labelexpr.Expression) bool { return rule.Key == key && !labelexpr.Holds(rule, value, true) }
		if !slices.ContainsFunc(rules, breaks) && !slices.Contains(allowed, value) {
			allowed = append(allowed, value)
		}
	}
	if len(allowed) > maxChoices { // the last may be the one that no node has
		allowed = append(allowed[:maxChoices-1], allowed[len(allowed)-1])
	}
	return allowed
}

// withEachValue leaves the label out if it can have no value.
func withEachValue(choices []map[string]string, key string, values []string) []map[string]string {
	if len(values) == 0 {
		return choices
	}
	var longer []map[string]string
	for _, labels := range choices {
		for _, value := range values {
			if len(longer) < maxChoices {
				longer = append(longer, maps.Clone(labels))
				longer[len(longer)-1][key] = value
			}
		}
	}
	return longer
}
