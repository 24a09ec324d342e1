package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/internal/fit"
	"placement.fn/set-placement/transformers/rewrite"
)

// An Omission is something that a run did not judge.
type Omission struct {
	What   string `json:"what"`
	Count  int    `json:"count"`
	Why    string `json:"why"`
	remedy string // empty if another finding has it
	phrase string // for the closing line
}

// unchecked is silent on what the samples lack: that is the same in every run.
func unchecked(e *Examination) []Problem {
	var problems []Problem
	for _, o := range e.Omissions() {
		if o.remedy != "" {
			problems = append(problems, General(Unchecked, Info, nil, "Not checked: "+o.phrase+".", o.remedy))
		}
	}
	return problems
}

// Omissions returns all that the run did not judge.
func (e *Examination) Omissions() []Omission {
	all := slices.Concat(e.ofCluster(), e.ofObjects(), e.ofFiles())
	return slices.DeleteFunc(all, func(o Omission) bool { return o.Count == 0 })
}

// Summary says what the run covered, in one line.
func (e *Examination) Summary() string {
	where := counted(len(e.Plan.Samples), "sample cluster")
	if c := e.Plan.Real; c != nil {
		where = counted(c.Nodes(), "node")
		if groups := c.GrowingGroups(); groups > 0 {
			where += fmt.Sprintf(" and %s that can grow", counted(groups, "group"))
		}
	}
	line := fmt.Sprintf("Checked %s on %s.", counted(len(e.Bundle.Workloads), "workload"), where)
	phrases := each(slices.DeleteFunc(e.Omissions(), func(o Omission) bool { return o.What == files }), func(o Omission) string { return o.phrase })
	if passed := e.Bundle.PassedOver; len(passed) > 0 {
		reasons := unique(each(passed, func(f bundle.PassedFile) string { return string(f.Reason) }))
		phrases = append(phrases, fmt.Sprintf("%s (%s)", counted(len(passed), "file"), strings.Join(reasons, ", ")))
	}
	if len(phrases) == 0 {
		return line
	}
	return line + " Not checked: " + strings.Join(phrases, ", ") + "."
}

// ofCluster counts workloads.
func (e *Examination) ofCluster() []Omission {
	total := len(e.Bundle.Workloads)
	omission := func(what, why, remedy string, holds func(i int) bool) Omission {
		o := Omission{What: what, Why: why, remedy: remedy}
		for i := range total {
			if holds(i) {
				o.Count++
			}
		}
		o.phrase = fmt.Sprintf("%s (%s)", what, why)
		if o.Count < total {
			o.phrase = fmt.Sprintf("%s for %s (%s)", what, counted(o.Count, "workload"), why)
		}
		return o
	}
	if !e.isReal() {
		return []Omission{omission("room, running pods and volumes", "no --nodes", "", func(int) bool { return true })}
	}
	const dump = "`kubectl get nodes,pods,pv,pvc,runtimeclasses -A -o json`"
	c, now, settled := e.Plan.Real, e.Now[0].Judgements, e.settled[0].Judgements
	blind := func(of func(fit.Blindness) bool) func(int) bool {
		return func(i int) bool { return of(settled[i].Blind) }
	}
	return []Omission{
		omission("room", "no allocatable", "Give --nodes the nodes with their status, or give each entry of nodes an allocatable.",
			blind(func(b fit.Blindness) bool { return b.Room })),
		omission("the size of new nodes", "a NodePool's instance types and limits are not known", "Compare the largest requests with what the NodePool may start.",
			blind(func(b fit.Blindness) bool { return b.Growth })),
		omission("requests", "an operator or a substitution sets them", "Set the resources in the manifest, or name them in the row of podSpecs.",
			blind(func(b fit.Blindness) bool { return b.Requests })),
		omission("neighbours", "an operator may add the pod labels that a rule names", "Set those labels in the manifest, or as addedLabels in a row of podSpecs.",
			blind(func(b fit.Blindness) bool { return b.Labels })),
		omission("the zones of new nodes", "a NodePool does not list them", "Give the NodePool a requirement for each topology key, zone and region that its pods name.",
			blind(func(b fit.Blindness) bool { return b.Domains })),
		omission("replicas", "a placeholder, so taken to be 1", "Run set-placement after the substitution.",
			func(i int) bool { return e.Bundle.Workloads[i].Template.Count == cluster.Unreadable }),
		omission("further pods", "of a parallel Job, or an autoscaler's minimum", "Leave replicas to the autoscaler. A Job's other pods can wait for its first, unless they work together.",
			blind(func(b fit.Blindness) bool { return b.Peak })),
		omission("scheduling gates", "pods stay Pending until they are lifted", "Make sure that a controller lifts them.",
			func(i int) bool { return e.Bundle.Workloads[i].Template.Gated }),
		omission("crowding", "a later one has the same name", "If they go to different namespaces, check what is built from them.",
			blind(func(b fit.Blindness) bool { return b.Namesake })),
		omission("namespaceSelector", "no namespaces given", "Also give --nodes the output of `kubectl get namespaces -o json`.",
			blind(func(b fit.Blindness) bool { return b.Namespaces })),
		omission("running pods", "none given", "Give --nodes the output of "+dump+".", func(int) bool { return !c.KnowsPods }),
		omission("pod affinity", "the pod to sit beside may be running", "Give --nodes the output of "+dump+".",
			blind(func(b fit.Blindness) bool { return b.Neighbours })),
		omission("volumes", "no bound volume given", "If the claims exist, give --nodes the output of "+dump+".",
			blind(func(b fit.Blindness) bool { return b.Volumes })),
		omission("RuntimeClass", "not given", "Give --nodes the output of "+dump+".", blind(func(b fit.Blindness) bool { return b.Runtime })),
		omission("namespace", "none named, so taken to be default", "Set namespace to where the bundle goes.",
			func(i int) bool {
				return e.Bundle.Workloads[i].Namespace == "" && len(c.Pods)+len(c.Objects.Claims) > 0
			}),
		omission("passing taints", "pods stay Pending until they are gone", "Check again when every node is ready.",
			func(i int) bool { return (now[i].IsShort() || e.crowdedNow[i]) && !settled[i].IsShort() }),
	}
}

