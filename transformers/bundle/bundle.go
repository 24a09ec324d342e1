// Package bundle gathers what was learned of each object, so that later stages can look at the whole.
package bundle

import (
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plugin"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// A Reason is why a file was passed over, in the words that findings use for such files.
type Reason string

// The reasons.
const (
	Templates Reason = "Helm templates"
	Patches   Reason = "kustomize patches"
	Sealed    Reason = "sealed by SOPS"
	Foreign   Reason = "not Kubernetes"
	Linked    Reason = "links to directories"
	Hidden    Reason = "hidden"
	Excluded  Reason = "excluded"
	Unused    Reason = "not used by their folder's kustomization"

	OtherTemplates Reason = "templates"
	Snapshots      Reason = "snapshots"
	Broken         Reason = "broken, and not deployed"
)

// A PassedFile is one that was passed over.
type PassedFile struct {
	Name          string
	Reason        Reason
	SetsPlacement bool // it is a patch that does
}

// A Bundle is all that is applied together.
type Bundle struct {
	rewrite.Result
	Workloads   []*rewrite.Move // those of the moves that can be judged
	PassedOver  []PassedFile
	OnlyChecked bool // the run gives a verdict, and neither manifests nor patches

	inputs []Input
}

// An Input is one file of a run, or a stream.
type Input struct {
	File       string            // empty for a stream
	Results    []*rewrite.Result // by object; nil for one of which nothing was learned
	PassedOver Reason            // empty unless it is no plain manifest. Its results then only tell whether it has pods
	Text       []byte            // of a kustomize patch
	Repeat     rewrite.Repeat    // nil if its objects cannot be rewritten again
}

// New returns the bundle that the inputs make together.
func New(inputs ...Input) *Bundle {
	b := &Bundle{inputs: inputs}
	for _, input := range inputs {
		passed := PassedFile{Name: input.File, Reason: input.PassedOver}
		if input.PassedOver != "" {
			passed.SetsPlacement = workload.SetsPlacement(string(input.Text))
			b.PassedOver = append(b.PassedOver, passed)
		}
		for _, result := range input.Results {
			switch {
			case result == nil:
			case input.PassedOver != "":
				b.addPatch(passed, *result)
			default:
				b.add(input.File, *result)
			}
		}
	}
	b.inherit()
	b.dropOwned()
	return b
}

// add takes the result for an object, which is from a file or else from "".
func (b *Bundle) add(file string, r rewrite.Result) {
	for _, m := range r.Moves {
		if m.Input != file { // a bundle that is repeated shares it, and may be made at the same time as another
			m.Input = file
		}
	}
	for _, g := range r.Gaps {
		if g.Input != file {
			g.Input = file
		}
	}
	b.Add(r)
	for _, m := range r.Moves {
		if !m.Opaque {
			b.Workloads = append(b.Workloads, m)
		}
	}
}

// addPatch takes the result for an object that turned out to be a kustomize patch, and was not written.
func (b *Bundle) addPatch(file PassedFile, r rewrite.Result) {
	var gap rewrite.Gap
	switch {
	case len(r.Moves) > 0:
		gap = rewrite.Gap{Subject: r.Moves[0].Subject, Skipped: r.Moves[0].Skipped}
	case len(r.Gaps) > 0:
		gap = *r.Gaps[0]
	default:
		return
	}
	gap.Why, gap.Part = rewrite.Fragment, ""
	gap.Places = file.SetsPlacement
	b.add(file.Name, rewrite.Result{Gaps: []*rewrite.Gap{&gap}})
}

// inherit makes a workload of each gap that takes its placement from an owner, once all the objects are added.
func (b *Bundle) inherit() {
	b.Gaps = slices.DeleteFunc(b.Gaps, func(g *rewrite.Gap) bool {
		if g.Heir == nil {
			return false
		}
		i := slices.IndexFunc(b.Workloads, func(m *rewrite.Move) bool {
			return m.Kind == g.Owner.Kind && m.Name == g.Owner.Name && strings.HasPrefix(m.Path, g.Path) &&
				(m.Namespace == g.Namespace || m.Namespace == "" || g.Namespace == "")
		})
		if i < 0 {
			return false
		}
		heir, owner := *g.Heir, b.Workloads[i]
		heir.Subject, heir.Class, heir.Stance, heir.Decision = g.Subject, owner.Class, owner.Stance, owner.Decision
		heir.Current, heir.From, heir.To, heir.Skipped = owner.Current, owner.From, owner.To, owner.IsLeft()
		heir.TakenFrom = &owner.Subject
		if g.Why == rewrite.Borrowed {
			heir.Workload.Spec = owner.Workload.Spec
			heir.Workload.PodLabels = owner.Workload.PodLabels
		}
		b.Moves, b.Workloads = append(b.Moves, &heir), append(b.Workloads, &heir)
		return true
	})
}

// dropOwned leaves it to an owner to stand for the objects that it owns, as in what `kubectl get all` prints.
func (b *Bundle) dropOwned() {
	if !slices.ContainsFunc(b.Workloads, func(m *rewrite.Move) bool { return m.Workload.Owner.Kind != "" }) {
		return
	}
	inNamespace := map[string][]*rewrite.Move{}
	for _, m := range b.Workloads {
		inNamespace[m.Workload.Namespace] = append(inNamespace[m.Workload.Namespace], m)
	}
	b.Workloads = slices.DeleteFunc(b.Workloads, func(m *rewrite.Move) bool {
		w := m.Workload
		owned := &cluster.Pod{Namespace: w.Namespace, Owner: w.Owner, Labels: w.PodLabels}
		return w.Owner.Kind != "" && slices.ContainsFunc(inNamespace[w.Namespace], func(other *rewrite.Move) bool {
			return other != m && (other.Kind == w.Owner.Kind && other.Name == w.Owner.Name || other.Workload.Owner.Kind == "" && other.Workload.Owns(owned))
		})
	})
}

// Plugins returns what each of the workloads does for other pods, with the drivers that the whole bundle names.
func (b *Bundle) Plugins() []*cluster.Plugin {
	plugins := make([]*cluster.Plugin, len(b.Workloads))
	for i, m := range b.Workloads {
		plugins[i] = m.Workload.Spec.Plugin
	}
	return plugin.NameDrivers(plugins, b.Objects)
}

// ToApply returns the step that applies the bundle, with each workload placed as Before or After says.
func (b *Bundle) ToApply(placementOf func(*rewrite.Move) placement.Placement) *simulation.Apply {
	workloads := make([]*cluster.Workload, len(b.Workloads))
	plugins := b.Plugins()
	for i, m := range b.Workloads {
		w := m.Workload
		w.ID = m.String()
		w.Spec.PodPlacement = cluster.PodPlacement(placementOf(m))
		w.Spec.Plugin = plugins[i]
		workloads[i] = &w
	}
	// Of a sample, only the pool's size is typical, and that a daemon is on every node.
	competes := func(i int) bool {
		m := b.Workloads[i]
		return !m.IsLeft() && (m.Workload.Daemon || m.Decision.Pool.Confines(m.To))
	}
	return &simulation.Apply{Workloads: workloads, Objects: b.Objects, Competes: competes}
}

// Before is a workload's placement in the input.
func Before(m *rewrite.Move) placement.Placement {
	return m.Current
}

// After is the workload's placement in the output.
func After(m *rewrite.Move) placement.Placement {
	return m.To
}
