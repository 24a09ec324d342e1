package fix

import (
	"errors"
	"reflect"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// A Candidate is what the search needs of one running workload in one trial. It keeps nothing of the trial's snapshot.
type Candidate struct {
	key      cluster.WorkloadKey
	score    score
	guesses  []*guess
	shortage shortage
}

// Bystander returns the candidate for a workload that gets no fix, and that no fix may harm.
func Bystander(pods check.Pods) Candidate {
	return Candidate{key: pods.On[0].Workload.Key(), score: scoreOf(pods)}
}

// NewCandidate guesses at fixes, if the workload needs any. A command is no answer to a change of nodes that is only planned.
func NewCandidate(q check.Question, pods check.Pods) Candidate {
	c, on := Bystander(pods), pods.On[0]
	if !q.IsEach {
		c.shortage = shortageOf(pods, q.Retires)
	}
	var rejections []scheduler.Rejection
	switch {
	case !pods.StopsPodsInModel() || len(on.Outdated) > 0:
	case on.Stranded != nil:
		rejections = on.Stranded.Rejections
	case on.AmongOthers().PodFailure != nil || on.HasNoNode:
		rejections = on.AllRejections()
	}
	if len(rejections) == 0 && on.Blockage == nil && on.Absence == nil {
		return c
	}
	w := stuckWorkload{Subject: pods.Subject, OnCluster: on, rejections: rejections}
	w.class = w.placement().Class(on.Workload.Daemon)
	if q.Change == nil {
		c.guesses = w.commandGuesses()
	}
	if hasManifest(on.Workload) {
		c.guesses = w.guesses(c.guesses)
	}
	return c
}

// candidateAfterFix is Bystander, with the next guess for a plugin that still fails.
func candidateAfterFix(q check.Question, pods check.Pods) Candidate {
	c := Bystander(pods)
	if pods.On[0].Workload.Spec.Plugin != nil {
		c.score.pluginGuess = pluginGuessOf(NewCandidate(q, pods).guesses)
	}
	return c
}

// ForRunning looks for one fix for each workload, which mends it in all the trials of a question.
func ForRunning(q check.Question, candidates []Candidate) map[cluster.WorkloadKey]*finding.Fix {
	if !slices.ContainsFunc(candidates, func(c Candidate) bool { return len(c.guesses)+c.shortage.pods > 0 }) {
		return nil
	}
	indexes := map[cluster.WorkloadKey]int{}
	for i, w := range q.Real().Workloads() {
		indexes[w.Key()] = i
	}
	scoresOf := func(candidates []Candidate) []score {
		sums := make([]score, len(indexes))
		for _, c := range candidates {
			sums[indexes[c.key]].add(c.score)
		}
		return sums
	}
	guesses, shortages := make([][]*guess, len(indexes)), make([]shortage, len(indexes))
	for _, c := range candidates {
		shortages[indexes[c.key]] = c.shortage
		if i := indexes[c.key]; len(guesses[i]) == 0 {
			guesses[i] = c.guesses
		}
	}
	s := search{before: scoresOf(candidates), runsLeft: runsFor(len(candidates)), repeat: func(guesses []*guess) ([]score, error) {
		after, err := clusterWith(q.Destination, guesses)
		if err != nil {
			return nil, err
		}
		candidate := func(pods check.Pods) Candidate { return candidateAfterFix(q, pods) }
		return scoresOf(slices.Concat(check.Ask(questionWith(q, guesses), after, candidate)...)), nil
	}}
	if q.Trials() == 1 {
		const fewestRuns = 6 // to read a cluster takes longer than one trial
		s.runsLeft = max(s.runsLeft, fewestRuns)
	}
	found := s.find(guesses)
	if q.Change != nil && q.Change.Action == check.Replace && !q.IsEach {
		s.findSurge(found, shortages, q)
	}
	s.findNodes(found, shortages)
	fixes := map[cluster.WorkloadKey]*finding.Fix{}
	for key, i := range indexes {
		fixes[key] = found[i].offered(q.Destination)
	}
	return fixes
}

// questionWith returns the question with the surge of a guess, and without a display of its progress.
func questionWith(q check.Question, guesses []*guess) check.Question {
	q.Progress = nil
	for _, g := range guesses {
		if g.Surge > 0 {
			q.Change = new(*q.Change)
			q.Change.Surge = g.Surge
		}
	}
	return q
}

// hasManifest reports whether settings can reach the workload. What an operator makes, it would put back.
func hasManifest(w *cluster.Workload) bool {
	return w.Owner.Kind == "" && slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet", "CronJob", "ReplicaSet"}, w.Kind)
}

var errRolloutFails = errors.New("the rollout of a fix does not end")

// clusterWith returns the real cluster after the guesses' commands, with its workloads rewritten as the guesses' settings
// would rewrite their manifests.
func clusterWith(d check.Destination, guesses []*guess) (_ *cluster.Cluster, err error) {
	addition := settingsOf(guesses)
	if addition.Spread == "" && len(addition.Rules) == 0 {
		return afterCommands(d.Real(), guesses), nil
	}
	if d.Plan, err = d.Plan.With(addition); err != nil {
		return nil, err
	}
	c, stage := afterCommands(d.Real(), guesses), d.Stage()
	targets := map[finding.AddedTarget]bool{}
	for _, rule := range addition.Rules {
		targets[rule.Target] = true
	}
	var (
		revisions []*cluster.Workload
		last      workload.Sketch
		to        cluster.PodPlacement // of last
	)
	placed, err := c.WithPlacement(func(w *cluster.RunningWorkload, pod *cluster.Pod) (cluster.PodPlacement, error) {
		isSoftened := addition.Spread != "" && len(pod.Terms)+len(pod.Spread)+len(placement.Placement(pod.PodPlacement).AntiAffinity()) > 0
		isTarget := len(targets) > 0 && targets[targetOf(rewrite.Source{Kind: w.Kind, Namespace: w.Namespace, Name: w.Name})]
		if !hasManifest(w.Workload) || !isSoftened && !isTarget {
			return pod.PodPlacement, nil
		}
		sketch := workload.Sketch{APIVersion: w.APIVersion, Kind: w.Kind, Namespace: w.Namespace, Name: w.Name, Placement: pod.PodPlacement}
		if !reflect.DeepEqual(sketch, last) { // a workload's pods are mostly alike
			last = sketch
			if to, err = stage.PlaceSketch(sketch); err != nil {
				return to, err
			}
		}
		if isTemplate := pod.Name == ""; isTemplate && !w.Inferred {
			revised := *w.Workload
			revised.Spec.PodPlacement = to
			revisions = append(revisions, &revised)
		}
		return to, nil
	})
	if err == nil && !check.RolloutsEnd(revisions, c) {
		err = errRolloutFails
	}
	return placed, err
}
