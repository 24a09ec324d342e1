package diagnose

import (
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/rewrite"
)

// A Table says where each workload may run in one cluster.
type Table struct {
	Cluster string // a sample's name, or "nodes" for the real cluster
	Groups  []Group
	Rows    []Row
}

// A Group is some nodes that all the workloads treat alike.
type Group struct {
	Name  string
	Nodes []string
	Pools []string // the NodePools and scaling entries that can add nodes to it
}

// A Row is one workload of a Table.
type Row struct {
	Resource      Resource
	Subject       string // the workload, as findings name it
	Part          string // what tells it from the resource's other workloads; may be empty
	Path          string // of its pod spec in the resource
	Bundle        string // the folder that builds it, if there are several
	Class         string
	HasFinding    bool // above info
	Before, After Cells
}

// Cells say where one placement may run.
type Cells struct {
	Replicas, Fit int
	Causes        []scheduler.Cause   // by group: what in a node's name, labels or taints keeps the pods off it, or ""
	Obstacles     [][]scheduler.Cause // by group: what keeps the next pod off one that admits it, if some do not fit
}

// Tables returns one for the real cluster if the settings give it, and else one for each of the profile's samples.
func (r Report) Tables() []Table {
	named := map[Resource]bool{}
	for _, f := range r.Findings {
		if f.Severity != Info && f.Resource != nil {
			named[*f.Resource] = true
		}
	}
	// The bundles that are judged on one cluster share a table.
	type contents struct {
		bundle        bundle.Bundle
		before, after simulation.Outcome
	}
	var all []*contents
	byCluster := map[*cluster.Cluster]*contents{}
	for _, review := range r.reviews {
		before := review.before()
		for i, c := range review.Plan.Clusters() {
			if byCluster[c] == nil {
				byCluster[c] = &contents{after: simulation.Outcome{Cluster: review.now[i].Cluster, Nodes: review.now[i].Nodes}}
				all = append(all, byCluster[c])
			}
			t := byCluster[c]
			t.bundle.Workloads = append(t.bundle.Workloads, review.Bundle.Workloads...)
			t.before.Results = append(t.before.Results, before[i].Results...)
			t.after.Results = append(t.after.Results, review.now[i].Results...)
		}
	}
	return each(all, func(t *contents) Table { return tableOf(&t.bundle, &t.before, &t.after, named) })
}

// before returns what becomes of the bundle as it is in the input.
func (r *review) before() []*simulation.Outcome {
	if !slices.ContainsFunc(r.Bundle.Workloads, func(m *rewrite.Move) bool { return !m.To.Equal(m.Current) }) {
		return r.now
	}
	unchanged := r.Bundle.ToApply(bundle.Before)
	unchanged.CountsOnly = true
	return simulation.Apply(unchanged, r.Plan.Clusters()...)
}

func tableOf(b *bundle.Bundle, before, after *simulation.Outcome, named map[Resource]bool) Table {
	columns := columnsOf(after.Nodes, signatureOf(slices.Concat(before.Results, after.Results)))
	table := Table{Cluster: after.Cluster.Name, Groups: each(columns, groupOf)}
	for i, m := range b.Workloads {
		table.Rows = append(table.Rows, Row{
			Resource: resourceOf(m.Source), Subject: m.String(), Part: m.Part, Path: m.Path, Bundle: m.Bundle, Class: string(m.Class),
			HasFinding: named[resourceOf(m.Outermost())],
			Before:     cellsOf(before.Results[i], columns), After: cellsOf(after.Results[i], columns),
		})
	}
	return table
}

// signatureOf returns a function that gives two nodes the same text if each workload treats them alike.
func signatureOf(results []simulation.Result) func(*cluster.NodeInfo) string {
	matches := unique(each(results, func(r simulation.Result) *scheduler.NodeMatch { return r.Match }))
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

func cellsOf(r simulation.Result, columns []column) Cells {
	causes := each(columns, func(c column) scheduler.Cause { return r.Match.Cause(c.nodes[0]) })
	return Cells{Replicas: r.Replicas, Fit: r.Fit, Causes: causes, Obstacles: obstaclesOf(r, columns)}
}

// These stand in for the scheduler's causes, where it was not asked or gave none.
const (
	causeRefused scheduler.Cause = "refused"
	causePending scheduler.Cause = "pending"
)

// obstaclesOf has at least one cause for each column that admits a workload of which no pod runs.
func obstaclesOf(r simulation.Result, columns []column) [][]scheduler.Cause {
	obstacles := make([][]scheduler.Cause, len(columns))
	if !r.IsShort() {
		return obstacles
	}
	byNode := map[string][]scheduler.Cause{}
	var anywhere []scheduler.Cause
	for _, rejection := range r.Rejected() {
		if rejection.IsMismatch() {
			continue
		}
		anywhere = append(anywhere, rejection.Reason.Cause())
		for _, node := range rejection.Nodes {
			byNode[node.Name] = append(byNode[node.Name], rejection.Reason.Cause())
		}
	}
	for i, c := range columns {
		if !r.Match.Admits(c.nodes[0]) {
			continue
		}
		var causes []scheduler.Cause
		for _, node := range c.nodes {
			causes = append(causes, byNode[node.Name]...)
		}
		switch {
		case r.IsRefused():
			causes = []scheduler.Cause{causeRefused}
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
