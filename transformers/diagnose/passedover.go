package diagnose

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// passedOver warns of the files that a run was asked to change, and did not. check only counts them.
func passedOver(r *review) []problem.Problem {
	if r.Bundle.OnlyChecked {
		return nil
	}
	var problems []problem.Problem
	warn := func(file, cause, remedy string) {
		problem := problem.General(finding.LeftAlone, finding.Warning, r.Plan.Accept, cause, remedy)
		problem.File = file
		problems = append(problems, problem)
	}
	const render = "Place what the chart renders: `helm template CHART | set-placement`."
	switch templates := r.files(bundle.Templates); len(templates) {
	case 0:
	case 1:
		warn(templates[0], "The Helm template "+templates[0]+" was passed over.", render)
	default:
		warn(templates[0], fmt.Sprintf("%d Helm templates, such as %s, were passed over.", len(templates), templates[0]), render)
	}
	for _, f := range r.Bundle.PassedOver {
		hasOwnFinding := func(g *rewrite.Gap) bool { return g.Input == f.Name }
		if f.SetsPlacement && !slices.ContainsFunc(r.Bundle.Gaps, hasOwnFinding) {
			warn(f.Name, "The patch "+f.Name+" is left alone: it sets placement, which replaces what is written into its base.",
				"Run set-placement on what kustomize builds, or add `left-alone` to `accept`.")
			problem.OrAccept(problems[len(problems)-1:]...)
		}
	}
	return problems
}

// NotPrinted returns the problems of the documents of a directory that are no manifests. It names nothing that is in them.
// unused are the files with a workload that their folder's kustomization leaves out.
func NotPrinted(accepted []string, documents []Unprinted, unused []string) []problem.Problem {
	problems := lists.Map(unused, func(file string) problem.Problem {
		return problem.General(finding.LeftAlone, finding.Warning, accepted,
			"The workloads in "+file+" are not printed: their folder's kustomization does not use them.",
			"Add the file to its `resources`, or --exclude it.").At(file, 1)
	})
	var places []string
	for _, d := range documents {
		place := fmt.Sprintf("%s:%d", d.File, d.Line)
		if d.Role != workload.Malformed {
			places = append(places, place)
			continue
		}
		problems = append(problems, problem.General(finding.LeftAlone, finding.Warning, accepted,
			"The object at "+place+" is not printed: it lacks a name, or an apiVersion and a kind that a cluster could serve.",
			"Correct it, or name its file itself.").At(d.File, d.Line))
	}
	if len(places) > 0 {
		cause := fmt.Sprintf("Not printed: %s that no cluster takes, at %s.", english.Counted(len(places), "document"), english.Enumerate(places))
		problems = append(problems, problem.General(finding.Unchecked, finding.Info, nil, cause, "A file that you name itself is printed whole."))
	}
	return problems
}

// MarksLeft names the files in which a rewrite with the profile original leaves what `values` wrote.
func MarksLeft(p *plan.Plan, files []string) []problem.Problem {
	return lists.Map(files, func(file string) problem.Problem {
		return problem.General(finding.LeftAlone, finding.Warning, p.Accept, "The values that set-placement wrote into "+file+" are left alone.",
			"To take them back, run `set-placement values --profile original`.").At(file, 1)
	})
}

// An Unprinted is a document, or an item of a list, that was left out of the output.
type Unprinted struct {
	File string
	Line int
	Role workload.Role
}
