package check

import (
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/rewrite"
)

// A Table says where each workload may run in one cluster.
type Table struct {
	Cluster      string // a sample's name, or "nodes" for the real cluster
	IsSample     bool
	Destinations []string // that deploy to it, if the run has several real clusters
	Groups       []Group
	Rows         []Row
}

// A Group is some nodes that all the workloads treat alike.
type Group struct {
	Name  string
	Nodes []string
	Pools []string // the NodePools and scaling entries that can add nodes to it
}

// A Row is one workload of a Table.
type Row struct {
	Resource      finding.Resource
	Subject       string // the workload, as findings name it
	Part          string // what tells it from the resource's other workloads; may be empty
	Path          string // of its pod spec in the resource
	Bundle        string // the folder that builds it, if there are several
	Class         string
	Provides      []string // for other pods
	HasFinding    bool     // above info
	Before, After Cells
}

// Cells say where one placement may run.
type Cells struct {
	Replicas, Fit int
	Causes        []scheduler.Cause   // by group: what in a node's name, labels or taints keeps the pods off it, or ""
	Obstacles     [][]scheduler.Cause // by group: what keeps the next pod off one that admits it, if some do not fit
}

// Tables returns a table for each cluster. The bundles that are judged on one cluster share its table.
func Tables(results []*Result, findings []finding.Finding) []Table {
	named := map[finding.Resource]bool{}
	for _, f := range findings {
		if f.Severity != finding.Info && f.Resource != nil {
			named[*f.Resource] = true
		}
	}
	var all []*tableContents
	byCluster := map[*cluster.Cluster]*tableContents{}
	hasSeveral := len(RealClusters(results)) > 1
	for _, r := range results {
		before := r.before()
		for i, c := range r.Clusters {
			if byCluster[c] == nil {
				byCluster[c] = &tableContents{cluster: c, nodes: r.Now[i].Nodes}
				all = append(all, byCluster[c])
			}
			t := byCluster[c]
			t.objects = append(t.objects, r.Bundle.Objects...)
			t.moves = append(t.moves, r.Bundle.Workloads...)
			t.before = append(t.before, before[i].Results...)
			t.after = append(t.after, r.Now[i].Results...)
			if hasSeveral && !c.IsSample && r.Name != "" {
				t.destinations = append(t.destinations, r.Name)
			}
		}
	}
	return lists.Map(all, func(t *tableContents) Table { return t.table(named) })
}

// RealClusters returns the real clusters of some destinations, each once.
func RealClusters(results []*Result) []*cluster.Cluster {
	clusters := lists.Map(results, func(r *Result) *cluster.Cluster { return r.Real() })
	return lists.Keep(lists.Unique(clusters), func(c *cluster.Cluster) bool { return c != nil })
}

// tableContents are the workloads of one cluster, with what becomes of each before and after it is placed.
type tableContents struct {
	cluster       *cluster.Cluster
	destinations  []string
	nodes         []*cluster.NodeInfo
	objects       []cluster.Object // of the bundles
	moves         []*rewrite.Move
	before, after []simulation.Result
}

func (t *tableContents) table(named map[finding.Resource]bool) Table {
	columns := columnsOf(t.nodes, signatureOf(slices.Concat(t.before, t.after)))
	table := Table{Cluster: t.cluster.Name, IsSample: t.cluster.IsSample, Destinations: t.destinations, Groups: lists.Map(columns, groupOf)}
	columnOf := map[string]int{} // by a node's name
	for i, c := range columns {
		for _, node := range c.nodes {
			columnOf[node.Name] = i
		}
	}
	webhooks := cluster.WebhookServicesOf(slices.Concat(t.cluster.Objects, t.objects))
	for i, m := range t.moves {
		table.Rows = append(table.Rows, Row{
			Resource: m.Resource(), Subject: m.String(), Part: m.Part, Path: m.Path, Bundle: m.Bundle, Class: string(m.Class),
			Provides:   t.after[i].Workload.Provides(webhooks),
			HasFinding: named[m.Outermost().Resource()],
			Before:     cellsOf(t.before[i], columns, columnOf), After: cellsOf(t.after[i], columns, columnOf),
		})
	}
	return table
}

// signatureOf returns a function that gives two nodes the same text if each workload treats them alike.
func signatureOf(results []simulation.Result) func(*cluster.NodeInfo) string {
	matches := lists.Unique(lists.Map(results, func(r simulation.Result) *scheduler.NodeMatch { return r.Match }))
	return func(node *cluster.NodeInfo) string {
		var signature strings.Builder
		for _, match := range matches {
			signature.WriteByte((match.Cause(node) + " ")[0])
		}
		return signature.String()
	}
}

func groupOf(c column) Group {
	group := Group{Name: c.name}
	for _, node := range c.nodes {
		if node.IsTemplate {
			group.Pools = append(group.Pools, node.Name)
		} else {
			group.Nodes = append(group.Nodes, node.Name)
		}
	}
	return group
}

func cellsOf(r simulation.Result, columns []column, columnOf map[string]int) Cells {
	causes := lists.Map(columns, func(c column) scheduler.Cause { return r.Match.Cause(c.nodes[0]) })
	return Cells{Replicas: r.Replicas, Fit: r.Fit, Causes: causes, Obstacles: obstaclesOf(r, columns, columnOf)}
}

// These stand in for the scheduler's causes, where it was not asked or gave none.
const (
	causeRefused scheduler.Cause = "refused"
	causePending scheduler.Cause = "pending"
	causePlugin  scheduler.Cause = "plugin"
)

// obstaclesOf has at least one cause for each column that admits a workload of which no pod runs.
func obstaclesOf(r simulation.Result, columns []column, columnOf map[string]int) [][]scheduler.Cause {
	obstacles := make([][]scheduler.Cause, len(columns))
	if !r.IsShort() {
		return obstacles
	}
	byColumn := make([][]scheduler.Cause, len(columns))
	var anywhere []scheduler.Cause
	for _, rejection := range r.Rejected() {
		if rejection.IsMismatch() {
			continue
		}
		anywhere = append(anywhere, rejection.Reason.Cause())
		for _, node := range rejection.Nodes {
			if i, isShown := columnOf[node.Name]; isShown && !slices.Contains(byColumn[i], rejection.Reason.Cause()) {
				byColumn[i] = append(byColumn[i], rejection.Reason.Cause())
			}
		}
	}
	for i, c := range columns {
		if !r.Match.Admits(c.nodes[0]) {
			continue
		}
		causes := byColumn[i]
		switch {
		case r.IsRefused():
			causes = []scheduler.Cause{causeRefused}
		case r.Blockage != nil:
			causes = []scheduler.Cause{causePlugin}
		case len(causes) > 0 || r.Fit > 0:
		case len(anywhere) > 0:
			causes = anywhere
		default:
			causes = []scheduler.Cause{causePending}
		}
		obstacles[i] = slices.Compact(slices.Sorted(slices.Values(causes)))
	}
	return obstacles
}
