package explain

import (
	"fmt"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/check"
)

func fitsNowhere(f check.Fault) Wording {
	clusters := clustersOf(f.On)
	where := "none of " + Extent(clusters...)
	last, rejections := f.On[len(f.On)-1], f.Rejections
	if tried := last.AmongOthers().Rejected(); len(tried) > 0 && !last.Cluster.IsSample { // which also say what else is in the way
		rejections = tried
	}
	w := Wording{}.withAdvice(last, rejections)
	switch {
	case clusters[0].IsSample:
		where += " in " + sampleNames(clusters)
		w.Advice += " If your cluster differs, give it with --live or --nodes, or as `nodes`."
	case f.Kind == check.FitsNoMadeUpName:
		w.Advice = "Nodes with a `count` have made-up names, so it may fit after all: list its node by name, or add `no-node` to `accept`."
		w.AdviceNames = nil
		w.OffersAccept = true
	}
	w.Cause = "fits " + where + ": " + byNodes(f.Rejections) + "."
	return w
}

// Extent counts the nodes of some clusters, and the groups that can start more.
func Extent(clusters ...*cluster.Cluster) string {
	nodes, all := 0, 0
	for _, c := range clusters {
		nodes += c.NodeCount()
		all += len(c.Nodes)
	}
	if all == nodes {
		return english.Counted(nodes, "node")
	}
	return fmt.Sprintf("%s and %s that can grow", english.Counted(nodes, "node"), english.Counted(all-nodes, "group"))
}

// byNodes writes "2 lack the label a=b; 1 is cordoned".
func byNodes(rejections []scheduler.Rejection) string {
	clauses, counts := countByClause(rejections)
	if len(clauses) == 1 && clauses[0].verb == ofNoNode {
		return clauses[0].because
	}
	return strings.Join(lists.Map(clauses, func(c clause) string { return c.ofNodes(counts[c]) }), "; ")
}
