package diagnose

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// A ClusterReport is what there is to say of a cluster that runs.
type ClusterReport struct {
	Report
	Trials []Trial // one, unless a change is tried on each of several sets of nodes
	IsEach bool
}

// A Trial is a cluster as it is, or after one change.
type Trial struct {
	Name      string // the label's value that its nodes have, or "nodes"
	Workloads []RunningRow
	Findings  []Finding
}

// A RunningRow counts the pods of one of a cluster's workloads.
type RunningRow struct {
	Resource
	Replicas int `json:"replicas"`
	Running  int `json:"running"` // before any change
	Fit      int `json:"fit"`     // once the cluster has settled
}

// A runningWorkload is one of a cluster's, with what becomes of it.
type runningWorkload struct {
	rewrite.Subject
	result
	*simulation.Fate
}

func runningWorkloads(state *simulation.State, accepted []string) []runningWorkload {
	workloads := make([]runningWorkload, len(state.Results))
	for i := range workloads {
		w := state.Results[i].Workload
		source := rewrite.Source{APIVersion: w.APIVersion, Kind: w.Kind, Namespace: w.Namespace, Name: w.Name}
		workloads[i] = runningWorkload{rewrite.Subject{Source: source, Accept: accepted}, result{state.Outcome, &state.Results[i]}, &state.Fates[i]}
	}
	return workloads
}

func (w runningWorkload) judged() judgedWorkload {
	return judgedWorkload{Subject: w.Subject, results: []result{w.result}}
}

// problems holds nothing against a workload for pods that were missing before a change, or that are only yet to be made.
func (w runningWorkload) problems() []Problem {
	judged := w.judged()
	problems := slices.Concat(judged.refused(), judged.crowded())
	if w.Failure != nil {
		problems = slices.Concat(problems, judged.noNode(), judged.tooFewNodes())
	}
	return slices.Concat(problems, w.unexplained(), w.stuck(), w.stranded(), w.drainBlocked(), w.lost(), w.outage(), w.narrowed(), judged.tight(), judged.preempts())
}

func (w runningWorkload) row() RunningRow {
	count := w.amongOthers()
	return RunningRow{resourceOf(w.Source), count.Replicas, w.Running, count.Fit}
}

func trialOf(name string, workloads []runningWorkload, problems []Problem) Trial {
	return Trial{Name: name, Workloads: each(workloads, runningWorkload.row), Findings: FindingsOf(problems)}
}

// Audit reports on a plan's cluster as it is, or on one namespace of it.
func Audit(p *plan.Plan, namespace string) ClusterReport {
	c := p.Real
	workloads, problems := question{plan: p, ask: (*simulation.Running).Audit, allowsCommands: true}.answer(namespace)
	trial := trialOf(c.Name, workloads, problems)
	summary := fmt.Sprintf("Checked %s on %s", counted(len(workloads), "workload"), extent(c))
	if len(problems) == 0 && len(workloads) > 0 {
		summary += ": no pod is left Pending, and each would come back"
	}
	omissions := runningOmissions(c, uncheckedResults(workloads), cluster.KindNamespace, cluster.KindLimitRange, cluster.KindQuota)
	return ClusterReport{Report: reportOf(problems, omissions, summary), Trials: []Trial{trial}}
}

// WhatIf reports on what a change to some nodes would break.
func WhatIf(p *plan.Plan, change simulation.Change, nodes []string) ClusterReport {
	c := p.Real
	workloads, problems := question{plan: p, ask: func(r *simulation.Running) *simulation.State { return r.WhatIf(change, nodes) }}.answer("")
	trial := trialOf(c.Name, workloads, problems)
	summary := fmt.Sprintf("Tried the change on %d of %s, with %s", len(nodes), extent(c), counted(len(workloads), "workload"))
	if len(problems) == 0 {
		summary += ": nothing breaks"
	}
	return ClusterReport{Report: reportOf(problems, changeOmissions(c, change, uncheckedResults(workloads)), summary), Trials: []Trial{trial}}
}

