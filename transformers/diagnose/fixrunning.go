package diagnose

import (
	"errors"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// A question is one that is asked of a plan's cluster, and can be asked again of another.
type question struct {
	plan           *plan.Plan
	ask            func(*simulation.Running) *simulation.State
	allowsCommands bool
}

func (q question) askOf(c *cluster.Cluster) []runningWorkload {
	return runningWorkloads(q.ask(simulation.NewRunning(c)), q.plan.Accept)
}

// answer returns the workloads of a namespace, or of all, with their problems and the fixes for those.
func (q question) answer(namespace string) (workloads []runningWorkload, problems []Problem) {
	const fewestRuns = 6 // to read a cluster takes longer than to ask it
	all := q.askOf(q.plan.Real)
	own, possible := each(all, runningWorkload.problems), make([][]*Fix, len(all))
	search := fixSearch{repeat: q.repeat, runsLeft: max(runsFor(len(all)), fewestRuns)}
	isAsked := func(w runningWorkload) bool { return namespace == "" || w.Namespace == namespace }
	for i, w := range all {
		search.before = append(search.before, w.standing(own[i]))
		if isAsked(w) && hasPendingPods(own[i]) {
			possible[i] = w.possibleFixes(q.allowsCommands)
		}
	}
	for i, fix := range search.find(possible) {
		if isAsked(all[i]) {
			attach(fix, own[i], q.plan.Context)
			workloads = append(workloads, all[i])
			problems = append(problems, own[i]...)
		}
	}
	return workloads, problems
}

func (w runningWorkload) standing(problems []Problem) standing {
	s := standingOf([]result{w.result}, problems)
	s.alone -= len(w.Narrowed)
	return s
}

func (w runningWorkload) possibleFixes(allowsCommands bool) []*Fix {
	var rejections []scheduler.Rejection
	if w.Stranded != nil {
		rejections = w.Stranded.Rejections
	} else if w.amongOthers().Failure != nil {
		rejections = w.allRejections()
	}
	if len(rejections) == 0 {
		return nil
	}
	stuck := stuckWorkload{Subject: w.Subject, result: w.result, rejections: rejections}
	stuck.class = stuck.placement().Class(w.Workload.Daemon)
	var commands []*Fix
	if allowsCommands {
		commands = stuck.possibleCommands()
	}
	if !hasManifest(w.Workload) {
		return commands
	}
	return stuck.possibleFixes(commands)
}

// hasManifest reports whether settings can reach the workload. What an operator makes, it would put back.
func hasManifest(w *cluster.Workload) bool {
	return w.Owner.Kind == "" && slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet", "CronJob", "ReplicaSet"}, w.Kind)
}

var errRolloutFails = errors.New("the rollout of a fix does not end")

// repeat rewrites the workloads as the fixes' settings would their manifests, and asks again.
func (q question) repeat(fixes []*Fix) ([]standing, error) {
	addition := additionOf(fixes)
	p, err := q.plan.With(addition)
	if err != nil {
		return nil, err
	}
	c, stage := afterCommands(p.Real, fixes), &rewrite.Stage{Plan: p}
	targets := map[plan.AddedTarget]bool{}
	for _, rule := range addition.Rules {
		targets[rule.Target] = true
	}
	var rollouts []*cluster.Workload
	placed, err := c.WithPlacement(func(w *cluster.RunningWorkload, pod *cluster.Pod) (cluster.Placement, error) {
		isSoftened := addition.Spread != "" && len(pod.Terms)+len(pod.Spread)+len(placement.Placement(pod.Placement).AntiAffinity()) > 0
		isTarget := len(targets) > 0 && targets[targetOf(rewrite.Source{Kind: w.Kind, Namespace: w.Namespace, Name: w.Name})]
		if !hasManifest(w.Workload) || !isSoftened && !isTarget {
			return pod.Placement, nil
		}
		to, err := stage.PlaceSketch(workload.Sketch{APIVersion: w.APIVersion, Kind: w.Kind, Namespace: w.Namespace, Name: w.Name, Placement: pod.Placement})
		if isTemplate := pod.Name == ""; isTemplate && !w.Inferred {
			revised := *w.Workload
			revised.Spec.Placement = to
			rollouts = append(rollouts, &revised)
		}
		return to, err
	})
	if err != nil {
		return nil, err
	}
	if len(rollouts) > 0 {
		outcome := simulation.Apply(simulation.Bundle{Workloads: rollouts, CountsOnly: true}, c)[0]
		if slices.ContainsFunc(outcome.Results, func(r simulation.Result) bool { return r.Blocked }) {
			return nil, errRolloutFails
		}
	}
	return each(q.askOf(placed), func(w runningWorkload) standing { return w.standing(w.problems()) }), nil
}
