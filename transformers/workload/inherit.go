package workload

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/placement"
)

// fallback returns what holds for the fields that the workload doesn't set: the parent's placement, and below that the
// operator's defaults.
func (w Workload) fallback(parent Reading, present bool) (*yaml.Node, error) {
	var given placement.Placement
	if w.Defaults != nil && (!w.Whole || !present) {
		given = *w.Defaults
	} else if w.Apart == "" {
		return parent.node, nil
	}
	if !w.Fields.holdAntiAffinity() {
		given = w.keptApart(given)
	}
	defaults, err := yamltree.Encode(given)
	if err != nil {
		return nil, err
	}
	w.fill(defaults)
	if w.KeepsDefaults {
		w.mergedFields = fieldNames
	}
	return w.overlay(parent.node, defaults), nil
}

func (w Workload) fill(fresh *yaml.Node) {
	fresh.Value = w.filled(fresh.Value)
	for _, child := range fresh.Content {
		w.fill(child)
	}
}

func (w Workload) overlay(own, below *yaml.Node) *yaml.Node {
	for _, s := range w.Fields.slots() {
		if value := s.path().In(below); !yamltree.IsHollow(value) {
			own = s.path().Set(own, w.combined(s, s.path().In(own), value))
		}
	}
	return own
}

// Effective returns the placement that the workload's pods get. present says whether its path is there.
func (w Workload) Effective(own, parent Reading, present bool) (Reading, error) {
	fallback, err := w.fallback(parent, present)
	if fallback == nil {
		return own, err
	}
	return decode(w.overlay(own.node, fallback))
}

// Adapted returns p, which is what before is to become, said with the fields that the resource has where that can be done.
func (w Workload) Adapted(before, p placement.Placement, pool placement.Pool) placement.Placement {
	switch f := w.Fields; {
	case f == FieldPaths{} || before.SameNodes(p):
		return p
	case f.NodeSelector == "":
		return p.WithoutSelector(before)
	case f.Affinity+f.NodeAffinity == "" && len(before.NodeRules().Terms) == 0:
		return pool.WithoutTerms(p)
	}
	return p
}

// WithFixedRules returns p with the anti-affinity of before, if no field holds that, and whether that has undone a change.
func (w Workload) WithFixedRules(before, p placement.Placement) (placement.Placement, bool) {
	if w.Fields.holdAntiAffinity() || len(before.AntiAffinity()) == 0 {
		return p, false
	}
	fixed := p.Clone()
	fixed.Affinity = cmp.Or(fixed.Affinity, &corev1.Affinity{})
	fixed.Affinity.PodAntiAffinity = before.Affinity.PodAntiAffinity
	return fixed, !fixed.Equal(p)
}

// An Impasse is a field that cannot be given the value that it needs.
type Impasse struct {
	Field     string
	Inherited bool // it would have to go, but is not the workload's own; else the resource has no such field
}

// Express returns what own must become for the pods to get want. A field that has to be written is written
// whole, with what it inherited.
func (w Workload) Express(own, want, parent Reading, present bool) (Reading, *Impasse, error) {
	if w.Fields == (FieldPaths{}) && w.Inherits == "" && w.InheritsFields == (FieldPaths{}) && w.Defaults == nil {
		return want, nil, nil
	}
	fallback, err := w.fallback(parent, present)
	if err != nil {
		return own, nil, err
	}
	node := own.node
	for _, s := range w.Fields.slots() {
		have := s.path().In(own.node)
		wanted := s.path().In(want.node)
		below := s.path().In(fallback)
		switch {
		case yamltree.IsHollow(have) && (yamltree.IsHollow(wanted) && yamltree.IsHollow(below) || yamltree.Equal(wanted, below)):
		case !yamltree.IsHollow(below) && !yamltree.Equal(w.combined(s, wanted, below), wanted):
			return own, &Impasse{s.path().Last(), true}, nil
		case s.at == "":
			return own, &Impasse{s.path().Last(), !yamltree.IsHollow(below)}, nil
		case w.merges(s) && !yamltree.IsHollow(have) && !yamltree.IsHollow(below):
			node = s.path().Set(node, withoutInherited(wanted, have, below))
		default:
			node = s.path().Set(node, wanted)
		}
	}
	if w.Fields.Affinity == "" && w.Fields != (FieldPaths{}) && len(yamltree.Keys(yamltree.Get(node, "affinity"))) == 0 {
		node = yamltree.With(node, "affinity", nil) // it only ever gathered its parts
	}
	expressed, err := decode(node)
	return expressed, nil, err
}

// KeepingEmptyFields returns final, with an empty value for each field that it has lost of own, if the field's presence has a meaning:
// the row asks for it, or it stands in for a default that would come back.
func (w Workload) KeepingEmptyFields(own, final Reading) Reading {
	if w.Standard {
		return final
	}
	for _, s := range w.Fields.writable() {
		have := s.path().In(own.node)
		if yamltree.IsNull(have) || s.path().In(final.node) != nil || len(w.Replaced([]string{s.name})) == 0 && !w.asksFor(w.At.Join(s.at)) {
			continue
		}
		empty := yamltree.Map()
		if yamltree.IsList(have) {
			empty = yamltree.WithItems(nil, nil)
		}
		final.node = s.path().Set(final.node, empty)
	}
	return final
}
