package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/fix"
	"placement.fn/set-placement/transformers/profile"
)

// Audit judges a cluster as it is. Given a namespace, it reports only on the workloads there.
func Audit(env Env, from Sources, namespace string) (Result, report.ClusterRun, error) {
	from.fallbackNamespace = namespace
	d, s, err := loadCluster(env, from)
	if err != nil {
		return Result{}, report.ClusterRun{}, err
	}
	if from.Peak {
		d = d.AtPeak()
	}
	q := check.Question{Destination: d}
	answers := ask(q, namespace)[0]
	if namespace != "" && len(answers) == 0 {
		return Result{}, report.ClusterRun{}, fmt.Errorf("--namespace: the cluster has no workload in %q", namespace)
	}
	result, run := clusterResult(diagnose.Audit(q, answers), from, s)
	return result, run, nil
}

// loadCluster reads a cluster with its pods, for a question that needs no manifest.
func loadCluster(env Env, from Sources) (check.Destination, *settings, error) {
	if err := from.guardStdin(); err != nil {
		return check.Destination{}, nil, err
	}
	s := &settings{}
	s.Settings.Profile = profile.None
	s.load(env, from)
	d, err := s.Destination()
	switch {
	case err != nil:
	case d.Real() == nil:
		err = errors.New("there is no cluster to look at: give --live, or --nodes with a snapshot")
	case !d.Real().Given.Has(cluster.KindPod):
		err = errors.New("the cluster's pods are not given: use --live, or give --nodes what `set-placement snapshot` prints")
	}
	return d, s, err
}

// ask returns the answers of each trial for the workloads of a namespace, or of all, with the fixes that were found.
func ask(q check.Question, namespace string) [][]diagnose.Answer {
	type reply struct {
		answer    diagnose.Answer
		candidate fix.Candidate
		isAsked   bool
	}
	trials := check.Ask(q, q.Real(), func(pods check.Pods) reply {
		if namespace != "" && pods.Namespace != namespace {
			return reply{candidate: fix.Bystander(pods)}
		}
		return reply{diagnose.AnswerFor(pods), fix.NewCandidate(q, pods), true}
	})
	fixes := fix.ForRunning(q, lists.Map(slices.Concat(trials...), func(r reply) fix.Candidate { return r.candidate }))
	return lists.Map(trials, func(replies []reply) []diagnose.Answer {
		asked := lists.Keep(replies, func(r reply) bool { return r.isAsked })
		return lists.Map(asked, func(r reply) diagnose.Answer { return r.answer.WithFix(fixes[r.answer.Workload.Key()]) })
	})
}

func clusterResult(r diagnose.ClusterReport, from Sources, s *settings) (Result, report.ClusterRun) {
	home := tree.Name(cmp.Or(cmp.Or(from.dumps()...), "cluster"))
	return Result{Findings: r.Findings, Gate: finding.Gate{Strict: s.Settings.Strict, JudgesPods: true}},
		report.ClusterRun{Run: report.Run{Report: r.Report, Home: home}, Trials: r.Trials, IsEach: r.IsEach, Shrinking: r.Shrinking}
}
