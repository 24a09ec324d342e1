package edit

import (
	"cmp"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/values"
)

// This file finds the values and patches that place one release.

// FindValues gives the wanted object the values that place the release, and patches for what no value reaches if the object
// can have patches. It is safe to call for several updates at once.
func (e *Editor) FindValues(u *Update, stage *rewrite.Stage, clusters []*cluster.Cluster) (err error) {
	r := u.Release.InNewSeries()
	var findNested sync.Once // in the first render of the author's values
	input := values.Input{
		Chart: r.Chart, Earlier: r.BaseValues, Own: r.Values, Sources: r.Sources,
		Final: FinalIn(e.textsOf(u)...), Stage: stage, Clusters: clusters,
		Render: func(own *yaml.Node) ([]*yaml.Node, error) {
			objects, err := r.Render(u.asKept(own), false)
			if own == r.Values && err == nil && !r.IsRendered() && !u.IsInflated() {
				findNested.Do(func() { u.Nested = e.nestedIn(r, objects) })
			}
			return objects, err
		},
	}
	if !r.IsNeverUpgraded {
		input.RenderUpgrade = func(own *yaml.Node) ([]*yaml.Node, error) { return r.AsUpgrade().Render(u.asKept(own), false) }
	}
	if u.Answer, err = values.Find(input); err != nil {
		return err
	}
	u.Answer.Nulls = nil
	own := u.asKept(u.Answer.Own)
	if err := u.setValues(own); err != nil || r.PostRenderers == nil {
		return err
	}
	return u.setPatches(own, stage)
}

// OpenChart finds and reads the chart of a release, with the values.yaml that its author wrote.
func (e *Editor) OpenChart(u *Update) error {
	for _, file := range u.main.valuesFiles {
		if _, isMarked := e.originals[file.valuesFile.Path]; isMarked && file.Release.ChartDefaults != u.main.Release.ChartDefaults {
			u.Release.ChartDefaults = cmp.Or(u.Release.ChartDefaults, file.node)
		}
	}
	return e.authors.OpenChart(u.Release)
}

// HasMark reports whether a release is built from a file that has a mark, or whether set-placement has changed a manifest.
func (e *Editor) HasMark(u *Update) bool {
	if u.Release == nil {
		return e.isEdited(u.main)
	}
	return slices.ContainsFunc(e.textsOf(u), mark.IsIn)
}

// textsOf returns the texts, as they are now, of the files that a source is built from.
func (e *Editor) textsOf(u *Update) [][]byte {
	var all [][]byte
	for _, path := range slices.Compact(u.files()) {
		all = append(all, e.textNow(path))
	}
	return all
}

// asKept returns values as the deployer keeps them: it may drop a null from a map.
func (u *Update) asKept(own *yaml.Node) *yaml.Node {
	if u.Release.IsText || u.valuesFile.Path != "" {
		return own
	}
	return withoutNewNulls(u.Release.Values, own)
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

func (u *Update) setValues(own *yaml.Node) error {
	if yamltree.Equal(own, u.Release.Values) {
		return nil
	}
	if u.Release.IsText {
		file, err := ParseValues("", []byte(yamltree.Text(u.Release.ValuesAt.In(u.Node))))
		if err != nil {
			return err
		}
		text, err := file.Edited(yamltree.Merge(file.Values, u.Release.Values, own))
		if err != nil {
			return err
		}
		own = manifest.Literal(text)
	}
	u.Wanted = u.Release.ValuesAt.Set(u.Wanted, own)
	return nil
}

// setPatches replaces our patches in the release with patches for the workloads that the values leave alone.
func (u *Update) setPatches(own *yaml.Node, stage *rewrite.Stage) error {
	carrier, err := patch.CarrierIn(u.File, []*yaml.Node{u.Wanted}, nil)
	if err != nil {
		return err
	}
	carrier.FollowOtherPatches()
	var rendered []*yaml.Node
	if slices.ContainsFunc(u.Answer.Shortfalls, needsPatch) {
		if rendered, err = u.Release.Render(own, false); err != nil {
			return err
		}
	}
	stage = stage.Beside(rendered)
	var changes []*patch.Change
	for _, node := range rendered {
		if !slices.ContainsFunc(u.Answer.Shortfalls, needsPatchOf(node)) {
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
	u.Wanted = written.Object
	u.PatchProblems = written.Problems
	if len(written.Patched()) == 0 {
		return nil
	}
	return u.tryPatches(own, stage, written, rendered)
}

// tryPatches renders the release with its new patches, and takes the workloads that they place for placed.
func (u *Update) tryPatches(own *yaml.Node, stage *rewrite.Stage, written patch.Written, before []*yaml.Node) error {
	after, err := u.Release.WithPostRenderersOf(written.Object).Render(own, true)
	if err != nil {
		return err
	}
	failures := written.Verify(stage, asBuilt(before), asBuilt(after))
	for _, change := range written.Patched() {
		if !slices.ContainsFunc(failures, func(f patch.Mismatch) bool { return f.Subject.Source == change.Subject.Source }) {
			u.Answer.TakeAsPatched(change.Result, func(s values.Shortfall) bool {
				return needsPatch(s) && s.Subject.Kind == change.Subject.Kind &&
					s.Subject.Namespace == change.Subject.Namespace && s.Subject.Name == change.Subject.Name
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
