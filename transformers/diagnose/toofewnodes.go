package diagnose

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/internal/fit"
)

// tooFewNodes gives one problem for each cause, with the figure of the clusters where the fewest fit.
func tooFewNodes(p patient) []Problem {
	type shortage struct {
		worst    ruling
		clusters []*cluster.Cluster
	}
	var causes []string
	shortages := map[string]*shortage{}
	for _, r := range p.rulings {
		// The samples' workers are a guess, but the size of their pool is typical.
		if !r.IsShort() || p.fitsNowhere(r) || r.Cluster.IsSample && !p.Decision.Pool.Confines(p.To) {
			continue
		}
		switch cause := because(r.Obstacles); {
		case shortages[cause] == nil:
			causes = append(causes, cause)
			fallthrough
		case r.Fit < shortages[cause].worst.Fit:
			shortages[cause] = &shortage{r, []*cluster.Cluster{r.Cluster}}
		case r.Fit == shortages[cause].worst.Fit:
			shortages[cause].clusters = append(shortages[cause].clusters, r.Cluster)
		}
	}
	var problems []Problem
	for _, cause := range causes {
		s := shortages[cause]
		problems = append(problems, about(p.Subject, TooFewNodes, Warning,
			fmt.Sprintf(": %d of %d replicas fit%s, because %s.", s.worst.Fit, s.worst.Replicas, onSamples(s.clusters...), cause),
			"To mend that, "+p.ways(s.worst.Obstacles)+p.uncordoning(s.worst)+".")...)
	}
	return problems
}

func because(obstacles []fit.Obstacle) string {
	return strings.Join(unique(each(obstacles, func(o fit.Obstacle) string { return o.Because })), ", and ")
}

func (p patient) ways(obstacles []fit.Obstacle) string {
	return strings.Join(unique(each(obstacles, p.way)), "; or ")
}

// uncordoning returns one more way, if only a cordon keeps the workload off some node.
func (p patient) uncordoning(r ruling) string {
	for _, cohort := range r.Cohorts {
		if o := cohort.Obstacle(fit.ByTaint); len(cohort.Obstacles) == 1 && o != nil && o.Taint.Key == corev1.TaintNodeUnschedulable {
			return "; or run `" + kubectl("uncordon", p.nodeName(cohort.First)) + "`"
		}
	}
	return ""
}
