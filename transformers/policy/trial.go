package policy

import (
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// A policy is written before there are pods. What it will do to them is learned from a rewrite of made-up pods.

// Trials returns the moves of a pod and a DaemonSet of each class: first as the profile places them, and then as each of
// the user's rules does. A move's Part is the rule's setting, if any.
func Trials(p *plan.Plan) ([]*rewrite.Move, error) {
	settings := []string{""}
	for _, r := range p.Rules {
		if r.Setting != "" && r.Changes() {
			settings = append(settings, r.Setting)
		}
	}
	pods := []placement.Placement{{}}
	for _, role := range placement.Roles() {
		pods = append(pods, requiring(term(role.Expression())))
	}
	var moves []*rewrite.Move
	for _, setting := range settings {
		t, err := try(withRuleForAll(p, setting), pods)
		if err != nil {
			return nil, err
		}
		for _, m := range t.moves {
			m.Part = setting
		}
		moves = append(moves, t.moves...)
	}
	return moves, nil
}

// withRuleForAll returns a plan in which the rule with this setting targets every pod, and other rules none unless they target all.
func withRuleForAll(p *plan.Plan, setting string) *plan.Plan {
	changed := *p
	changed.Rules = slices.Clone(p.Rules)
	anyObject := everything()
	for i, r := range p.Rules {
		target := plan.Target{Identity: anyObject, Labels: labels.Everything(), Annotations: labels.Everything()}
		if r.Setting != setting && r.Target.Selector != (types.Selector{}) {
			target.Labels = labels.Nothing()
		}
		changed.Rules[i].Target = target
	}
	return &changed
}

func everything() *types.SelectorRegex {
	all, _ := types.NewSelectorRegex(&types.Selector{}) // it has no pattern that could be wrong
	return all
}

// needsMemory reports whether a pod that is admitted twice could change twice, which is when a rewrite keeps a record.
// The user's rules combine in too many ways to try, so with them it is taken to be so.
func needsMemory(p *plan.Plan) (bool, error) {
	if slices.ContainsFunc(p.Rules, func(r plan.Rule) bool { return r.Setting != "" && r.Changes() }) {
		return true, nil
	}
	own := term(placement.Expression{Key: corev1.LabelOSStable, Operator: corev1.NodeSelectorOpExists})
	pods := []placement.Placement{{}}
	for _, role := range placement.Roles() {
		asks := term(role.Expression())
		pods = append(pods, requiring(asks), requiring(asks, own), preferring(asks))
	}
	for _, pod := range pods {
		pod.Tolerations = []corev1.Toleration{{Key: placement.ControlPlaneKey}}
		pods = append(pods, pod)
	}
	t, err := try(withRuleForAll(p, ""), pods)
	return t.recorded, err
}

// sampleMoves is what a plan does to some made-up pods.
type sampleMoves struct {
	moves    []*rewrite.Move
	recorded bool // the rewrite gave some pod a record
}

func try(p *plan.Plan, pods []placement.Placement) (sampleMoves, error) {
	var t sampleMoves
	for _, pod := range pods {
		spec, err := json.Marshal(pod)
		if err != nil {
			return sampleMoves{}, err
		}
		for _, form := range []string{
			"{apiVersion: v1, kind: Pod, metadata: {name: trial}, spec: %s}",
			"{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: trial}, spec: {template: {spec: %s}}}",
		} {
			object, err := yaml.Parse(fmt.Sprintf(form, spec))
			if err != nil {
				return sampleMoves{}, err
			}
			placed, result, err := (&rewrite.Stage{Plan: p}).Object(object.YNode())
			if err != nil {
				return sampleMoves{}, err
			}
			t.moves = append(t.moves, result.Moves...)
			t.recorded = t.recorded || yaml.NewRNode(placed).GetAnnotations()[workload.RecordKey] != ""
		}
	}
	return t, nil
}

func term(e placement.Expression) corev1.NodeSelectorTerm {
	return corev1.NodeSelectorTerm{MatchExpressions: []placement.Expression{e}}
}

func requiring(terms ...corev1.NodeSelectorTerm) placement.Placement {
	return placement.Placement{Affinity: &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: terms},
	}}}
}

func preferring(term corev1.NodeSelectorTerm) placement.Placement {
	return placement.Placement{Affinity: &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{Weight: 1, Preference: term}},
	}}}
}
