package fit

import (
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
)

// labelGate is the pod's nodeSelector and required node affinity.
func labelGate(c credentials) gate {
	valid := c.placement.Clone()
	for _, term := range valid.NodeRules().Terms {
		for i, e := range term.MatchExpressions {
			term.MatchExpressions[i].Key = asLabel(e.Key)
			for j, value := range e.Values {
				e.Values[j] = asLabel(value)
			}
		}
	}
	affinity := nodeaffinity.NewRequiredNodeAffinity(valid.NodeSelector, valid.Affinity)
	possible := sync.OnceValue(func() []corev1.NodeSelectorTerm { return possibleTerms(c.alternatives) })
	return func(m *cluster.Machine) *Obstacle {
		// An error is an invalid term, which matches no node.
		matches, _ := affinity.Match(apiNode(m))
		if m.IsNodePool {
			matches = canOffer(m, c.alternatives)
		}
		if matches {
			return nil
		}
		return new(mismatch(nearestMiss(possible(), m)))
	}
}

func apiNode(m *cluster.Machine) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: m.Name, Labels: m.Labels}}
}

// asLabel gives a placeholder a stand-in that Kubernetes' matchers accept, and that no node has.
func asLabel(text string) string {
	if !labelexpr.IsPlaceholder(text) {
		return text
	}
	return fmt.Sprintf("placeholder-%x", crc32.ChecksumIEEE([]byte(text)))
}

// isNamed reports whether the machine satisfies one of a term's matchFields.
func isNamed(m *cluster.Machine, e placement.Expression) bool {
	return labelexpr.Matches(map[string]string{e.Key: m.Name}, e)
}

// canOffer reports whether a NodePool can start a node that satisfies one of the terms.
func canOffer(m *cluster.Machine, terms []corev1.NodeSelectorTerm) bool {
	return slices.ContainsFunc(terms, func(term corev1.NodeSelectorTerm) bool { return size(misses(term, m)) == 0 })
}

// misses returns the part of a term that a machine fails.
func misses(term corev1.NodeSelectorTerm, m *cluster.Machine) (missed corev1.NodeSelectorTerm) {
	for _, e := range term.MatchExpressions {
		if !m.Satisfies(term.MatchExpressions, e) {
			missed.MatchExpressions = append(missed.MatchExpressions, e)
		}
	}
	for _, e := range term.MatchFields {
		if !isNamed(m, e) {
			missed.MatchFields = append(missed.MatchFields, e)
		}
	}
	return missed
}

func size(term corev1.NodeSelectorTerm) int {
	return len(term.MatchExpressions) + len(term.MatchFields)
}

// possibleTerms leaves out those that contradict themselves, and so are no way to a remedy, unless all do.
func possibleTerms(terms []corev1.NodeSelectorTerm) []corev1.NodeSelectorTerm {
	possible := slices.DeleteFunc(slices.Clone(terms), func(term corev1.NodeSelectorTerm) bool {
		return placement.NodeRules{Terms: []corev1.NodeSelectorTerm{term}}.Conflict() != nil
	})
	if len(possible) == 0 {
		return terms
	}
	return possible
}

// nearestMiss returns what the machine fails of the term where that is least.
func nearestMiss(terms []corev1.NodeSelectorTerm, m *cluster.Machine) (nearest corev1.NodeSelectorTerm) {
	for _, term := range terms {
		if missed := misses(term, m); size(missed) > 0 && (size(nearest) == 0 || size(missed) < size(nearest)) {
			nearest = missed
		}
	}
	return nearest
}

func mismatch(missed corev1.NodeSelectorTerm) Obstacle {
	labels, fields := missed.MatchExpressions, missed.MatchFields
	var o Obstacle
	switch {
	case size(missed) == 0:
		o = say(ByLabel, "matches", "match", "none of its terms, which are empty or invalid")
	case len(fields) > 0:
		o = say(ByLabel, "does", "do", "not have a name that fits its matchFields, "+labelexpr.Format(fields...))
	case len(labels) == 1 && labelexpr.IsLabelRequest(labels[0]):
		o = say(ByLabel, "lacks", "lack", "the label "+labelexpr.Format(labels...))
	default:
		o = say(ByLabel, "does", "do", "not match "+labelexpr.Format(labels...))
	}
	o.Missing, o.ByField = slices.Concat(labels, fields), len(fields) > 0
	return o
}
