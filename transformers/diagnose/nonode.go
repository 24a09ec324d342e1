package diagnose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/internal/fit"
	"placement.fn/set-placement/transformers/placement"
)

// noNode gives one problem for all the clusters where the workload has nowhere to run.
func noNode(p patient) []Problem {
	var (
		clusters []*cluster.Cluster
		reasons  []fit.Obstacle
		nearest  refusal
	)
	for _, r := range p.rulings {
		if !p.fitsNowhere(r) {
			continue
		}
		clusters = append(clusters, r.Cluster)
		for _, refusal := range refusals(r) {
			reasons = addReason(reasons, refusal.obstacles[0], refusal.count)
			if nearest.count == 0 || p.distance(refusal) < p.distance(nearest) {
				nearest = refusal
			}
		}
	}
	if len(reasons) == 0 {
		return nil
	}

	severity, where, remedy := Error, "none of "+extent(clusters), p.remedy(nearest)
	switch {
	case !p.isReal():
		severity, where, remedy = Warning, where+strings.Replace(onSamples(clusters...), "on", "in", 1), remedy+" If your cluster differs, give it as nodes."
	case inventsNames(clusters[0]) && nearest.isOnlyByName():
		severity, remedy = Warning, "Nodes with a count have made-up names, so it may fit after all: list its node by name, or add no-node to accept."
	}
	if p.Class == placement.Agents || p.Template.Replicas == 0 {
		severity = Info
	}
	texts := each(reasons, func(o fit.Obstacle) string { return fmt.Sprintf("%d %s", o.Nodes, plural(o.Nodes, o.One, o.Many)) })
	return about(p.Subject, NoNode, severity, "fits "+where+": "+strings.Join(texts, "; ")+".", remedy)
}

// fitsNowhere is false of a daemon that some nodes admit: it has pods for them, and too few fit.
func (p patient) fitsNowhere(r ruling) bool {
	return r.IsClosed() || r.Fit == 0 && r.IsShort() && !p.Template.Daemon
}

// extent counts what the reasons do. A NodePool is there once for each zone that it names.
func extent(clusters []*cluster.Cluster) string {
	nodes, machines := 0, 0
	for _, c := range clusters {
		nodes, machines = nodes+c.Nodes(), machines+len(c.Machines)
	}
	if machines == nodes {
		return counted(nodes, "node")
	}
	return fmt.Sprintf("%s and %d %s that can be started", counted(nodes, "node"), machines-nodes, plural(machines-nodes, "kind of node", "kinds of node"))
}

// A refusal is why some machines turn a pod away.
type refusal struct {
	first     *cluster.Machine
	count     int
	obstacles []fit.Obstacle
	admits    bool // by its name, labels and taints
}

func refusals(r ruling) []refusal {
	var list []refusal
	var open *cluster.Machine
	for _, cohort := range r.Cohorts {
		if !cohort.Admits() {
			list = append(list, refusal{first: cohort.First, count: cohort.Count, obstacles: cohort.Obstacles})
		} else if open == nil {
			open = cohort.First
		}
	}
	for _, o := range r.Obstacles {
		list = append(list, refusal{open, o.Nodes, []fit.Obstacle{o}, true})
	}
	return list
}

func addReason(reasons []fit.Obstacle, o fit.Obstacle, count int) []fit.Obstacle {
	if i := slices.IndexFunc(reasons, func(known fit.Obstacle) bool { return known.Many == o.Many }); i >= 0 {
		reasons[i].Nodes += count
		return reasons
	}
	o.Nodes = count
	return append(reasons, o)
}

// distance ranks refusals by how much it would take to admit the pod. The pool that a rule sends it to comes first, and
// the control plane is the last resort.
func (p patient) distance(r refusal) int {
	if r.admits {
		return 0
	}
	distance := 0
	if p.Decision.RulePool && p.Stance == placement.Require && !p.IsLeft() && !p.Decision.Pool.Contains(r.first.Labels) {
		distance = 100
	}
	for _, o := range r.obstacles {
		distance += 4 * len(o.Missing)
		switch {
		case o.Cause == fit.ByName:
			distance += 1000
		case o.Cause == fit.ByTaint && placement.IsControlPlaneTaint(o.Taint.Key):
			distance += 3
		case o.Cause == fit.ByTaint:
			distance += 2
		}
	}
	return distance
}

func inventsNames(c *cluster.Cluster) bool {
	return slices.ContainsFunc(c.Machines, func(m cluster.Machine) bool { return m.Entry != "" && !m.Grows })
}

func (r refusal) isOnlyByName() bool {
	o := r.obstacles[0]
	return o.Cause == fit.ByName || len(o.Missing) > 0 && !slices.ContainsFunc(o.Missing, func(e placement.Expression) bool { return !namesNode(e) })
}

func namesNode(e placement.Expression) bool {
	return e.Key == corev1.LabelHostname || e.Key == "metadata.name"
}