func (e *Examination) ofObjects() []Omission {
	var omissions []Omission
	for _, k := range byKind(slices.DeleteFunc(slices.Clone(e.Bundle.Gaps), func(g *rewrite.Gap) bool { return g.Why != rewrite.Rendered })) {
		omissions = append(omissions, Omission{What: k.kind, Count: k.count, Why: "rendered in the cluster", phrase: counted(k.count, k.kind)})
	}
	built := len(e.gaps(rewrite.Built))
	omissions = append(omissions, Omission{
		"kustomizations", built, "what they fetch, or change inline", "Check what they give: `kustomize build DIR | set-placement check`.",
		counted(built, "kustomization") + " (inline changes or remote manifests)",
	})
	reasons := map[rewrite.GapKind]string{
		rewrite.Skipped: "skipped", rewrite.Placeholder: "placeholders", rewrite.Unknown: "unknown kinds", rewrite.Operated: "operators is not set",
		rewrite.Delegated: "placed through their owners", rewrite.Borrowed: "their templates are not in the input",
		rewrite.Embedded: "embedded manifests", rewrite.Unparsed: "embedded manifests",
		rewrite.NotEmbedded: "not embedded", rewrite.Sealed: string(bundle.Sealed), rewrite.Fragment: string(bundle.Patches),
	}
	var whys []string
	for _, g := range e.Bundle.Gaps {
		if why, counts := reasons[g.Why]; counts && (g.Why != rewrite.Fragment || !slices.Contains(e.files(bundle.Patches), g.Input)) {
			whys = append(whys, why)
		}
	}
	for range len(e.Bundle.Moves) - len(e.Bundle.Workloads) {
		whys = append(whys, "their operators place them")
	}
	for _, why := range unique(slices.Clone(whys)) {
		count := len(slices.DeleteFunc(slices.Clone(whys), func(other string) bool { return other != why }))
		omissions = append(omissions, Omission{What: "resources", Count: count, Why: why, phrase: fmt.Sprintf("%s (%s)", counted(count, "resource"), why)})
	}
	return slices.Concat(omissions, e.ofRows(), []Omission{e.ofUnlistedKinds()})
}

// ofRows counts the workloads whose rows name something that the resource does not show.
func (e *Examination) ofRows() []Omission {
	counts := map[string]int{}
	for _, m := range e.Bundle.Moves {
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

func (e *Examination) ofUnlistedKinds() Omission {
	const most = 5
	count, kinds := len(e.Bundle.UnlistedKinds), unique(slices.Clone(e.Bundle.UnlistedKinds))
	why := "kinds that are in no table: " + strings.Join(kinds, ", ")
	if len(kinds) > most {
		kinds = append(kinds[:most-1], counted(len(kinds)-most+1, "more kind"))
	}
	return Omission{
		What: "custom resources", Count: count, Why: why, remedy: "If one makes pods, describe it in a row of podSpecs.",
		phrase: fmt.Sprintf("%s (%s)", counted(count, "custom resource"), strings.Join(kinds, ", ")),
	}
}

const files = "files"

func (e *Examination) ofFiles() []Omission {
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
		{bundle.Excluded, "Run without --exclude to check them."},
	} {
		if names := e.files(kind.reason); len(names) > 0 {
			phrase := fmt.Sprintf("%s (%s), such as %s", counted(len(names), "file"), kind.reason, names[0])
			omissions = append(omissions, Omission{files, len(names), string(kind.reason), kind.remedy, phrase})
		}
	}
	return omissions
}

// files returns the names of those that were passed over for a reason.
func (e *Examination) files(reason bundle.Reason) []string {
	var names []string
	for _, f := range e.Bundle.PassedOver {
		if f.Reason == reason {
			names = append(names, f.Name)
		}
	}
	return names
}
