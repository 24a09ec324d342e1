package diagnose

import (
	"fmt"

	"placement.fn/set-placement/internal/cluster"
)

// tooFewNodes gives one problem for each cause, with the figure of the clusters where the fewest fit.
func (w judgedWorkload) tooFewNodes() []Problem {
	type shortage struct {
		worst    result
		clusters []*cluster.Cluster
	}
	var causes []string
	shortages := map[string]*shortage{}
	for _, r := range w.results {
		// The samples' workers are a guess, but the size of their pool is typical.
		if !r.IsShort() || r.IsRefused() || r.Blocked || r.fitsNowhere() || r.Cluster.IsSample && !w.isConfined {
			continue
		}
		cause := because(r.Rejected())
		known := shortages[cause]
		if known == nil {
			causes = append(causes, cause)
		}
		switch {
		case known == nil || r.Fit < known.worst.Fit:
			shortages[cause] = &shortage{r, []*cluster.Cluster{r.Cluster}}
		case r.Fit == known.worst.Fit:
			known.clusters = append(known.clusters, r.Cluster)
		}
	}
	var problems []Problem
	for _, cause := range causes {
		s := shortages[cause]
		problems = append(problems, about(w.Subject, TooFewNodes, Warning,
			fmt.Sprintf(": %d of %d replicas fit%s, because %s.", s.worst.Fit, s.worst.Replicas, onSamples(s.clusters...), cause),
			w.advice(s.worst, s.worst.Rejected()))...)
	}
	return problems
}
