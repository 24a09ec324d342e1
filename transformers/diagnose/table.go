package diagnose

import (
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/internal/fit"
	"placement.fn/set-placement/transformers/rewrite"
)

// A Table says where each workload may run in one cluster.
type Table struct {
	Cluster string     // a sample's name, or "nodes" for the real cluster
	Groups  [][]string // the names of the nodes, in groups that all the workloads treat alike
	Names   []string   // by group, what to call it
	Pools   [][]string // by group, the NodePools and scaling entries that can add nodes to it
	Rows    []Row
}

// A Row is one workload of a Table.
type Row struct {
	Resource      Resource
	Subject       string // the workload, as findings name it
	Part          string // what tells it from the resource's other workloads; may be empty
	Path          string // of its pod spec in the resource
	Class         string
	Before, After Verdict
}

// A Verdict says where one placement may run.
type Verdict struct {
	Replicas, Fit int
	Obstacles     []string // by group: "label", "taint" or "nodeName", or "" where the pod may run
}

// Tables returns one for the real cluster if the settings give it, and else one for each of the profile's samples.
func (r Report) Tables() []Table {
	b := r.examination.Bundle
	changes := slices.ContainsFunc(b.Workloads, func(m *rewrite.Move) bool { return !m.To.Equal(m.Current) })
	tables := make([]Table, len(r.examination.Now))
	for i, after := range r.examination.Now {
		before := after
		if changes {
			before = Hear(b, after.Cluster, bundle.Before)
		}
		tables[i] = tableOf(b, before, after)
	}
	return tables
}

func tableOf(b *bundle.Bundle, before, after Hearing) Table {
	accesses := map[*fit.Access]bool{} // workloads that are alike share one
	var distinct []*fit.Access
	for _, j := range slices.Concat(before.Judgements, after.Judgements) {
		if !accesses[j.Access] {
			accesses[j.Access], distinct = true, append(distinct, j.Access)
		}
	}
	columns := after.Cluster.Columns(func(machine int) string {
		var signature strings.Builder
		for _, access := range distinct {
			signature.WriteByte((obstacleOf(access, machine) + " ")[0])
		}
		return signature.String()
	})

	table := Table{Cluster: after.Cluster.Name}
	for _, column := range columns {
		var nodes, pools []string
		for _, i := range column.Machines {
			if m := after.Cluster.Machines[i]; m.Grows {
				pools = append(pools, m.Name)
			} else {
				nodes = append(nodes, m.Name)
			}
		}
		table.Groups, table.Names, table.Pools = append(table.Groups, nodes), append(table.Names, column.Name), append(table.Pools, slices.Compact(pools))
	}
	for i, m := range b.Workloads {
		table.Rows = append(table.Rows, Row{
			Resource: resourceOf(m.Source), Subject: m.String(), Part: m.Part, Path: m.Path, Class: string(m.Class),
			Before: verdictOf(before.Judgements[i], columns), After: verdictOf(after.Judgements[i], columns),
		})
	}
	return table
}

func obstacleOf(access *fit.Access, machine int) string {
	switch cohort := access.Of(machine); {
	case cohort.Admits():
		return ""
	case cohort.Obstacles[0].Cause == fit.ByRuntime:
		return string(fit.ByLabel)
	default:
		return string(cohort.Obstacles[0].Cause)
	}
}

func verdictOf(j fit.Judgement, columns []cluster.Column) Verdict {
	v := Verdict{Replicas: j.Replicas, Fit: j.Fit}
	for _, column := range columns {
		v.Obstacles = append(v.Obstacles, obstacleOf(j.Access, column.Machines[0]))
	}
	return v
}
