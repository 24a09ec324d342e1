package policy

import (
	"maps"
	"slices"

	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
)

// constants are a plan's data, with every answer worked out that does not depend on the pod.
type constants struct {
	Stances    map[string]string // by class
	Tolerate   []placement.Taint
	Soften     bool
	DropMaster bool
	Pools      []poolFacts // the profile's is the first
	Rules      []rule
}

type poolFacts struct {
	Inside []placement.Expression
	Taints []placement.Taint

	// These fields follow from the model and the samples, so they are no part of a policy's name.
	Elsewhere, Outside []placement.Expression `json:"-"`
	Needs              []placement.Taint      `json:"-"` // of a narrowed pod
	Keep               map[string]string      `json:"-"` // what that stance comes to, by class
	Samples            []sample               `json:"-"`
}

type sample struct {
	Labels map[string]string
	Sides  []string // the sides whose spelling for the pool picks the node
}

// A rule is a plan.Rule in the form that the templates take.
type rule struct {
	Setting      string `json:"-"`
	Targets      string // CEL
	Classes      []string
	Place        map[string]string // by class
	Pool         int               // an index of Pools; 0 if it has none
	Tolerate     []placement.Taint
	Select       []placement.Expression
	Relabel      map[string]string // the new name of a label, or "" if it is dropped
	Narrow, Skip bool
}

// The sides that an expression can ask for.
const (
	controlPlane = "controlPlane"
	workers      = "workers"
)

func constantsOf(p *plan.Plan) constants {
	s := constants{Tolerate: p.Tolerate, Soften: p.Soften, DropMaster: p.DropMaster, Pools: []poolFacts{poolOf(p.Pool, p.DropMaster)}}
	s.Stances = byClass(func(class placement.Class) placement.Stance { return p.Stances[class] })
	for _, given := range p.Rules {
		if !given.Changes() && !given.Skip {
			continue
		}
		r := ruleOf(given)
		if given.Pool != nil {
			r.Pool = len(s.Pools)
			s.Pools = append(s.Pools, poolOf(*given.Pool, p.DropMaster))
		}
		s.Rules = append(s.Rules, r)
	}
	return s
}

func byClass(of func(placement.Class) placement.Stance) map[string]string {
	stances := map[string]string{}
	for _, class := range placement.Classes() {
		if stance := of(class); stance != "" {
			stances[string(class)] = string(stance)
		}
	}
	return stances
}

func poolOf(from placement.Pool, dropMaster bool) poolFacts {
	p := poolFacts{Inside: from.Inside(), Elsewhere: from.Elsewhere(), Outside: from.Outside(), Taints: from.Taints()}
	p.Keep = byClass(func(class placement.Class) placement.Stance { return from.Resolve(placement.Keep, class) })
	for _, need := range (placement.Order{Pool: from, DropMaster: dropMaster}).Needs() {
		p.Needs = append(p.Needs, need)
		if need.Effect != "" {
			continue
		}
		for _, need.Effect = range placement.Effects() { // for a pod that tolerated every key with just that effect
			p.Needs = append(p.Needs, need)
		}
	}
	for _, labels := range from.Samples() {
		s := sampleOf(labels, from)
		if !slices.ContainsFunc(p.Samples, s.equal) {
			p.Samples = append(p.Samples, s)
		}
	}
	return p
}

// sampleOf keeps only the role labels, since the sides say all that matters of the pool's own.
func sampleOf(labels map[string]string, of placement.Pool) sample {
	s := sample{Labels: map[string]string{}}
	for _, role := range placement.Roles() {
		if value, present := labels[role.Key]; present {
			s.Labels[role.Key] = value
		}
	}
	if of.Contains(labels) {
		s.Sides = append(s.Sides, controlPlane)
	}
	if labelexpr.Matches(labels, of.Outside()...) {
		s.Sides = append(s.Sides, workers)
	}
	return s
}

func (s sample) equal(other sample) bool {
	return maps.Equal(s.Labels, other.Labels) && slices.Equal(s.Sides, other.Sides)
}

func ruleOf(given plan.Rule) rule {
	r := rule{
		Setting: given.Setting, Targets: condition(given.Target), Place: byClass(given.PlaceFor), Tolerate: given.Tolerate, Select: given.Select,
		Relabel: map[string]string{}, Narrow: given.Narrow, Skip: given.Skip,
	}
	for _, class := range placement.Classes() {
		if given.Covers(class) {
			r.Classes = append(r.Classes, string(class))
		}
	}
	maps.Copy(r.Relabel, given.Relabeling.Rename)
	for _, key := range given.Relabeling.Drop {
		r.Relabel[key] = ""
	}
	return r
}
