package check

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
)

// A Result is what becomes of a destination's bundle. It has an outcome for each of the destination's clusters.
type Result struct {
	Destination
	Now     []*simulation.Outcome // on the clusters as they are
	Settled []*simulation.Outcome // without the start-up taints that are overlooked, which is what faults go by
	Moves   []Move                // one for each of the bundle's moves
}

// Run applies each destination's bundle to its clusters.
func Run(destinations ...Destination) []*Result {
	return parallel.Map(destinations, func(d Destination) *Result {
		applied := d.toApply(bundle.After)
		settled := settledClusters(d, applied)
		r := &Result{Destination: d, Settled: playOnEach(settled, applied, simulation.Full)}
		if d.Real() != nil {
			r.Settled[0].NoteOutsiders()
		}
		r.Now = r.Settled
		if !slices.Equal(settled, d.Clusters) {
			r.Now = playOnEach(d.Clusters, applied, simulation.Brief)
		}
		r.judgeMoves()
		r.judgeFromCold(applied)
		return r
	})
}

// Recount is Run for a fix that is tried, or for made-up pods. It counts the pods on the settled clusters, and tries no other order.
func Recount(d Destination) *Result {
	applied := d.toApply(bundle.After)
	r := &Result{Destination: d, Settled: playOnEach(settledClusters(d, applied), applied, simulation.Brief)}
	r.judgeMoves()
	return r
}

// play returns what is new after some steps.
func play(before *simulation.State, detail simulation.Detail, steps ...simulation.Step) *simulation.Outcome {
	return simulation.Compare(before, simulation.Play(before, steps...), detail)
}

func playOnEach(clusters []*cluster.Cluster, step simulation.Step, detail simulation.Detail) []*simulation.Outcome {
	return parallel.Map(clusters, func(c *cluster.Cluster) *simulation.Outcome { return play(simulation.Start(c), detail, step) })
}

func settledClusters(d Destination, applied *simulation.Apply) []*cluster.Cluster {
	settled := make([]*cluster.Cluster, len(d.Clusters))
	for i, c := range d.Clusters {
		settled[i] = c.WithoutUnseenStartUpTaints(applied.Workloads)
	}
	return settled
}

// judgeMoves does not judge a workload on the samples that it was not written for.
func (r *Result) judgeMoves() {
	r.Moves = make([]Move, len(r.Bundle.Moves))
	next := 0 // in the bundle's Workloads, which are in the order of its Moves
	for i, m := range r.Bundle.Moves {
		r.Moves[i] = Move{Move: m, Plan: r.Plan, Real: r.Real(), Pods: Pods{Subject: m.Subject}}
		if next == len(r.Bundle.Workloads) || r.Bundle.Workloads[next] != m {
			continue
		}
		pods := &r.Moves[i].Pods
		for _, outcome := range r.Settled {
			if !m.IsLeft() || !outcome.Cluster.IsSample {
				pods.On = append(pods.On, OnCluster{outcome, &outcome.Results[next]})
			}
		}
		pods.judgeApplied(m.Class == placement.Agents, m.Decision.Pool.Confines(m.To))
		next++
	}
}

// OnEachCluster judges every workload on each cluster by itself, with all its replicas, and whatever the user accepts.
// Unlike Run, it also judges on samples the workloads that were left alone.
func (r *Result) OnEachCluster() []Move {
	var all []Move
	for i := range r.Bundle.Workloads {
		for _, outcome := range r.Settled {
			all = append(all, r.asPublished(i, outcome))
		}
	}
	return all
}

// OnAllClusters is OnEachCluster, with one Move for a workload on all the clusters.
func (r *Result) OnAllClusters() []Move {
	return lists.Map(lists.Indexes(r.Bundle.Workloads), func(i int) Move { return r.asPublished(i, r.Settled...) })
}

// asPublished judges a workload with every replica, and whatever the user accepts.
func (r *Result) asPublished(workload int, outcomes ...*simulation.Outcome) Move {
	m := r.Bundle.Workloads[workload]
	pods := Pods{Subject: m.Subject}
	for _, outcome := range outcomes {
		pods.On = append(pods.On, OnCluster{outcome, &outcome.Results[workload]})
	}
	pods.Accept = nil
	pods.judgeApplied(m.Class == placement.Agents, true)
	return Move{Move: m, Plan: r.Plan, Pods: pods}
}

// before returns what becomes of the bundle as it is in the input.
func (r *Result) before() []*simulation.Outcome {
	if !slices.ContainsFunc(r.Moves, func(m Move) bool { return !m.To.Equal(m.Current) }) {
		return r.Now
	}
	return playOnEach(r.Clusters, r.toApply(bundle.Before), simulation.Brief)
}

// RolloutsEnd reports whether a cluster takes new revisions of some of its workloads, and rolls them out.
func RolloutsEnd(revisions []*cluster.Workload, c *cluster.Cluster) bool {
	if len(revisions) == 0 {
		return true
	}
	outcome := play(simulation.Start(c), simulation.Brief, &simulation.Apply{Workloads: revisions})
	return !slices.ContainsFunc(outcome.Results, func(r simulation.Result) bool { return r.Blocked || r.IsRefused() })
}

// HasUntriedPods reports whether samples say nothing of some pods of a workload: its pod spec has a field that is not played
// out, or its pods must stay apart and their number is set elsewhere.
func (r *Result) HasUntriedPods(m Move) bool {
	w := m.Workload
	mustStayApart := len(m.To.AntiAffinity())+requiredSpread(m.To)+len(w.Spec.Ports) > 0
	addsPods := func(a *cluster.Autoscaler) bool {
		return a.Kind == w.Kind && a.Name == w.Name && a.MinReplicas > w.Replicas && w.ReplicaSource != cluster.ReplicasUnset
	}
	hasMore := w.ReplicaSource == cluster.ReplicasUnreadable || slices.ContainsFunc(cluster.ObjectsOf[*cluster.Autoscaler](r.Bundle.Objects), addsPods)
	return !m.Skipped && (len(w.Spec.Unmodelled) > 0 || mustStayApart && hasMore)
}

// BySettings groups the results whose destinations have the same plan.
func BySettings(results []*Result) [][]*Result {
	var groups [][]*Result
	indexes := map[*plan.Plan]int{}
	for _, r := range results {
		if _, isSeen := indexes[r.Plan]; !isSeen {
			indexes[r.Plan] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[r.Plan]] = append(groups[indexes[r.Plan]], r)
	}
	return groups
}
