package diagnose

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/internal/fit"
	"placement.fn/set-placement/transformers/rewrite"
)

// crowded names a workload once, for the first cluster where it is left over.
func crowded(e *Examination) []Problem {
	var problems []Problem
	named := map[int]bool{}
	for _, h := range e.settled {
		for _, short := range e.together(h) {
			if !named[short.Candidate] {
				named[short.Candidate], problems = true, append(problems, e.crowd(short, h.Cluster))
			}
		}
	}
	return problems
}

func (e *Examination) together(h Hearing) []fit.Shortfall {
	return h.Together(func(i int) bool { return competes(e.Bundle.Workloads[i], h.Judgements[i], h.Cluster) })
}

// competes reports whether the workload fits alone and makes its pods now, or as a daemon with each new node. Of a sample,
// only the pool's size is typical, and that a daemon is on every node.
func competes(m *rewrite.Move, j fit.Judgement, c *cluster.Cluster) bool {
	return (j.Replicas > 0 || m.Template.Daemon && !j.IsClosed()) && !j.IsShort() && m.Template.Controller != cluster.CronJob &&
		(!c.IsSample || !m.IsLeft() && (m.Template.Daemon || m.Decision.Pool.Confines(m.To)))
}

func (e *Examination) crowd(short fit.Shortfall, c *cluster.Cluster) Problem {
	const most = 10
	m := e.Bundle.Workloads[short.Candidate]
	var rivals []string
	for _, o := range short.Obstacles {
		rivals = append(rivals, o.Rivals...)
	}
	rivals = slices.DeleteFunc(unique(rivals), func(name string) bool { return name == m.String() })
	switch {
	case len(rivals) == 0:
		rivals = []string{"the rest of the bundle"}
	case len(rivals) > most:
		rivals = append(rivals[:most-1], fmt.Sprintf("%d more", len(rivals)-most+1))
	}
	cause := fmt.Sprintf("fits alone, but not together with %s%s: in the best arrangement found, %d of %d replicas fit, because %s.",
		enumerate(rivals), onSamples(c), short.Fit, short.Replicas, because(short.Obstacles))
	return about(m.Subject, Crowded, Warning, cause, "To mend that, "+patient{Examination: e, Move: m}.ways(short.Obstacles)+".")[0]
}
