package diagnose

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/explain"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
)

// A ClusterReport is what there is to say of a cluster that runs.
type ClusterReport struct {
	Report
	Trials    []Trial // one, unless a change is tried on each of several sets of nodes
	IsEach    bool
	Shrinking *Shrinking // nil unless that was the question
}

// A Trial is a cluster as it is, or after one change.
type Trial struct {
	Name      string // the label's value that its nodes have, or "nodes"
	Workloads []RunningRow
	Findings  []finding.Finding
}

// A RunningRow counts the pods of one of a cluster's workloads.
type RunningRow struct {
	finding.Resource
	Replicas int `json:"replicas"`
	Running  int `json:"running"` // before any change
	Fit      int `json:"fit"`     // once the cluster has settled

	Provides []string `json:"provides,omitempty"`
}

// An Answer is what one trial says of one running workload. It keeps nothing of the trial's snapshot.
type Answer struct {
	Workload   *cluster.Workload
	row        RunningRow
	problems   []problem.Problem
	unchecked  []simulation.Unchecked
	upgrade    *simulation.Upgrade
	wasPending bool // some pods have no node before a change, and after it
	isSettling bool // some pods may yet start or stop by themselves
}

// AnswerFor words the faults of a running workload.
func AnswerFor(pods check.Pods) Answer {
	on := pods.On[0]
	row := RunningRow{Resource: pods.Resource(), Replicas: on.AmongOthers().Replicas, Running: on.Running, Fit: on.AmongOthers().Fit}
	row.Fit = max(row.Fit-len(on.Observed.Unscheduled)-on.Observed.Missing, min(row.Fit, on.Running)) // the cluster is right
	return Answer{Workload: on.Workload, row: row, problems: problemsOfPods(pods), unchecked: on.Unchecked, upgrade: on.Upgrade,
		wasPending: on.WasPending, isSettling: len(on.Observed.Settling) > 0}
}

// WithFix returns the answer with a fix, which may be nil, for the problems that stop pods.
func (a Answer) WithFix(fix *finding.Fix) Answer {
	a.problems = problem.WithFix(slices.Clone(a.problems), fix)
	return a
}

// Audit reports on a cluster as it is.
func Audit(q check.Question, answers []Answer) ClusterReport {
	c, problems := q.Real(), problemsIn(answers)
	summary := fmt.Sprintf("Checked %s on %s", english.Counted(len(answers), "workload"), explain.Extent(c))
	if c.LacksNodes() {
		summary = "Read the status of " + english.Counted(len(answers), "workload")
	}
	settling := uncheckedOfSettling(answers)
	if len(problems)+settling.Count == 0 && len(answers) > 0 {
		summary += ": no pod is left Pending"
		if !c.IsPartial {
			summary += ", and each would come back"
		}
	}
	unchecked := uncheckedOfRunning(c, answers, cluster.KindNamespace, cluster.KindLimitRange, cluster.KindQuota)
	unchecked = append(unchecked, settling, uncheckedPeaks(q.Destination, workloadsOf(answers)))
	return ClusterReport{Report: runningReport(problems, unchecked, summary), Trials: []Trial{trialOf(c, c.Name, answers)}}
}

func uncheckedOfSettling(answers []Answer) Unchecked {
	names := lists.Map(lists.Keep(answers, func(a Answer) bool { return a.isSettling }), func(a Answer) string { return a.Workload.ID })
	u := Unchecked{What: "pods", Why: "still starting or stopping", remedy: "Look again in five minutes."}
	return u.ofWorkloads(names, len(names)+1) // so that the closing line names the workloads, even if they are all
}

// uncheckedOfPending names the workloads whose pods are Pending before a change and after it, which is no news.
func uncheckedOfPending(answers []Answer) Unchecked {
	pending := lists.Keep(answers, func(a Answer) bool { return a.wasPending && len(a.problems) == 0 })
	names := lists.Map(workloadsOf(pending), func(w *cluster.Workload) string { return w.ID })
	return Unchecked{What: "pods", Why: "Pending already", remedy: "`audit` says why."}.ofWorkloads(names, len(names)+1)
}

// WhatIf reports on what a change to some nodes would break.
func WhatIf(q check.Question, answers []Answer) ClusterReport {
	c, problems := q.Real(), slices.Concat(controlPlaneOutage(q, 0), problemsIn(answers))
	summary := describeChange(q, answers) + ", with " + english.Counted(len(answers), "workload")
	if len(problems) == 0 {
		summary += ": nothing breaks"
	}
	if mended := lists.Keep(answers, Answer.gainsPods); len(mended) > 0 && q.Change.Add > 0 {
		names := lists.Map(mended, func(a Answer) string { return fmt.Sprintf("%s (%d of %d)", a.Workload.ID, a.row.Fit, a.row.Replicas) })
		summary += ". More pods run of " + english.Enumerate(english.FirstFew(names, 5))
	}
	return ClusterReport{Report: runningReport(problems, uncheckedOfChange(q, answers), summary), Trials: []Trial{trialOf(c, c.Name, answers)}}
}

func (a Answer) gainsPods() bool {
	return a.row.Fit > a.row.Running && !a.Workload.Daemon
}

