package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/explain"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
)

// Unchecked is something that a run did not judge.
type Unchecked struct {
	What      string   `json:"what"`
	Count     int      `json:"count"`
	Why       string   `json:"why"`
	Workloads []string `json:"workloads,omitempty"` // if they are what it counts

	remedy    string // empty if another finding has it
	isWarning bool   // it fails a strict run
	phrase    string // for the closing line
}

func (u Unchecked) countsAny() bool {
	return u.Count > 0
}

// remediesFor is silent on what the samples lack: that is the same in every run.
func remediesFor(all []Unchecked) []problem.Problem {
	var problems []problem.Problem
	for _, u := range all {
		severity := finding.Info
		if u.isWarning {
			severity = finding.Warning
		}
		if u.remedy != "" {
			problems = append(problems, problem.General(finding.Unchecked, severity, nil, "Not checked: "+u.phrase+".", u.remedy).On(u.What+" "+u.Why, u.Count))
		}
	}
	return problems
}

// unchecked returns all that the run did not judge.
func (r *review) unchecked() []Unchecked {
	all := slices.Concat(r.ofClusters(), r.reach.unchecked(), r.ofObjects(), r.ofPluginOperators(), r.ofUnmatched(), r.ofFiles())
	return lists.Keep(all, Unchecked.countsAny)
}

// where counts the nodes of the real clusters, and the samples.
func (r *review) where() string {
	var (
		reals   []*cluster.Cluster // with the nodes that their bundles add
		samples []string
		places  []string
	)
	for _, c := range check.RealClusters(r.results) {
		first := slices.IndexFunc(r.results, func(result *check.Result) bool { return result.Real() == c })
		reals = append(reals, r.results[first].Settled[0].Cluster)
	}
	for _, result := range r.results {
		if result.Real() == nil && (len(reals) == 0 || len(result.Bundle.Workloads) > 0) {
			samples = append(samples, lists.Map(result.Clusters, func(c *cluster.Cluster) string { return c.Name })...)
		}
	}
	if len(reals) > 0 {
		places = append(places, explain.Extent(reals...))
	}
	if len(reals) > 1 {
		places[0] += " of " + english.Counted(len(reals), "cluster")
	}
	if len(samples) > 0 || len(reals) == 0 {
		places = append(places, english.Counted(len(lists.Unique(samples)), "sample cluster"))
	}
	return english.Enumerate(places)
}

// summary says what the run covered, in one line.
func (r *review) summary(unchecked []Unchecked) string {
	what := english.Counted(len(r.Bundle.Workloads), "workload")
	if bundles := lists.Count(r.results, func(result *check.Result) bool { return len(result.Bundle.Workloads) > 0 }); bundles > 1 {
		what += " of " + english.Counted(bundles, "bundle")
	}
	line := fmt.Sprintf("Checked %s on %s.", what, r.where()) + r.reach.sentence()
	phrases := phrasesFor(lists.Keep(unchecked, func(u Unchecked) bool { return u.What != files }))
	if passed := r.Bundle.PassedOver; len(passed) > 0 {
		reasons := lists.Unique(lists.Map(passed, func(f bundle.PassedFile) string { return string(f.Reason) }))
		phrases = append(phrases, fmt.Sprintf("%s (%s)", english.Counted(len(passed), "file"), strings.Join(reasons, ", ")))
	}
	return line + notChecked(phrases)
}

// phrasesFor names what was not checked. If that is too long to read, it only names the topics that were not checked of workloads.
func phrasesFor(unchecked []Unchecked) []string {
	const mostBytes, mostTopics = 400, 6
	phrases := lists.Map(unchecked, func(u Unchecked) string { return u.phrase })
	if len(strings.Join(phrases, ", ")) <= mostBytes {
		return phrases
	}
	var topics, others []string
	for _, u := range unchecked {
		if len(u.Workloads) > 0 {
			topics = append(topics, u.What)
		} else {
			others = append(others, u.phrase)
		}
	}
	if len(topics) == 0 {
		return others
	}
	return append([]string{english.Enumerate(english.FirstFew(lists.Unique(topics), mostTopics)) + " (--verbose says why)"}, others...)
}

// notChecked returns the end of a summary.
func notChecked(phrases []string) string {
	if len(phrases) == 0 {
		return ""
	}
	return " Not checked: " + strings.Join(phrases, ", ") + "."
}

