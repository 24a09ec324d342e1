package diagnose

import (
	"fmt"

	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/values"
)

// ReviewValues judges what a chart renders with the values that were found for it.
func ReviewValues(p *plan.Plan, answer *values.Answer, schemaIsSkipped bool) Report {
	problems := problemsOfAnswer(p, answer)
	if schemaIsSkipped {
		problems = append(problems, General(Unchecked, Info, nil, "Not checked: the chart's schema, which refers to another.", "Give --pull to have helm fetch that."))
	}
	return Review(p, bundle.New(bundle.Input{Results: answer.Results}), problems...)
}

func shortOfRewrite(s values.Shortfall) []Problem {
	state := map[values.Reach]string{
		values.WithoutPreference: "gets the right nodes, but no preference among them",
		values.OnlyTolerations:   "is left alone, but for its tolerations",
		values.Unplaced:          "is left alone",
	}[s.Reach]
	why := "no value was found that sets its " + s.Field
	remedy := "For the rest, use `set-placement patches` on what the chart renders, or `set-placement policy`."
	switch {
	case s.IsSetEarlier:
		why = fmt.Sprintf("an earlier values file sets `%s`, and in Helm a later one cannot remove one of its labels", s.Key)
		remedy = "Run this on that file first."
	case s.SharedWith != "":
		why = fmt.Sprintf("it shares the value `%s` with %s, which is to run elsewhere", s.Key, s.SharedWith)
	case s.Key != "":
		why = fmt.Sprintf("the value `%s` cannot give it the %s that it needs", s.Key, s.Field)
	}
	return about(s.Subject, LeftAlone, Warning, state+": "+why+".", remedy)
}

func problemsOfAnswer(p *plan.Plan, answer *values.Answer) []Problem {
	var problems []Problem
	for _, s := range answer.Shortfalls {
		problems = append(problems, shortOfRewrite(s)...)
	}
	warn := func(names []string, cause, remedy string) {
		if len(names) > 0 {
			problems = append(problems, General(LeftAlone, Warning, p.Accept, fmt.Sprintf(cause, enumerate(names)), remedy))
		}
	}
	warn(answer.SideEffects, "The values change more than placement in %s.", "A chart may pass placement on to pods that are made at run time: compare the two renders.")
	warn(answer.Nulls, "The values delete a default with null: %s.", "Flux and Argo CD may drop a null, so give them these values as text: in `valuesFrom`, or in `helm.values`.")
	warn(answer.WrittenBack, "The values now spell out %s, which the chart had made by itself.", "They may hold the release's name: run again if that changes.")
	warn(answer.Repeated, "The values now repeat all of the chart's %s, to set a key in an item.", "The copy hides the chart's later changes: compare the two at each upgrade.")
	return problems
}
