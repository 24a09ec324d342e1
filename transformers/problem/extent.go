package problem

import (
	"slices"

	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
)

// An Extent is the figures of a problem, by which a later run can tell that the problem has grown.
type Extent struct {
	Count int        // of what the problem counts, such as evicted pods or workloads that were not judged
	Pods  []PodCount // for each cluster where it holds
}

// A PodCount says how many of a workload's pods fit in a cluster.
type PodCount struct {
	Cluster       string
	Fit, Replicas int
}

// ExtentOf returns the figures of a fault.
func ExtentOf(f check.Fault) Extent {
	if f.Kind == check.Preempts {
		return Extent{Count: len(f.On[0].Victims)}
	}
	return Extent{Pods: lists.Map(f.On, func(on check.OnCluster) PodCount {
		if f.Kind == check.Crowded || f.Kind == check.Refused {
			return PodCount{on.Cluster.Name, on.AmongOthers().Fit, on.AmongOthers().Replicas}
		}
		return PodCount{on.Cluster.Name, on.Fit, on.Replicas}
	})}
}

// Exceeds reports whether the problem counts more, holds on another cluster, or lets fewer pods fit.
func (e Extent) Exceeds(earlier Extent) bool {
	return e.Count > earlier.Count || slices.ContainsFunc(e.Pods, func(now PodCount) bool {
		i := slices.IndexFunc(earlier.Pods, func(then PodCount) bool { return then.Cluster == now.Cluster })
		return i < 0 || now.isFewerThan(earlier.Pods[i])
	})
}

// isFewerThan goes by the number of the pods that fit, and by their share. It is false if all the pods fit.
func (c PodCount) isFewerThan(earlier PodCount) bool {
	return c.Fit < c.Replicas && (c.Fit < earlier.Fit || c.Fit*earlier.Replicas < earlier.Fit*c.Replicas)
}