func (r *review) ofObjects() []Unchecked {
	var all []Unchecked
	for _, k := range byKind(slices.DeleteFunc(slices.Clone(r.Bundle.Gaps), func(g *rewrite.Gap) bool { return g.Why != rewrite.Rendered })) {
		all = append(all, Unchecked{What: k.kind, Count: k.count, Why: "rendered in the cluster", phrase: english.Counted(k.count, k.kind)})
	}
	built := len(r.gaps(rewrite.Built))
	all = append(all, Unchecked{
		What: "kustomizations", Count: built, Why: "what they fetch, or change inline",
		remedy: "Check what they give: `kustomize build DIR | set-placement check`.",
		phrase: english.Counted(built, "kustomization") + " (inline changes or remote manifests)",
	})
	reasons := map[rewrite.GapKind]string{
		rewrite.Skipped: "skipped", rewrite.Placeholder: "placeholders", rewrite.Unknown: "unknown kinds", rewrite.Operated: "operators is not set",
		rewrite.Delegated: "placed through their owners", rewrite.Borrowed: "their templates are not in the input",
		rewrite.Embedded: "embedded manifests", rewrite.Unparsed: "embedded manifests",
		rewrite.NotEmbedded: "not embedded", rewrite.Sealed: string(bundle.Sealed), rewrite.Fragment: string(bundle.Patches),
	}
	var whys []string
	for _, result := range r.results {
		if len(result.Clusters) == 0 {
			whys = append(whys, slices.Repeat([]string{"no cluster is given for them"}, len(result.Bundle.Workloads))...)
		}
	}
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
	for _, why := range lists.Unique(whys) {
		count := lists.Count(whys, func(other string) bool { return other == why })
		all = append(all, Unchecked{What: "resources", Count: count, Why: why, phrase: fmt.Sprintf("%s (%s)", english.Counted(count, "resource"), why)})
	}
	return slices.Concat(all, r.ofRows(), []Unchecked{r.ofUnlistedKinds()})
}

// ofRows counts the workloads whose rows name something that the resource does not show.
func (r *review) ofRows() []Unchecked {
	counts := map[string]int{}
	for _, m := range r.Bundle.Moves {
		if m.Unchecked != "" {
			counts[m.Unchecked]++
		}
	}
	var all []Unchecked
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		all = append(all, Unchecked{
			What: what, Count: counts[what], Why: "not in the resource", remedy: "Set it in the resource if you can, or check the pods once they run.",
			phrase: fmt.Sprintf("%s (%s)", what, english.Counted(counts[what], "workload")),
		})
	}
	return all
}

func (r *review) ofUnlistedKinds() Unchecked {
	const most = 3
	count, kinds := len(r.Bundle.UnlistedKinds), lists.Unique(r.Bundle.UnlistedKinds)
	why := "kinds that are in no table: " + strings.Join(kinds, ", ")
	if len(kinds) > most {
		kinds = []string{english.Counted(len(kinds), "kind")}
	}
	return Unchecked{
		What: "custom resources", Count: count, Why: why, remedy: "If one makes pods, describe it in a row of `podSpecs`.",
		phrase: fmt.Sprintf("%s (%s)", english.Counted(count, "custom resource"), strings.Join(kinds, ", ")),
	}
}

const files = "files"

func (r *review) ofFiles() []Unchecked {
	var all []Unchecked
	for _, kind := range []struct {
		reason bundle.Reason
		remedy string
	}{
		{bundle.Templates, "Check what the chart renders: `helm template CHART | set-placement check`."},
		{bundle.Patches, "Check what they give: `kustomize build DIR | set-placement check`."},
		{bundle.OtherTemplates, "Check what their tool makes of them."},
		{bundle.Broken, "Give `check` the file or its folder alone, to see the error."},
		{bundle.Sealed, "Check the decrypted text."},
		{bundle.Foreign, "None of their documents has a kind."},
		{bundle.Linked, "Name the directory that it leads to."},
		{bundle.Hidden, "Name the hidden file or folder itself."},
		{bundle.Unused, "Add them to its `resources`, or name the files themselves."},
		{bundle.Snapshots, "The settings name them under `destination.snapshot`."},
		{bundle.Excluded, "Run without --exclude to check them."},
	} {
		if names := r.files(kind.reason); len(names) > 0 {
			phrase := fmt.Sprintf("%s (%s), such as %s", english.Counted(len(names), "file"), kind.reason, names[0])
			all = append(all, Unchecked{What: files, Count: len(names), Why: string(kind.reason), remedy: kind.remedy, phrase: phrase})
		}
	}
	return all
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
