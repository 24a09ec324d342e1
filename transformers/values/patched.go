package values

import (
	"slices"

	"placement.fn/set-placement/transformers/rewrite"
)

// TakeAsPatched notes that a patch makes these moves, of one object that the values fall short for.
func (a *Answer) TakeAsPatched(patched *rewrite.Result, isOfObject func(Shortfall) bool) {
	a.Shortfalls = slices.DeleteFunc(a.Shortfalls, isOfObject)
	for _, result := range a.Results {
		if result == nil || patched == nil {
			continue
		}
		for _, m := range result.Moves {
			if i := slices.IndexFunc(patched.Moves, func(p *rewrite.Move) bool { return p.String() == m.String() }); i >= 0 {
				m.To = patched.Moves[i].To
				m.Stance = patched.Moves[i].Stance
				m.Changes = m.Changes || patched.Moves[i].Changes
			}
		}
	}
}
