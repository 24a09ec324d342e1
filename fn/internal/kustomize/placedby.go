package kustomize

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/plan"
)

// This file tells which SetPlacements an object has passed through in its build.

// markPlaced gives some objects an annotation that stands for a plan.
func (b *Builder) markPlaced(objects []*yaml.Node, p *plan.Plan) {
	key := fmt.Sprint(layerPrefix, b.next())
	b.plans.Store(key, p)
	for i, object := range objects {
		objects[i] = withAnnotations(object, map[string]string{key: ""})
	}
}

// PlansOf returns the plan of each SetPlacement that has placed a built object.
func (b *Builder) PlansOf(o manifest.Object) []*plan.Plan {
	var plans []*plan.Plan
	for key := range yamltree.Entries(annotationsPath.In(o.Node)) {
		if p, isKnown := b.plans.Load(key); isKnown {
			plans = append(plans, p.(*plan.Plan))
		}
	}
	return plans
}
