package run

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/build"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/values"
)

// This file places one release of a repository.

// A placedRelease holds the new values and patches of one release.
type placedRelease struct {
	build.Update
	settings plan.Match     // the rules that target its own object
	answer   *values.Answer // nil if it has an obstacle
	problems []patch.Problem
}

// place gives the wanted object the release's values, and in a HelmRelease patches for what they don't reach.
func (r *placedRelease) place(d check.Destination, final []string) (err error) {
	stage := stageForValues(d)
	asKept := func(own *yaml.Node) *yaml.Node { // by the host, which may drop a null from a map
		if r.IsText {
			return own
		}
		return withoutNewNulls(r.Values, own)
	}
	release := values.Release{
		Chart: r.Chart, Earlier: r.Earlier, Own: r.Values, Sources: r.Sources, Final: final, Stage: stage, Clusters: d.Clusters,
		Render: func(own *yaml.Node) ([]*yaml.Node, error) { return r.Render(asKept(own), false) },
	}
	if upgrade := r.AsUpgrade(); upgrade != nil {
		release.RenderUpgrade = func(own *yaml.Node) ([]*yaml.Node, error) { return upgrade.Render(asKept(own), false) }
	}
	r.answer, err = values.Find(release)
	if err != nil {
		return err
	}
	r.answer.Nulls = nil
	own := asKept(r.answer.Own)
	if err := r.setValues(own); err != nil || !r.IsFlux() {
		return err
	}
	return r.setPatches(own, stage)
}

func withoutNewNulls(before, after *yaml.Node) *yaml.Node {
	for key, value := range yamltree.Entries(after) {
		if old := yamltree.Get(before, key); yamltree.IsNull(value) && (old == nil || !yamltree.IsNull(old)) {
			after = yamltree.With(after, key, nil)
		} else if value != old {
			after = yamltree.With(after, key, withoutNewNulls(old, value))
		}
	}
	return after
}

func (r *placedRelease) setValues(own *yaml.Node) error {
	if yamltree.Equal(own, r.Values) {
		return nil
	}
	if r.IsText {
		file, err := parseValues("", []byte(yamltree.Text(r.ValuesAt.In(r.Node))))
		if err != nil {
			return err
		}
		text, err := file.edited(yamltree.Merge(file.values, r.Values, own))
		if err != nil {
			return err
		}
		own = build.Literal(text)
	}
	r.Wanted = r.ValuesAt.Set(r.Wanted, own)
	return nil
}

// setPatches replaces our patches in a HelmRelease with those for the workloads that the values leave alone.
func (r *placedRelease) setPatches(own *yaml.Node, stage *rewrite.Stage) error {
	carrier, err := patch.CarrierIn(r.File, []*yaml.Node{r.Wanted}, nil)
	if err != nil {
		return err
	}
	carrier.FollowOtherPatches()
	var rendered []*yaml.Node
	if slices.ContainsFunc(r.answer.Shortfalls, needsPatch) {
		if rendered, err = r.Render(own, false); err != nil {
			return err
		}
	}
	stage = stage.Beside(rendered)
	var changes []*patch.Change
	for _, node := range rendered {
		if !slices.ContainsFunc(r.answer.Shortfalls, needsPatchOf(node)) {
			continue
		}
		change, err := carrier.Change(stage, node)
		if err != nil {
			return err
		}
		if change != nil {
			changes = append(changes, change)
		}
	}
	patch.LearnNames(changes, asBuilt(rendered))
	written, err := carrier.Write(changes)
	if err != nil {
		return err
	}
	r.Wanted = written.Object
	r.problems = written.Problems
	if len(written.Patched()) == 0 {
		return nil
	}
	return r.tryPatches(own, stage, written, rendered)
}

// tryPatches renders the release with its new patches, and takes the workloads that they place for placed.
func (r *placedRelease) tryPatches(own *yaml.Node, stage *rewrite.Stage, written patch.Written, before []*yaml.Node) error {
	patched := *r.Release
	patched.Node = written.Object
	after, err := patched.Render(own, true)
	if err != nil {
		return err
	}
	failures := written.Verify(stage, asBuilt(before), asBuilt(after))
	for _, change := range written.Patched() {
		if !slices.ContainsFunc(failures, func(f patch.Failure) bool { return f.Subject.Source == change.Subject.Source }) {
			r.answer.TakeAsPatched(change.Result, func(s values.Shortfall) bool {
				return needsPatch(s) && s.Subject.Kind == change.Subject.Kind && s.Subject.Namespace == change.Subject.Namespace && s.Subject.Name == change.Subject.Name
			})
		}
	}
	return nil
}

func needsPatch(s values.Shortfall) bool {
	return s.Reach > values.WithoutPreference
}

func needsPatchOf(object *yaml.Node) func(values.Shortfall) bool {
	return func(s values.Shortfall) bool {
		return needsPatch(s) && s.Subject.Kind == yamltree.Text(object, "kind") && s.Subject.Name == yamltree.Text(object, "metadata", "name")
	}
}

// asBuilt is for a chart's objects, which nothing renames.
func asBuilt(objects []*yaml.Node) []patch.Built {
	built := make([]patch.Built, len(objects))
	for i, object := range objects {
		built[i] = patch.Built{Node: object, PatchedAs: yamltree.Text(object, "metadata", "name")}
	}
	return built
}

// bundle returns the release's workloads. All that is said of them gets the release's place, and what the release accepts.
func (r *placedRelease) bundle(name string) *bundle.Bundle {
	locate := func(s *rewrite.Subject) {
		s.Input = r.File
		s.Line = r.Line
		s.Bundle = name
		s.Accept = slices.Concat(s.Accept, r.settings.Accept)
	}
	b := bundle.New(bundle.Input{File: r.File, Results: r.answer.Results})
	for _, m := range b.Moves {
		locate(&m.Subject)
	}
	for _, g := range b.Gaps {
		locate(&g.Subject)
	}
	for i := range r.answer.Shortfalls {
		locate(&r.answer.Shortfalls[i].Subject)
	}
	for i := range r.problems {
		locate(&r.problems[i].Subject)
	}
	return b
}
