package diagnose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/scheduler"
)

// noNode gives one problem for all the clusters where the workload has nowhere to run.
func (w judgedWorkload) noNode() []Problem {
	var (
		clusters   []*cluster.Cluster
		rejections []scheduler.Rejection
		failing    result
	)
	for _, r := range w.results {
		if r.fitsNowhere() {
			failing = r
			clusters = append(clusters, r.Cluster)
			rejections = append(rejections, r.allRejections()...)
		}
	}
	switch {
	case len(clusters) == 1 && len(failing.Nodes) == 0:
		return about(w.Subject, NoNode, Error, "has nowhere to run: no node is left.", "")
	case len(rejections) == 0:
		return nil
	}
	rejections = scheduler.Merge(rejections...)

	severity, where, advice := Error, "none of "+extent(clusters...), w.advice(failing, rejections)
	switch {
	case w.isOnSamples():
		severity = Warning
		where += " in " + sampleNames(clusters)
		advice += " If your cluster differs, give it with --live or --nodes, or as `nodes`."
	case hasMadeUpNames(clusters[0]) && slices.ContainsFunc(rejections, isOnlyByName):
		severity = Warning
		advice = "Nodes with a `count` have made-up names, so it may fit after all: list its node by name, or add `no-node` to `accept`."
	}
	if w.isAgent || !failing.Workload.Daemon && failing.Replicas == 0 {
		severity = Info
	}
	return about(w.Subject, NoNode, severity, "fits "+where+": "+byNodes(rejections)+".", advice)
}

// fitsNowhere is false of a daemon that some nodes admit: it has pods for them, and too few fit.
func (r result) fitsNowhere() bool {
	return !r.IsRefused() && (r.Fit == 0 && !r.AdmitsAny(r.Match) || r.Fit == 0 && r.IsShort() && !r.Blocked && !r.Workload.Daemon)
}

// allRejections returns a reason for every node, also if the workload has no pod to explain.
func (r result) allRejections() []scheduler.Rejection {
	if !r.AdmitsAny(r.Match) {
		return r.Match.Explain(r.Nodes)
	}
	return r.amongOthers().Rejected()
}

// extent counts the nodes of some clusters, and the groups that can start more.
func extent(clusters ...*cluster.Cluster) string {
	nodes, all := 0, 0
	for _, c := range clusters {
		nodes += c.NodeCount()
		all += len(c.Nodes)
	}
	if all == nodes {
		return counted(nodes, "node")
	}
	return fmt.Sprintf("%s and %s that can grow", counted(nodes, "node"), counted(all-nodes, "group"))
}

// byNodes writes "2 lack the label a=b; 1 is cordoned".
func byNodes(rejections []scheduler.Rejection) string {
	clauses, counts := countByClause(rejections)
	if len(clauses) == 1 && clauses[0].verb == ofNoNode {
		return clauses[0].because
	}
	return strings.Join(each(clauses, func(c clause) string { return c.ofNodes(counts[c]) }), "; ")
}

func hasMadeUpNames(c *cluster.Cluster) bool {
	return slices.ContainsFunc(c.Nodes, func(node cluster.Node) bool { return node.Entry != "" && !node.IsTemplate })
}

func isOnlyByName(r scheduler.Rejection) bool {
	missing, isByLabels := r.Reason.(scheduler.MissingLabels)
	isOtherLabel := func(e labelexpr.Expression) bool { return e.Key != corev1.LabelHostname }
	return r.Reason.Cause() == scheduler.CauseNodeName ||
		isByLabels && len(missing.Labels)+len(missing.Fields) > 0 && !slices.ContainsFunc(missing.Labels, isOtherLabel)
}
