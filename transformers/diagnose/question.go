package diagnose

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/plan"
)

// A question is one that is asked of a plan's cluster, and can be asked again of the cluster as a fix leaves it.
type question struct {
	plan           *plan.Plan
	trials         []trialFunc
	namespace      string // of the workloads that it is about, if not of all
	allowsCommands bool
}

// A trialFunc plays one thing out on a fork of a cluster.
type trialFunc func(*simulation.Running) *simulation.State

// A reply is what one trial says of one workload. It keeps nothing of the trial's fork, which can then be freed.
type reply struct {
	workload  *cluster.Workload
	row       RunningRow
	problems  []Problem
	unchecked []simulation.Unchecked
	standing  standing
	possible  []*Fix
}

// answer returns the replies of each trial, with the fixes that were found for their problems.
func (q question) answer() [][]*reply {
	answers := q.ask(q.plan.Real, func(w runningWorkload) *reply {
		r := w.reply()
		if q.isAbout(r) && hasPendingPods(r.problems) {
			r.possible = w.possibleFixes(q.allowsCommands)
		}
		return r
	})
	q.findFixes(slices.Concat(answers...))
	for i := range answers {
		answers[i] = slices.DeleteFunc(answers[i], func(r *reply) bool { return !q.isAbout(r) })
	}
	return answers
}

func (q question) isAbout(r *reply) bool {
	return q.namespace == "" || r.workload.Namespace == q.namespace
}

func (q question) ask(c *cluster.Cluster, replyOf func(runningWorkload) *reply) [][]*reply {
	running := simulation.NewRunning(c)
	return parallel.Map(q.trials, func(trial trialFunc) []*reply {
		return each(runningWorkloads(trial(running), q.plan.Accept), replyOf)
	})
}

func (w runningWorkload) reply() *reply {
	problems := w.problems()
	return &reply{workload: w.Workload, row: w.row(), problems: problems, unchecked: w.Unchecked, standing: w.standing(problems)}
}