// A NodeSet is the nodes that have one value of a label.
type NodeSet struct {
	Value string
	Nodes []string
}

// WhatIfEach reports on a change to each of the sets in turn. It tries no fixes.
func WhatIfEach(p *plan.Plan, change simulation.Change, label string, sets []NodeSet) ClusterReport {
	c := p.Real
	type answer struct {
		trial   Trial
		results []simulation.Result
	}
	running := simulation.NewRunning(c)
	answers := parallel.Map(sets, func(set NodeSet) answer {
		workloads := runningWorkloads(running.QuickWhatIf(change, set.Nodes), p.Accept)
		trial := trialOf(set.Value, workloads, slices.Concat(each(workloads, runningWorkload.problems)...))
		for i := range trial.Findings {
			trial.Findings[i].Cluster = trial.Name
			trial.Findings[i].Message = fmt.Sprintf("With %s=%s, %s", label, trial.Name, trial.Findings[i].Message)
		}
		return answer{trial, uncheckedResults(workloads)}
	})
	var (
		trials   []Trial
		findings []Finding
		all      []simulation.Result
	)
	harmless := 0
	for _, a := range answers {
		harmless += oneIf(!slices.ContainsFunc(a.trial.Findings, func(f Finding) bool { return f.Severity != Info }))
		trials = append(trials, a.trial)
		findings = append(findings, a.trial.Findings...)
		all = append(all, a.results...)
	}
	outcome := fmt.Sprintf("%d %s nothing", harmless, plural(harmless, "breaks", "break"))
	if harmless == 0 {
		outcome = "each breaks something"
	}
	summary := fmt.Sprintf("Tried the change on %s of %s in turn: %s", counted(len(sets), "value"), label, outcome)
	report := reportOf(nil, changeOmissions(c, change, all), summary)
	report.Findings = append(findings, report.Findings...)
	report.Entries = report.Findings
	return ClusterReport{Report: report, Trials: trials, IsEach: true}
}

// uncheckedResults keeps only what was not judged of each workload, so that its fork of the cluster can be freed.
func uncheckedResults(workloads []runningWorkload) []simulation.Result {
	return each(workloads, func(w runningWorkload) simulation.Result {
		return simulation.Result{Workload: w.Workload, Unchecked: w.Unchecked}
	})
}

func changeOmissions(c *cluster.Cluster, change simulation.Change, workloads []simulation.Result) []Omission {
	omissions := runningOmissions(c, workloads, cluster.KindQuota)
	if change.Drain && !c.Given.Has(cluster.KindBudget) {
		names := unique(each(workloads, func(w simulation.Result) string { return w.Workload.ID }))
		omissions = append(omissions, Omission{What: "disruption budgets", Why: "none given", remedy: giveSnapshot}.ofWorkloads(names, len(names)))
	}
	return omissions
}

// runningOmissions returns what was not judged. A workload may be in the list more than once.
func runningOmissions(c *cluster.Cluster, workloads []simulation.Result, kinds ...cluster.Kind) []Omission {
	var results []simulation.Result
	indexes := map[*cluster.Workload]int{}
	for _, w := range workloads {
		if i, seen := indexes[w.Workload]; seen {
			results[i].Unchecked = unique(slices.Concat(results[i].Unchecked, w.Unchecked))
			continue
		}
		indexes[w.Workload] = len(results)
		results = append(results, w)
	}
	names := each(results, func(r simulation.Result) string { return r.Workload.ID })
	return slices.Concat(omissionsOf(results), omissionsOfKinds(c, names, kinds...))
}

func reportOf(problems []Problem, omissions []Omission, summary string) Report {
	omissions = slices.DeleteFunc(omissions, func(o Omission) bool { return o.Count == 0 })
	problems = append(problems, unchecked(omissions)...)
	summary += "." + notChecked(each(omissions, func(o Omission) string { return o.phrase }))
	return Report{Findings: FindingsOf(problems), Entries: FindingsOf(Merge(problems)), Unchecked: omissions, Summary: summary}
}
