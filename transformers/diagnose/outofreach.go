package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

func outOfReach(r *review) []problem.Problem {
	var problems []problem.Problem
	for _, g := range r.Bundle.Gaps {
		if cause, remedy := unreached(g); cause != "" && !g.Skipped {
			found := problem.About(g.Subject, finding.OutOfReach, finding.Warning, cause, remedy)
			if g.Why == rewrite.Unknown && !slices.ContainsFunc(g.Strays, func(s workload.Stray) bool { return s.Reachable }) {
				found = problem.OrAccept(found...)
			}
			problems = append(problems, found...)
		}
	}
	subject := func(g *rewrite.Gap) rewrite.Subject { return g.Subject }
	return slices.Concat(problems,
		problem.Jointly(finding.OutOfReach, r.gaps(rewrite.Operated), subject, operated),
		problem.Jointly(finding.OutOfReach, r.gaps(rewrite.Rendered), subject, r.rendered))
}

// gaps returns the gaps of a kind that the user has not skipped.
func (r *review) gaps(kind rewrite.GapKind) []*rewrite.Gap {
	return slices.DeleteFunc(slices.Clone(r.Bundle.Gaps), func(g *rewrite.Gap) bool { return g.Why != kind || g.Skipped })
}

func unreached(g *rewrite.Gap) (cause, remedy string) {
	switch g.Why {
	case rewrite.Unknown:
		return strays(g)
	case rewrite.Embedded:
		return "holds " + holdings(g) + ", not placed or checked.", "Set `embedded` to place such manifests, and only them."
	case rewrite.NotEmbedded:
		return "is not placed or checked, because `embedded` limits the run to embedded manifests.", "Place it in another run, without `embedded`."
	case rewrite.Unparsed:
		return "seems to hold a pod spec in " + g.Path +
			", which cannot be read and edited as YAML.", "If it is a template, run set-placement on what it renders."
	default:
		return "", ""
	}
}

func strays(g *rewrite.Gap) (cause, remedy string) {
	var places, rows []string
	byHand := false
	for _, stray := range g.Strays {
		what := "placement"
		if stray.PodSpec {
			what = "a pod spec"
		} else if stray.HasRole {
			what = "a role rule"
		}
		if len(stray.Path) > 0 {
			what += " at " + stray.Path.String()
		}
		places, byHand = append(places, what), byHand || !stray.Reachable
		if stray.Reachable {
			rows = append(rows, fmt.Sprintf("`{group: %q, kind: %q, path: %q}`", g.Group, g.Kind, strings.Join(stray.Path.Keys(), ".")))
		}
	}
	remedy = "Describe its fields in a row of `podSpecs`, which `set-placement kinds` drafts from a CRD, or edit it by hand and add `out-of-reach` to `accept`."
	if len(rows) > 0 {
		remedy = "If the kind takes nodeSelector, affinity and tolerations there, add " + english.Enumerate(lists.Unique(rows)) +
			" to `podSpecs`, with `daemon: true` where a pod runs on every node."
		if byHand {
			remedy += " Edit the rest by hand."
		}
	}
	return "has " + english.Enumerate(places) + ", not placed or checked.", remedy
}

// holdings names nothing that is in a Secret.
func holdings(g *rewrite.Gap) string {
	return strings.Join(lists.Map(g.Holdings, func(h rewrite.Holding) string {
		what := cmp.Or(english.Enumerate(lists.Map(h.Workloads, rewrite.Source.String)), "a pod spec")
		if g.Kind == "Secret" && len(h.Workloads) > 0 {
			what = english.Counted(len(h.Workloads), "workload")
		}
		return what + " in " + h.Path
	}), "; ")
}

func operated(gaps []*rewrite.Gap) (cause, remedy string) {
	names := lists.Map(gaps, func(g *rewrite.Gap) string { return g.String() })
	return english.Enumerate(names) + english.Plural(len(gaps), " makes", " make") + " pods through an operator, not placed or checked.",
		"Set `operators: true` to place them; `set-placement kinds` lists what that reaches."
}

func (r *review) rendered(gaps []*rewrite.Gap) (cause, remedy string) {
	const mostNames = 10
	names := lists.Map(byKind(gaps), func(k kindCount) string { return english.Counted(k.count, k.kind) })
	if r.namesReleases {
		names = english.FirstFew(lists.Map(gaps, func(g *rewrite.Gap) string { return g.String() }), mostNames)
	}
	return english.Enumerate(names) + english.Plural(len(gaps), " is", " are") + " rendered in the cluster, and not placed or checked.",
		"To have a chart rendered, give `check` or `values` its repository's directory, with --charts DIR or --pull; --verbose then says what each lacks. " +
			"Or use `set-placement patches` on what it renders, or `set-placement policy`."
}

type kindCount struct {
	kind  string
	count int
}

func byKind(gaps []*rewrite.Gap) []kindCount {
	var counts []kindCount
	for _, g := range gaps {
		i := slices.IndexFunc(counts, func(k kindCount) bool { return k.kind == g.Kind })
		if i < 0 {
			i, counts = len(counts), append(counts, kindCount{kind: g.Kind})
		}
		counts[i].count++
	}
	return counts
}
