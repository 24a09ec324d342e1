package editreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/values"
)

// This file words a run of place, which ends with a count for each destination.

// ReviewPlaced takes a result for each release that has an answer, and for the manifests of each destination.
func ReviewPlaced(p *plan.Plan, results []*check.Result, outcome RepositoryOutcome) ValuesReport {
	var lines []string
	for _, d := range outcome.Destinations {
		if c := d.count(outcome.IsWritten); c != (placeCount{}) {
			lines = append(lines, cmp.Or(d.Name, "Files")+": "+c.String()+".")
		}
	}
	isEmpty := len(lines) == 0
	if outcome.Untouched > 0 {
		const mostNames = 5
		names := lists.Map(outcome.UntouchedIn, func(name string) string { return cmp.Or(name, "the remaining files") })
		lines = append(lines, fmt.Sprintf("Not touched: %s that no SetPlacement is for, in %s.",
			english.Counted(outcome.Untouched, "workload"), english.Enumerate(english.FirstFew(names, mostNames))))
	}
	report := outcome.review(p, results)
	report.Summary = strings.Join(lines, "\n")
	isAccepted := finding.Unmatched.SeverityAfterAccept(finding.Warning, p.Accept) == finding.Info
	report.IsIncomplete = report.IsIncomplete || isEmpty && !isAccepted
	return report
}

// A placeCount counts the workloads of a destination. A source whose workloads are not known counts as one.
type placeCount struct {
	placed, unchanged, leftAlone, notReached, toBeEdited int
}

func (c placeCount) String() string {
	text := fmt.Sprintf("%d placed, %d as %s, %d left alone, %d not reached",
		c.placed, c.unchanged, english.Plural(c.unchanged, "it was", "they were"), c.leftAlone, c.notReached)
	if c.toBeEdited > 0 {
		text += fmt.Sprintf(", %d to be edited", c.toBeEdited)
	}
	return text
}

func (d DestinationOutcome) count(isWritten bool) placeCount {
	c := placeCount{notReached: d.NotBuilt}
	c.addGaps(d.Gaps)
	for _, o := range d.Sources {
		isUnwritten := o.IsPending && !isWritten
		switch {
		case o.Manifest != nil && o.NotReached != "":
			c.notReached += len(o.Manifest.Moves)
		case o.Manifest != nil:
			c.addMoves(o.Manifest.Moves, nil, isUnwritten)
		case o.Settings.Skip:
			c.leftAlone++
		case o.NotReached != "":
			c.notReached++
		default:
			for _, result := range lists.Keep(o.Answer.Results, func(r *rewrite.Result) bool { return r != nil }) {
				c.addMoves(result.Moves, o.Answer.Shortfalls, isUnwritten)
				c.addGaps(lists.Keep(result.Gaps, func(g *rewrite.Gap) bool { return g.Why != rewrite.Rendered })) // those are sources
			}
		}
	}
	return c
}

func (c *placeCount) addMoves(moves []*rewrite.Move, shortfalls []values.Shortfall, isUnwritten bool) {
	for _, m := range moves {
		isShort := slices.ContainsFunc(shortfalls, func(s values.Shortfall) bool { return s.Subject.String() == m.String() })
		switch {
		case m.IsLeft() || isShort:
			c.leftAlone++
		case isUnwritten:
			c.toBeEdited++
		case m.Changes:
			c.placed++
		default:
			c.unchanged++
		}
	}
}

func (c *placeCount) addGaps(gaps []*rewrite.Gap) {
	for _, g := range gaps {
		switch {
		case g.Heir != nil:
		case g.Skipped || slices.Contains([]rewrite.GapKind{rewrite.Placeholder, rewrite.Sealed, rewrite.Fragment}, g.Why):
			c.leftAlone++
		case g.Why != rewrite.Built:
			c.notReached++
		}
	}
}
