// Package explain says in English why the pods of a workload do not run, and what would help.
package explain

import (
	"fmt"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
)

// A Wording is what is said of a fault. Its cause follows the name of the workload.
type Wording struct {
	Cause, Advice string
	AdviceNames   []string // the taints, the keys of labels, and the nodes that the advice says to act on
	FollowsColon  bool     // the cause is a sentence of its own
	IsCause       bool     // other findings follow from it
	OffersAccept  bool     // in its advice
}

// Fault returns one wording, or one for each cause if the samples differ in that.
func Fault(f check.Fault) []Wording {
	var w Wording
	switch on := f.On[0]; f.Kind {
	case check.TooFewFit:
		return tooFewFit(f.On)
	case check.Refused:
		w = refused(on, whenRefused(on))
	case check.RefusedWithReplicas:
		w = refused(on, " once it has replicas")
	case check.RefusedWithNodes:
		w = refused(on, " once a node is there for it")
	case check.RefusedIfMadeAgain:
		w = refusedIfMadeAgain(on.Stranded.Refusal)
	case check.NoNodeLeft:
		w.Cause = "has nowhere to run: no node is left."
	case check.FitsNowhere, check.FitsNoMadeUpName:
		w = fitsNowhere(f)
	case check.RolloutBlocked:
		w = rolloutBlocked(on, "starts a rolling update that never ends: no more old pods may stop", on.PodFailure)
	case check.NextRolloutBlocked:
		w = rolloutBlocked(on, "will run, but never finish a rolling update: no old pod may stop", on.NextUpdate)
	case check.AwaitsOldPods:
		w = awaitsOldPods(on.Awaited)
	case check.Crowded:
		w = crowded(on)
	case check.Tight:
		w = tight(on)
	case check.Preempts:
		w = preempts("runs only by evicting ", on.Victims)
	case check.WouldPreempt:
		w = preempts("runs, but if made again it would evict ", on.WouldPreempt)
	case check.Unqueued:
		w = unqueued(on.Unqueued)
	case check.PluginAbsent, check.WaitsForPlugin, check.Deadlocked:
		w = pluginFault(f)
	case check.Observed:
		w = observed(on)
	case check.Doubted:
		w = doubted(on)
	case check.Outdated:
		w = outdated(on)
	case check.RolloutHangs:
		w = rolloutHangs(on)
	case check.JobFails:
		w = jobFails(on)
	case check.Returns:
		w = returns(on.Returned)
	case check.LeavesHostPath:
		w = leavesHostPath(on.LeftHostPath)
	case check.StuckTerminating:
		w = stuck(on.Stuck)
	case check.Stranded:
		w = stranded(on)
	case check.DrainBlocked:
		w = drainBlocked(on.DrainBlock)
	case check.DrainWaits:
		w = drainWaits(on.Terminating)
	case check.Lost:
		w = lost()
	case check.Outage:
		w = outage(on.Running)
	case check.LeavesNodes:
		w = leftNodes(on.Narrowed, "leaves", true)
	case check.WillNotComeBack:
		w = leftNodes(on.Narrowed, "will not come back to", false)
	}
	return []Wording{w}
}

// tooFewFit gives one wording for each cause, with the figure of the clusters where the fewest fit.
func tooFewFit(short []check.OnCluster) []Wording {
	var causes []string
	worst := map[string][]check.OnCluster{}
	for _, on := range short {
		cause := because(on.Rejected())
		causes = append(causes, cause)
		if known := worst[cause]; known == nil || on.Fit < known[0].Fit {
			worst[cause] = []check.OnCluster{on}
		} else if on.Fit == known[0].Fit {
			worst[cause] = append(known, on)
		}
	}
	return lists.Map(lists.Unique(causes), func(cause string) Wording {
		on := worst[cause][0]
		figures := fmt.Sprintf("%d of %d replicas fit%s", on.Fit, on.Replicas, OnSamples(clustersOf(worst[cause])...))
		return Wording{FollowsColon: true, Cause: figures + ", because " + cause + "."}.withAdvice(on, on.Rejected())
	})
}

// causeOf says why a pod does not run, as a clause.
func causeOf(failure *controller.PodFailure) string {
	switch {
	case failure == nil:
		return "none can"
	case failure.Refusal != nil:
		return describeRefusal(failure.Refusal).cause
	}
	return because(failure.Rejections)
}

func clustersOf(all []check.OnCluster) []*cluster.Cluster {
	return lists.Map(all, func(on check.OnCluster) *cluster.Cluster { return on.Cluster })
}

// OnSamples returns the words that say where something was found, which are none for the real cluster.
func OnSamples(clusters ...*cluster.Cluster) string {
	if !clusters[0].IsSample {
		return ""
	}
	return " on " + sampleNames(clusters)
}

func sampleNames(clusters []*cluster.Cluster) string {
	names := lists.Map(clusters, func(c *cluster.Cluster) string { return c.Name })
	return "the sample " + english.Plural(len(clusters), "cluster ", "clusters ") + english.Enumerate(names)
}
