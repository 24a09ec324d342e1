package editreport

import (
	"fmt"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/problem"
)

// PatchProblems words the reasons why a patch is missing, or may not take effect.
func PatchProblems(unworded []patch.Problem) []problem.Problem {
	const policy = "have the API server place its pods with `set-placement policy`."
	var problems []problem.Problem
	for _, p := range unworded {
		var found []problem.Problem
		switch p.Reason {
		case patch.Nameless:
			found = problem.About(p.Subject, finding.LeftAlone, finding.Warning,
				"is left alone: it has no name that a patch could target.", "Give it one, or "+policy)
		case patch.Ambiguous:
			found = problem.About(p.Subject, finding.LeftAlone, finding.Warning,
				"is left alone: another object has its kind, namespace and name, and needs another patch.",
				"Make the patches for one build at a time, or "+policy)
		case patch.Hook:
			found = problem.About(p.Subject, finding.OutOfReach, finding.Warning, "is a Helm hook, which not every release of Flux passes to a post-renderer.",
				"From Flux 2.9, set `spec.postRenderStrategy` to `combined`; before it, "+policy)
		case patch.AlreadyPatched:
			found = problem.About(p.Subject, finding.LeftAlone, finding.Warning,
				"already has the placement that its patch gives, and that patch is left alone.",
				"If the input is the chart's own output, the patch will now fail: delete it. Else render the input with `helm template`.")
		case patch.Overridden:
			found = problem.WarnOrAccept(p.Subject, finding.LeftAlone, "may also be placed by a patch of your own, which is left alone.",
				"Say what that patch does in the settings and remove it, or add `left-alone` to `accept`.")
		}
		problems = append(problems, found...)
	}
	return problems
}

// Removals says which of its earlier patches a file loses.
func Removals(file string, targets []string) []problem.Problem {
	return lists.Map(targets, func(target string) problem.Problem {
		return problem.General(finding.Changed, finding.Info, nil,
			"The patch for "+target+" is removed from "+file+": the input has no such workload, or it needs no change.", "")
	})
}

// NotTried names the objects whose new patches a file was not built with, and says why.
func NotTried(file string, targets []string, reason error) problem.Problem {
	return problem.General(finding.Unchecked, finding.Info, nil,
		fmt.Sprintf("Not tried: the patches for %s, since %s cannot be built here: %v.", english.Enumerate(targets), file, reason),
		"For a chart, give --charts or --pull. If the source renames an object, as by namePrefix, add its former name to the target: `new|old`.")
}
