package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/rewrite"
)

// An Omission is something that a run did not judge.
type Omission struct {
	What      string   `json:"what"`
	Count     int      `json:"count"`
	Why       string   `json:"why"`
	Workloads []string `json:"workloads,omitempty"` // if those are what it counts

	remedy string // empty if another finding has it
	phrase string // for the closing line
}

// unchecked is silent on what the samples lack: that is the same in every run.
func unchecked(omissions []Omission) []Problem {
	var problems []Problem
	for _, o := range omissions {
		if o.remedy != "" {
			problems = append(problems, General(Unchecked, Info, nil, "Not checked: "+o.phrase+".", o.remedy))
		}
	}
	return problems
}

// omissions returns all that the run did not judge.
func (r *review) omissions() []Omission {
	all := slices.Concat(r.ofCluster(), r.ofObjects(), r.ofFiles())
	return slices.DeleteFunc(all, func(o Omission) bool { return o.Count == 0 })
}

// summary says what the run covered, in one line.
func (r *review) summary() string {
	where := counted(len(r.Plan.Samples), "sample cluster")
	if r.isReal() {
		where = extent(r.settled[0].Cluster)
	}
	what := counted(len(r.Bundle.Workloads), "workload")
	if r.bundles > 1 {
		what += " of " + counted(r.bundles, "bundle")
	}
	line := fmt.Sprintf("Checked %s on %s.", what, where)
	phrases := each(slices.DeleteFunc(r.omissions(), func(o Omission) bool { return o.What == files }), func(o Omission) string { return o.phrase })
	if passed := r.Bundle.PassedOver; len(passed) > 0 {
		reasons := unique(each(passed, func(f bundle.PassedFile) string { return string(f.Reason) }))
		phrases = append(phrases, fmt.Sprintf("%s (%s)", counted(len(passed), "file"), strings.Join(reasons, ", ")))
	}
	return line + notChecked(phrases)
}

// notChecked returns the end of a summary.
func notChecked(phrases []string) string {
	if len(phrases) == 0 {
		return ""
	}
	return " Not checked: " + strings.Join(phrases, ", ") + "."
}

func (r *review) ofObjects() []Omission {
	var omissions []Omission
	for _, k := range byKind(slices.DeleteFunc(slices.Clone(r.Bundle.Gaps), func(g *rewrite.Gap) bool { return g.Why != rewrite.Rendered })) {
		omissions = append(omissions, Omission{What: k.kind, Count: k.count, Why: "rendered in the cluster", phrase: counted(k.count, k.kind)})
	}
	built := len(r.gaps(rewrite.Built))
	omissions = append(omissions, Omission{
		What: "kustomizations", Count: built, Why: "what they fetch, or change inline",
		remedy: "Check what they give: `kustomize build DIR | set-placement check`.",
		phrase: counted(built, "kustomization") + " (inline changes or remote manifests)",
	})
	reasons := map[rewrite.GapKind]string{
		rewrite.Skipped: "skipped", rewrite.Placeholder: "placeholders", rewrite.Unknown: "unknown kinds", rewrite.Operated: "operators is not set",
		rewrite.Delegated: "placed through their owners", rewrite.Borrowed: "their templates are not in the input",
		rewrite.Embedded: "embedded manifests", rewrite.Unparsed: "embedded manifests",
		rewrite.NotEmbedded: "not embedded", rewrite.Sealed: string(bundle.Sealed), rewrite.Fragment: string(bundle.Patches),
	}
	whys := slices.Repeat([]string{"no cluster is given for them"}, r.unjudged)
	for _, g := range r.Bundle.Gaps {
		if why, counts := reasons[g.Why]; counts && (g.Why != rewrite.Fragment || !slices.Contains(r.files(bundle.Patches), g.Input)) {
			whys = append(whys, why)
		}
	}
	for _, m := range r.Bundle.Moves {
		if m.Opaque {
			whys = append(whys, "their operators place them")
		}
	}
	for _, why := range unique(slices.Clone(whys)) {
		count := len(slices.DeleteFunc(slices.Clone(whys), func(other string) bool { return other != why }))
		omissions = append(omissions, Omission{What: "resources", Count: count, Why: why, phrase: fmt.Sprintf("%s (%s)", counted(count, "resource"), why)})
	}
	return slices.Concat(omissions, r.ofRows(), []Omission{r.ofUnlistedKinds()})
}

// ofRows counts the workloads whose rows name something that the resource does not show.
func (r *review) ofRows() []Omission {
	counts := map[string]int{}
	for _, m := range r.Bundle.Moves {
		if m.Unchecked != "" {
			counts[m.Unchecked]++
		}
	}
	var omissions []Omission
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		omissions = append(omissions, Omission{
			What: what, Count: counts[what], Why: "not in the resource", remedy: "Set it in the resource if you can, or check the pods once they run.",
			phrase: fmt.Sprintf("%s (%s)", what, counted(counts[what], "workload")),
		})
	}
	return omissions
}

func (r *review) ofUnlistedKinds() Omission {
	const most = 5
	count, kinds := len(r.Bundle.UnlistedKinds), unique(slices.Clone(r.Bundle.UnlistedKinds))
	why := "kinds that are in no table: " + strings.Join(kinds, ", ")
	if len(kinds) > most {
		kinds = append(kinds[:most-1], counted(len(kinds)-most+1, "more kind"))
	}
	return Omission{
		What: "custom resources", Count: count, Why: why, remedy: "If one makes pods, describe it in a row of `podSpecs`.",
		phrase: fmt.Sprintf("%s (%s)", counted(count, "custom resource"), strings.Join(kinds, ", ")),
	}
}

const files = "files"

func (r *review) ofFiles() []Omission {
	var omissions []Omission
	for _, kind := range []struct {
		reason bundle.Reason
		remedy string
	}{
		{bundle.Templates, "Check what the chart renders: `helm template CHART | set-placement check`."},
		{bundle.Patches, "Check what they give: `kustomize build DIR | set-placement check`."},
		{bundle.Sealed, "Check the decrypted text."},
		{bundle.Foreign, "None of their documents has a kind."},
		{bundle.Linked, "Name the directory that it leads to."},
		{bundle.Hidden, "Name the hidden file or folder itself."},
		{bundle.Unused, "Add them to its `resources`, or name the files themselves."},
		{bundle.Excluded, "Run without --exclude to check them."},
	} {
		if names := r.files(kind.reason); len(names) > 0 {
			phrase := fmt.Sprintf("%s (%s), such as %s", counted(len(names), "file"), kind.reason, names[0])
			omissions = append(omissions, Omission{What: files, Count: len(names), Why: string(kind.reason), remedy: kind.remedy, phrase: phrase})
		}
	}
	return omissions
}

// files returns the names of those that were passed over for a reason.
func (r *review) files(reason bundle.Reason) []string {
	var names []string
	for _, f := range r.Bundle.PassedOver {
		if f.Reason == reason {
			names = append(names, f.Name)
		}
	}
	return names
}
