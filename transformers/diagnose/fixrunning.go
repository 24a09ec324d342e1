package diagnose

import (
	"errors"
	"reflect"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// findFixes looks for one fix for each workload, which mends it in all the trials.
func (q question) findFixes(replies []*reply) {
	if !slices.ContainsFunc(replies, func(r *reply) bool { return len(r.possible) > 0 }) {
		return
	}
	indexes := map[cluster.WorkloadKey]int{}
	for i, w := range q.plan.Real.Workloads() {
		indexes[w.Key()] = i
	}
	standings := func(replies []*reply) []standing {
		sums := make([]standing, len(indexes))
		for _, r := range replies {
			sums[indexes[r.workload.Key()]].add(r.standing)
		}
		return sums
	}
	possible := make([][]*Fix, len(indexes))
	for _, r := range replies {
		if i := indexes[r.workload.Key()]; len(possible[i]) == 0 {
			possible[i] = r.possible
		}
	}
	search := fixSearch{before: standings(replies), runsLeft: runsFor(len(replies)), repeat: func(fixes []*Fix) ([]standing, error) {
		after, err := q.repeat(fixes)
		return standings(after), err
	}}
	if len(q.trials) == 1 {
		const fewestRuns = 6 // to read a cluster takes longer than one trial
		search.runsLeft = max(search.runsLeft, fewestRuns)
	}
	found := search.find(possible)
	for _, r := range replies {
		attach(found[indexes[r.workload.Key()]], r.problems, q.plan.Context)
	}
}

// standing counts the pods that the workload gains or loses, so a trial that leaves it out and one that leaves it be are alike.
func (w runningWorkload) standing(problems []Problem) standing {
	s := standingOf([]result{w.result}, problems)
	s.alone -= w.Running + len(w.Narrowed)
	s.together -= w.Running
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
func (q question) repeat(fixes []*Fix) ([]*reply, error) {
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
	var (
		rollouts []*cluster.Workload
		last     workload.Sketch
		to       cluster.Placement // of last
	)
	placed, err := c.WithPlacement(func(w *cluster.RunningWorkload, pod *cluster.Pod) (cluster.Placement, error) {
		isSoftened := addition.Spread != "" && len(pod.Terms)+len(pod.Spread)+len(placement.Placement(pod.Placement).AntiAffinity()) > 0
		isTarget := len(targets) > 0 && targets[targetOf(rewrite.Source{Kind: w.Kind, Namespace: w.Namespace, Name: w.Name})]
		if !hasManifest(w.Workload) || !isSoftened && !isTarget {
			return pod.Placement, nil
		}
		sketch := workload.Sketch{APIVersion: w.APIVersion, Kind: w.Kind, Namespace: w.Namespace, Name: w.Name, Placement: pod.Placement}
		if !reflect.DeepEqual(sketch, last) { // a workload's pods are mostly alike
			last = sketch
			if to, err = stage.PlaceSketch(sketch); err != nil {
				return to, err
			}
		}
		if isTemplate := pod.Name == ""; isTemplate && !w.Inferred {
			revised := *w.Workload
			revised.Spec.Placement = to
			rollouts = append(rollouts, &revised)
		}
		return to, nil
	})
	if err != nil {
		return nil, err
	}
	if len(rollouts) > 0 {
		outcome := simulation.Apply(simulation.Bundle{Workloads: rollouts, CountsOnly: true}, c)[0]
		if slices.ContainsFunc(outcome.Results, func(r simulation.Result) bool { return r.Blocked || r.IsRefused() }) {
			return nil, errRolloutFails
		}
	}
	return slices.Concat(q.ask(placed, runningWorkload.reply)...), nil
}
