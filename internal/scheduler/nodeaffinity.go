package scheduler

import (
	"fmt"
	"hash/crc32"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
)

// nodeAffinity is a pod's nodeSelector and required node affinity.
type nodeAffinity struct {
	required nodeaffinity.RequiredNodeAffinity
	terms    []corev1.NodeSelectorTerm // the same, for templates and for reasons
	isEmpty  bool
}

func newNodeAffinity(p cluster.PodPlacement, terms []corev1.NodeSelectorTerm) nodeAffinity {
	var affinity *corev1.Affinity
	if required := p.NodeAffinity().RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: withoutPlaceholders(required)}}
	}
	return nodeAffinity{nodeaffinity.NewRequiredNodeAffinity(p.NodeSelector, affinity), terms, affinity == nil && len(p.NodeSelector) == 0}
}

// withoutPlaceholders gives each a stand-in that Kubernetes' matchers accept, and that no node has.
func withoutPlaceholders(selector *corev1.NodeSelector) *corev1.NodeSelector {
	standIn := func(text string) string {
		if !labelexpr.IsPlaceholder(text) {
			return text
		}
		return fmt.Sprintf("placeholder-%x", crc32.ChecksumIEEE([]byte(text)))
	}
	selector = selector.DeepCopy()
	for _, term := range selector.NodeSelectorTerms {
		for i, e := range term.MatchExpressions {
			term.MatchExpressions[i].Key = standIn(e.Key)
			for j, value := range e.Values {
				e.Values[j] = standIn(value)
			}
		}
	}
	return selector
}

func (a nodeAffinity) matches(node *cluster.Node) bool {
	if a.isEmpty {
		return true
	}
	if node.IsTemplate {
		return MatchesAny(a.terms, node)
	}
	// An error is an invalid term, which matches no node.
	matches, _ := a.required.Match(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node.Name, Labels: node.Labels}})
	return matches
}

func (a nodeAffinity) isOneExpression() bool {
	return len(a.terms) == 1 && termSize(a.terms[0]) == 1
}

// readsSame reports whether two nodes meet and fail the same expressions.
func (a nodeAffinity) readsSame(first, second *cluster.Node) bool {
	if first.IsTemplate || second.IsTemplate {
		return false
	}
	for _, term := range a.terms {
		for _, e := range term.MatchExpressions {
			if labelexpr.Matches(first.Labels, e) != labelexpr.Matches(second.Labels, e) {
				return false
			}
		}
		for _, e := range term.MatchFields {
			if labelexpr.Holds(e, first.Name, true) != labelexpr.Holds(e, second.Name, true) {
				return false
			}
		}
	}
	return true
}

// MatchesAny reports whether the node satisfies one of the terms, or is a template that can start a node which does.
func MatchesAny(terms []corev1.NodeSelectorTerm, node *cluster.Node) bool {
	return slices.ContainsFunc(terms, func(term corev1.NodeSelectorTerm) bool { return termSize(term) > 0 && termSize(unmet(term, node)) == 0 }) ||
		len(terms) == 1 && termSize(terms[0]) == 0
}

// unmet returns the part of a term that a node fails.
func unmet(term corev1.NodeSelectorTerm, node *cluster.Node) corev1.NodeSelectorTerm {
	var failed corev1.NodeSelectorTerm
	for _, e := range term.MatchExpressions {
		if !node.Satisfies(term.MatchExpressions, e) {
			failed.MatchExpressions = append(failed.MatchExpressions, e)
		}
	}
	for _, e := range term.MatchFields {
		if !labelexpr.Holds(e, node.Name, !node.IsTemplate) {
			failed.MatchFields = append(failed.MatchFields, e)
		}
	}
	return failed
}

func termSize(term corev1.NodeSelectorTerm) int {
	return len(term.MatchExpressions) + len(term.MatchFields)
}

// missing returns what the node fails of the term where that is least. A term that contradicts itself comes last.
func (a nodeAffinity) missing(node *cluster.Node, selectorFrom map[string]cluster.Origin) MissingLabels {
	var nearest corev1.NodeSelectorTerm
	least := -1
	for _, term := range a.terms {
		failed := unmet(term, node)
		distance := termSize(failed)
		if distance == 0 || least >= 0 && distance >= least {
			continue
		}
		if slices.ContainsFunc(failed.MatchExpressions, func(e labelexpr.Expression) bool { return !labelexpr.CanHold(term.MatchExpressions, e) }) {
			distance += 1 << 20
		}
		if least < 0 || distance < least {
			nearest, least = failed, distance
		}
	}
	reason := MissingLabels{Labels: nearest.MatchExpressions, Fields: nearest.MatchFields}
	if len(reason.Labels) > 0 {
		origin := selectorFrom[reason.Labels[0].Key]
		if !slices.ContainsFunc(reason.Labels, func(e labelexpr.Expression) bool { return selectorFrom[e.Key] != origin }) {
			reason.AddedBy = origin
		}
	}
	return reason
}

// nodeAffinityScores adds up the weights of the preferences that each node meets.
func nodeAffinityScores(pod PodInfo, nodes []*cluster.NodeInfo) []float64 {
	preferences := pod.NodeAffinity().PreferredDuringSchedulingIgnoredDuringExecution
	if len(preferences) == 0 {
		return nil
	}
	return scaleToMax(scoreEach(nodes, func(node *cluster.NodeInfo) float64 {
		var sum float64
		for _, p := range preferences {
			if termSize(p.Preference) > 0 && termSize(unmet(p.Preference, node.Node)) == 0 {
				sum += float64(p.Weight)
			}
		}
		return sum
	}))
}
