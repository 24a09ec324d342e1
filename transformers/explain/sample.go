package explain

import (
	"slices"
	"strings"

	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/check"
)

// WhyShort says why some pods of a workload do not run on a sample, as a clause.
func WhyShort(r check.OnCluster) string {
	switch {
	case r.Blockage != nil:
		return "it waits for " + describeWait(r.Blockage.Waits[0])
	case r.Absence != nil && r.PodFailure == nil:
		return "it " + describeAbsence(r.Absence)
	case !r.IsRefused() && !r.AdmitsAny(r.Match):
		return eachNode(r.AllRejections())
	case r.FitsNowhere():
		return because(r.AllRejections())
	case r.Crowded != nil:
		return causeOf(r.Crowded.PodFailure)
	}
	return causeOf(r.PodFailure)
}

// eachNode words some mismatches without counting the nodes, so that samples of different sizes have one reason.
func eachNode(rejections []scheduler.Rejection) string {
	clauses := lists.Map(rejections, func(r scheduler.Rejection) string {
		c := clauseOf(r.Reason)
		return c.verb.one + " " + c.rest
	})
	slices.Sort(clauses)
	return "each node " + strings.Join(slices.Compact(clauses), ", or ")
}
