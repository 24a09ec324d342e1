package diagnose

import (
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/plan"
)

// A Report is what there is to say of a whole run.
type Report struct {
	Findings  []Finding
	Entries   []Finding // the same for people: those with one cause and one remedy are one, which lists its workloads
	Unchecked []Omission
	Summary   string // what was checked and what was not, in one line

	reviews []*review // one for each bundle
}

// Review judges a bundle. The problems of its patches, if it has any, come after its own.
func Review(p *plan.Plan, b *bundle.Bundle, more ...Problem) Report {
	return ReviewParts([]Part{{Plan: p, Bundle: b}}, more...)
}
