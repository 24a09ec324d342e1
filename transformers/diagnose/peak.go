package diagnose

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/check"
)

func uncheckedPeaks(d check.Destination, workloads []*cluster.Workload) Unchecked {
	u := Unchecked{What: "the peak", Why: "no --peak", remedy: "Give --peak to judge every autoscaler at its maximum, with every CronJob and Job running."}
	if d.IsAtPeak {
		u = Unchecked{What: "the peak", Why: "an autoscaler's maximum is not known", remedy: "Take the snapshot again, or give the maximum as a number."}
	}
	return u.ofWorkloads(d.UntriedPeaks(workloads), len(workloads))
}

// ofPeaks is for a run that only checks, since no other has the flag.
func (r *review) ofPeaks() (all []Unchecked) {
	for _, result := range r.results {
		if result.Real() != nil && r.Bundle.OnlyChecked {
			workloads := lists.Map(result.Settled[0].Results, func(r simulation.Result) *cluster.Workload { return r.Workload })
			all = append(all, uncheckedPeaks(result.Destination, workloads))
		}
	}
	return byReason(all, len(r.Bundle.Workloads))
}
