package bundle

import (
	"slices"

	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// CanRepeat reports whether any of the bundle's objects can be rewritten again.
func (b *Bundle) CanRepeat() bool {
	return slices.ContainsFunc(b.inputs, func(input Input) bool { return input.Repeat != nil })
}

// Repeat returns the bundle as it is with another plan, which differs only for the objects that have one of some moves.
func (b *Bundle) Repeat(p *plan.Plan, differs func(*rewrite.Move) bool) (*Bundle, error) {
	inputs := slices.Clone(b.inputs)
	for i, input := range inputs {
		inputs[i].Results = slices.Clone(input.Results)
		for object, result := range input.Results {
			if result == nil || input.Repeat == nil || !slices.ContainsFunc(result.Moves, differs) {
				continue
			}
			var err error
			if inputs[i].Results[object], err = input.Repeat(p, object); err != nil {
				return nil, err
			}
		}
	}
	return New(inputs...), nil
}