// describeChange starts the closing line.
func describeChange(q check.Question, answers []Answer) string {
	nodes := fmt.Sprintf("%d of %s", len(q.NodeSets[0]), explain.Extent(q.Real()))
	switch {
	case q.Change.Action == check.Replace && len(answers) > 0 && answers[0].upgrade.StoppedAt != "":
		u := answers[0].upgrade
		return fmt.Sprintf("Replaced %d of %s, and stopped at the drain of %s", u.Done, english.Counted(u.Total, "node"), u.StoppedAt)
	case q.Change.Action == check.Replace:
		return fmt.Sprintf("Replaced %d of %s in turn", len(q.NodeSets[0]), english.Counted(q.Real().NodeCount(), "node"))
	case q.Change.Add > 0 && q.Change.Action == check.Drain:
		return "Added " + english.Counted(q.Change.Add, "node") + " and drained " + nodes
	case q.Change.Add > 0:
		return "Added " + english.Counted(q.Change.Add, "node") + " to " + explain.Extent(q.Real())
	}
	return "Tried the change on " + nodes
}

// WhatIfEach reports on a change to the nodes of each value of a label in turn.
func WhatIfEach(q check.Question, label string, values []string, answers [][]Answer) ClusterReport {
	var (
		trials   []Trial
		findings []finding.Finding
	)
	for i, value := range values {
		trial := trialOf(q.Real(), value, answers[i])
		trial.Findings = slices.Concat(problem.FindingsOf(controlPlaneOutage(q, i)), trial.Findings)
		for j := range trial.Findings {
			trial.Findings[j].Cluster = value
			trial.Findings[j].Message = fmt.Sprintf("With %s=%s, %s", label, value, trial.Findings[j].Message)
		}
		trials = append(trials, trial)
		findings = append(findings, trial.Findings...)
	}
	harmless := lists.Count(trials, func(t Trial) bool { return !finding.Gate{Strict: true}.StopsAny(t.Findings) })
	outcome := fmt.Sprintf("%d %s nothing", harmless, english.Plural(harmless, "breaks", "break"))
	if harmless == 0 {
		outcome = "each breaks something"
	}
	summary := fmt.Sprintf("Tried the change on %s of %s in turn: %s", english.Counted(len(values), "value"), label, outcome)
	report := runningReport(nil, uncheckedOfChange(q, slices.Concat(answers...)), summary)
	report.Findings = append(findings, report.Findings...)
	report.Entries = report.Findings
	return ClusterReport{Report: report, Trials: trials, IsEach: true}
}

func controlPlaneOutage(q check.Question, trial int) []problem.Problem {
	if !q.LosesControlPlane(q.NodeSets[trial]) {
		return nil
	}
	return []problem.Problem{problem.General(finding.Outage, finding.Warning, q.Plan.Accept,
		"The cluster loses every node of its control plane, so no pod is made again or scheduled until a node is back.",
		"Spread the control plane over more nodes or zones.")}
}

func workloadsOf(answers []Answer) []*cluster.Workload {
	return lists.Unique(lists.Map(answers, func(a Answer) *cluster.Workload { return a.Workload }))
}

func problemsIn(answers []Answer) []problem.Problem {
	return slices.Concat(lists.Map(answers, func(a Answer) []problem.Problem { return a.problems })...)
}

func trialOf(c *cluster.Cluster, name string, answers []Answer) Trial {
	webhooks := cluster.WebhookServicesOf(c.Objects)
	rowOf := func(a Answer) RunningRow {
		a.row.Provides = a.Workload.Provides(webhooks)
		return a.row
	}
	return Trial{Name: name, Workloads: lists.Map(answers, rowOf), Findings: problem.FindingsOf(problemsIn(answers))}
}

func uncheckedOfChange(q check.Question, answers []Answer) []Unchecked {
	all := uncheckedOfRunning(q.Real(), answers, cluster.KindQuota)
	workloads := workloadsOf(answers)
	names := lists.Map(workloads, func(w *cluster.Workload) string { return w.ID })
	all = append(all, uncheckedPeaks(q.Destination, workloads), uncheckedOfPending(answers))
	if q.ChangesPlatform() {
		images := Unchecked{What: "images", Why: "the architecture or system changes", remedy: "See that each image is built for the new nodes."}
		all = append(all, images.ofWorkloads(names, len(names)))
	}
	if drains := q.Change.Action == check.Drain || q.Change.Action == check.Replace; drains && !q.Real().Given.Has(cluster.KindBudget) {
		all = append(all, Unchecked{What: "disruption budgets", Why: "none given", remedy: giveSnapshot}.ofWorkloads(names, len(names)))
	}
	return all
}

// uncheckedOfRunning returns what was not judged. A workload may have an answer in each of several trials.
func uncheckedOfRunning(c *cluster.Cluster, answers []Answer, kinds ...cluster.Kind) []Unchecked {
	var results []simulation.Result
	indexes := map[*cluster.Workload]int{}
	for _, a := range answers {
		if _, seen := indexes[a.Workload]; !seen {
			indexes[a.Workload] = len(results)
			results = append(results, simulation.Result{Workload: a.Workload})
		}
		if result := &results[indexes[a.Workload]]; len(a.unchecked) > 0 {
			result.Unchecked = lists.Unique(append(result.Unchecked, a.unchecked...))
		}
	}
	names := lists.Map(results, func(r simulation.Result) string { return r.Workload.ID })
	return slices.Concat(uncheckedOfResults(results), uncheckedOfKinds(c, names, kinds...))
}

func runningReport(problems []problem.Problem, unchecked []Unchecked, summary string) Report {
	unchecked = lists.Keep(unchecked, Unchecked.countsAny)
	report := ReportOf(append(problems, remediesFor(unchecked)...))
	report.Unchecked = unchecked
	report.Summary = summary + "." + notChecked(lists.Map(unchecked, func(u Unchecked) string { return u.phrase }))
	return report
}
