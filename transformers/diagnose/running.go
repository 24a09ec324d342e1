package diagnose

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/cluster"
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
	return slices.Concat(problems, w.unqueued(), w.unexplained(), w.stuck(), w.stranded(), w.wouldPreempt(), w.drainBlocked(), w.lost(), w.outage(), w.narrowed(), judged.tight(), judged.preempts())
}

func (w runningWorkload) row() RunningRow {
	count := w.amongOthers()
	return RunningRow{resourceOf(w.Source), count.Replicas, w.Running, count.Fit}
}

// Audit reports on a plan's cluster as it is, or on one namespace of it.
func Audit(p *plan.Plan, namespace string) ClusterReport {
	c := p.Real
	replies := question{plan: p, trials: []trialFunc{(*simulation.Running).Audit}, namespace: namespace, allowsCommands: true}.answer()[0]
	problems := problemsIn(replies)
	summary := fmt.Sprintf("Checked %s on %s", counted(len(replies), "workload"), extent(c))
	if len(problems) == 0 && len(replies) > 0 {
		summary += ": no pod is left Pending, and each would come back"
	}
	omissions := runningOmissions(c, replies, cluster.KindNamespace, cluster.KindLimitRange, cluster.KindQuota)
	return ClusterReport{Report: reportOf(problems, omissions, summary), Trials: []Trial{trialOf(c.Name, replies)}}
}

// WhatIf reports on what a change to some nodes would break.
func WhatIf(p *plan.Plan, change simulation.Change, nodes []string) ClusterReport {
	c := p.Real
	trial := func(r *simulation.Running) *simulation.State { return r.WhatIf(change, nodes) }
	replies := question{plan: p, trials: []trialFunc{trial}}.answer()[0]
	problems := problemsIn(replies)
	summary := fmt.Sprintf("Tried the change on %d of %s, with %s", len(nodes), extent(c), counted(len(replies), "workload"))
	if len(problems) == 0 {
		summary += ": nothing breaks"
	}
	return ClusterReport{Report: reportOf(problems, changeOmissions(c, change, replies), summary), Trials: []Trial{trialOf(c.Name, replies)}}
}

// A NodeSet is the nodes that have one value of a label.
type NodeSet struct {
	Value string
	Nodes []string
}

// WhatIfEach reports on a change to each of the sets in turn.
func WhatIfEach(p *plan.Plan, change simulation.Change, label string, sets []NodeSet) ClusterReport {
	answers := question{plan: p, trials: each(sets, func(set NodeSet) trialFunc {
		return func(r *simulation.Running) *simulation.State { return r.QuickWhatIf(change, set.Nodes) }
	})}.answer()
	var (
		trials   []Trial
		findings []Finding
	)
	harmless := 0
	for i, replies := range answers {
		trial := trialOf(sets[i].Value, replies)
		for j := range trial.Findings {
			trial.Findings[j].Cluster = trial.Name
			trial.Findings[j].Message = fmt.Sprintf("With %s=%s, %s", label, trial.Name, trial.Findings[j].Message)
		}
		harmless += oneIf(!slices.ContainsFunc(trial.Findings, func(f Finding) bool { return f.Severity != Info }))
		trials = append(trials, trial)
		findings = append(findings, trial.Findings...)
	}
	outcome := fmt.Sprintf("%d %s nothing", harmless, plural(harmless, "breaks", "break"))
	if harmless == 0 {
		outcome = "each breaks something"
	}
	summary := fmt.Sprintf("Tried the change on %s of %s in turn: %s", counted(len(sets), "value"), label, outcome)
	report := reportOf(nil, changeOmissions(p.Real, change, slices.Concat(answers...)), summary)
	report.Findings = append(findings, report.Findings...)
	report.Entries = report.Findings
	return ClusterReport{Report: report, Trials: trials, IsEach: true}
}

func problemsIn(replies []*reply) []Problem {
	return slices.Concat(each(replies, func(r *reply) []Problem { return r.problems })...)
}

func trialOf(name string, replies []*reply) Trial {
	return Trial{Name: name, Workloads: each(replies, func(r *reply) RunningRow { return r.row }), Findings: FindingsOf(problemsIn(replies))}
}

func changeOmissions(c *cluster.Cluster, change simulation.Change, replies []*reply) []Omission {
	omissions := runningOmissions(c, replies, cluster.KindQuota)
	if change.Drain && !c.Given.Has(cluster.KindBudget) {
		names := unique(each(replies, func(r *reply) string { return r.workload.ID }))
		omissions = append(omissions, Omission{What: "disruption budgets", Why: "none given", remedy: giveSnapshot}.ofWorkloads(names, len(names)))
	}
	return omissions
}

// runningOmissions returns what was not judged. A workload may have several replies.
func runningOmissions(c *cluster.Cluster, replies []*reply, kinds ...cluster.Kind) []Omission {
	var results []simulation.Result
	indexes := map[*cluster.Workload]int{}
	for _, r := range replies {
		if _, seen := indexes[r.workload]; !seen {
			indexes[r.workload] = len(results)
			results = append(results, simulation.Result{Workload: r.workload})
		}
		if result := &results[indexes[r.workload]]; len(r.unchecked) > 0 {
			result.Unchecked = unique(append(result.Unchecked, r.unchecked...))
		}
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
