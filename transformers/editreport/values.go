package editreport

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/values"
)

// A ValuesReport is what there is to say of a run of values.
type ValuesReport struct {
	diagnose.Report
	Untried []finding.Finding // info that is shown without --verbose too
	// IsIncomplete says that something was not reached or not wholly placed, and that the user has not accepted this.
	IsIncomplete bool
}

func newValuesReport(r diagnose.Report, summary string, untried []problem.Problem) ValuesReport {
	isShort := func(f finding.Finding) bool {
		return f.Severity != finding.Info && slices.Contains([]finding.Code{finding.LeftAlone, finding.OutOfReach, finding.NoNode}, f.Code)
	}
	r.Summary = summary
	return ValuesReport{Report: r, Untried: problem.FindingsOf(untried), IsIncomplete: slices.ContainsFunc(r.Findings, isShort)}
}

// A ChartOutcome is the values that were found for a chart.
type ChartOutcome struct {
	Answer          *values.Answer
	IsPending       bool // the files do not have the values yet
	SchemaIsSkipped bool
}

// A HandEdit is a file in which values that set-placement wrote were edited or deleted.
type HandEdit struct {
	File  string
	Count int
}

// ReviewValues words the result for what a chart renders with the values that were found for it.
func ReviewValues(results []*check.Result, o ChartOutcome, edits []HandEdit) ValuesReport {
	p := results[0].Plan
	problems := slices.Concat(o.problems(p.Accept), editedByHand(p, edits))
	if o.SchemaIsSkipped {
		problems = append(problems, problem.General(finding.Unchecked, finding.Info, nil, "Not checked: the chart's schema, which refers to another.",
			"Give --pull to have helm fetch that."))
	}
	return newValuesReport(diagnose.Review(results, problems...), "", o.untried())
}

func shortOfRewrite(s values.Shortfall) []problem.Problem {
	state := map[values.Reach]string{
		values.WithoutPreference: "gets the right nodes, but no preference among them",
		values.OnlyTolerations:   "is left alone, but for its tolerations",
		values.Unplaced:          "is left alone",
	}[s.Reach]
	why := "no value was found that sets its " + s.Field
	remedy := "For the rest, use `set-placement patches` on what the chart renders, or `set-placement policy`."
	switch {
	case s.IsSecret:
		why = fmt.Sprintf("the value `%s` would have to repeat placement from a pipe, which is never printed", s.Key)
		remedy = "Move that placement into a regular file of values."
	case s.IsSetEarlier:
		why = fmt.Sprintf("an earlier values file sets `%s`, and in Helm a later one cannot remove one of its labels", s.Key)
		remedy = "Run this on that file first."
	case s.SharedWith != "":
		why = fmt.Sprintf("it shares the value `%s` with %s, which is to run elsewhere", s.Key, s.SharedWith)
	case s.Key != "":
		why = fmt.Sprintf("the value `%s` cannot give it the %s that it needs", s.Key, s.Field)
	}
	return problem.About(s.Subject, finding.LeftAlone, finding.Warning, state+": "+why+".", remedy)
}

// problems tells of the risks of new values only once, when they are written.
func (o ChartOutcome) problems(accepted []string) []problem.Problem {
	var problems []problem.Problem
	for _, s := range o.Answer.Shortfalls {
		problems = append(problems, shortOfRewrite(s)...)
	}
	if o.IsPending {
		problems = append(problems, risks(o.Answer.Risks, accepted)...)
	}
	return append(problems, o.untried()...)
}

func (o ChartOutcome) untried() []problem.Problem {
	if o.Answer.UpgradeError == nil {
		return nil
	}
	cause := fmt.Sprintf("Not checked: the workloads that only an upgrade renders, since the chart does not render as an upgrade here (%v).",
		o.Answer.UpgradeError)
	return []problem.Problem{problem.General(finding.Unchecked, finding.Info, nil, cause, "")}
}

func risks(r values.Risks, accepted []string) []problem.Problem {
	var problems []problem.Problem
	warn := func(names []string, start, end, remedy string) {
		if len(names) > 0 {
			problems = append(problems, problem.General(finding.LeftAlone, finding.Warning, accepted, start+english.Enumerate(names)+end, remedy))
		}
	}
	warn(r.SideEffects, "The values change more than placement in ", ".",
		"A chart may pass placement on to pods that are made at run time: compare the two renders.")
	warn(r.Nulls, "The values delete a default with null: ", ".",
		"Flux and Argo CD may drop a null, so give them these values as text: in `valuesFrom`, or in `helm.values`.")
	warn(r.WrittenBack, "The values now spell out ", ", which the chart had made by itself.", "They may hold the release's name: run again if that changes.")
	warn(r.Repeated, "The values now repeat all of the chart's ", ", to set a key in an item.",
		"The copy hides the chart's later changes: run again at each upgrade.")
	for _, hidden := range r.Hidden {
		if hidden.Values == nil {
			warn(hidden.Keys, "The values now set ", ", which may hide a list in "+hidden.Name+": this run cannot see that.",
				"If it has such a list, copy its items into the values.")
		} else {
			warn(hidden.Keys, "The values now set ", ", which hides the list in "+hidden.Name+". Its items were copied.", "Run again when that list changes.")
		}
	}
	return problems
}

func editedByHand(p *plan.Plan, edits []HandEdit) []problem.Problem {
	return lists.Map(edits, func(e HandEdit) problem.Problem {
		cause := fmt.Sprintf("%s: %s that set-placement wrote %s edited or deleted since. The edit counts as the author's, and stays.",
			e.File, english.Counted(e.Count, "value"), english.Plural(e.Count, "was", "were"))
		return problem.General(finding.LeftAlone, finding.Warning, p.Accept, cause,
			"If it still names a pool that you no longer use, remove that by hand.").At(e.File, 1)
	})
}
