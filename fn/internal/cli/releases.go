package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/build"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/values"
)

// This file has the second form of values, which places the releases of a repository.

// A sourceObject is one of Flux's, Argo CD's or k3s's, as its file has it, with each release that is built from it.
type sourceObject struct {
	file     *repository.File
	node     *yaml.Node // nil if it is in no file of the run that can be edited
	releases []*build.Release
}

// A placedObject is what becomes of one.
type placedObject struct {
	sourceObject
	edited   *yaml.Node
	final    []string
	outcomes []diagnose.ReleaseOutcome
}

func (v *valuesRun) runOnRepository(paths []string) error {
	switch {
	case v.chart+v.version != "" || len(v.files) > 0 || v.cmd.Flags().Changed("release"):
		return errors.New("give a chart with --chart and -f, or a repository's files and directories, and not both")
	case !v.write && !v.diff, slices.Contains(paths, repository.Stdin):
		return errors.New("a repository needs --in-place or --diff, and files or directories")
	}
	if err := cmp.Or(v.validate(), v.guardInputs(paths)); err != nil {
		return err
	}
	j, edits, err := v.placeReleases(paths)
	failure := j.conclude(err)
	v.tell(j.review.Entries)
	if err := cmp.Or(v.writeReport(j.review.Findings), failure); err != nil {
		return err
	}
	_, _ = fmt.Fprintln(v.cmd.ErrOrStderr(), j.review.Summary)
	return v.deliver(v.cmd.OutOrStdout(), j.files, edits)
}

func (v *valuesRun) placeReleases(paths []string) (*job, []repository.Edit, error) {
	j, err := v.load(paths)
	if err != nil {
		return j, nil, err
	}
	p, err := j.loader.Plan()
	if err = cmp.Or(err, checkForValues(p)); err == nil {
		err = j.buildRepository()
	}
	if err != nil {
		return j, nil, err
	}
	objects := sourceObjectsOf(j)
	show, wipe := j.progress("Placing releases")
	count := parallel.Counter(len(objects), show)
	placed, err := parallel.Try(objects, func(o sourceObject) (placedObject, error) {
		defer count()
		return o.place(p)
	})
	wipe()
	if err != nil {
		return j, nil, err
	}
	var outcomes []diagnose.ReleaseOutcome
	for _, o := range placed {
		outcomes = append(outcomes, o.outcomes...)
	}
	for _, b := range j.bundles {
		for _, set := range b.Templated {
			outcomes = append(outcomes, diagnose.ReleaseOutcome{File: set.File, Line: set.Line, NotReached: set.What, Remedy: set.Remedy})
		}
	}
	j.review = diagnose.ReviewReleases(p, outcomes, j.notBuilt(p.Accept)...)
	edits, err := editsFor(j.files, placed)
	return j, edits, err
}

// sourceObjectsOf groups the job's releases by the object in a file that each is built from.
func sourceObjectsOf(j *job) []sourceObject {
	var objects []sourceObject
	indexes := map[*yaml.Node]int{}
	sources := map[build.Origin]sourceObject{}
	for _, b := range j.bundles {
		for _, release := range b.Releases {
			source, isKnown := sources[release.Origin]
			if !isKnown {
				source = findSource(j.files, release)
				sources[release.Origin] = source
			}
			node := cmp.Or(source.node, release.Node) // one patch may be the origin of many
			if _, isKnown := indexes[node]; !isKnown {
				indexes[node] = len(objects)
				objects = append(objects, source)
			}
			o := &objects[indexes[node]]
			o.releases = append(o.releases, release)
		}
	}
	return objects
}

func findSource(files []*repository.File, release *build.Release) sourceObject {
	for _, f := range files {
		if f.Kind != "" || !build.IsSameFile(f.Path, release.File) {
			continue
		}
		for _, node := range f.Find([]string{yamltree.Text(release.Node, "kind")}) {
			if node.Line == release.Line {
				return sourceObject{file: f, node: node}
			}
		}
	}
	return sourceObject{}
}

// isAsWritten reports whether what the file says of the release is what takes effect, in each bundle that has it.
func (o sourceObject) isAsWritten(release *build.Release) bool {
	return o.node != nil && !slices.ContainsFunc(o.releases, func(other *build.Release) bool {
		return !other.Keeps(release.ValuesAt, o.node) || !other.Keeps(yamltree.Path{}.Join("spec.postRenderers"), o.node)
	})
}

func (o sourceObject) place(p *plan.Plan) (placedObject, error) {
	placed, byPath := placedObject{sourceObject: o, edited: o.node}, map[string]*yaml.Node{}
	for _, release := range o.releases {
		outcome := diagnose.ReleaseOutcome{File: release.File, Line: release.Line}
		edited := placed.edited
		if release.Obstacle == nil && o.isAsWritten(release) {
			var err error
			before := cmp.Or(byPath[release.ValuesAt.String()], placed.edited)
			byPath[release.ValuesAt.String()] = before
			if edited, err = placed.placeRelease(p, release, before, &outcome); release.Explain(err) != nil {
				return placed, fmt.Errorf("%s: line %d: %w", release.File, release.Line, err)
			}
			if err == nil && before != placed.edited && !yamltree.Equal(edited, placed.edited) {
				return o.notReached("which several bundles deploy, and which they need other values for"), nil
			}
		}
		switch {
		case release.Obstacle != nil:
			outcome.NotReached, outcome.Remedy = release.Obstacle.What, release.Obstacle.Remedy
		case outcome.Answer == nil:
			return o.notReached("whose values or postRenderers an overlay changes, or whose file is not among those given"), nil
		default:
			placed.edited = edited
		}
		placed.outcomes = append(placed.outcomes, outcome)
	}
	return placed, nil
}

func (o sourceObject) notReached(why string) placedObject {
	release := o.releases[0]
	return placedObject{sourceObject: o, edited: o.node, outcomes: []diagnose.ReleaseOutcome{{
		File: release.File, Line: release.Line, NotReached: release.String() + ", " + why,
		Remedy: "Find its values with `set-placement values --chart`, and put them where they take effect.",
	}}}
}

// placeRelease returns the object with the release's values, and in a HelmRelease with patches for what they don't reach.
func (o *placedObject) placeRelease(p *plan.Plan, release *build.Release, object *yaml.Node, outcome *diagnose.ReleaseOutcome) (*yaml.Node, error) {
	stage := &rewrite.Stage{Plan: p}
	asKept := func(own *yaml.Node) *yaml.Node { // by the host, which may drop a null from a map
		if release.IsText {
			return own
		}
		return withoutNewNulls(release.Values, own)
	}
	answer, err := values.Find(values.Release{
		Chart: release.Chart, Earlier: release.Earlier, Own: release.Values, Final: valuesFile{File: o.file}.final(), Stage: stage,
		Render: func(own *yaml.Node) ([]*yaml.Node, error) { return release.Render(asKept(own), false) },
	})
	if err != nil {
		return nil, err
	}
	answer.Nulls = nil
	outcome.Answer = answer
	o.final = append(o.final, answer.Final...)
	own := asKept(answer.Own)
	if object, err = withValues(object, release, own); err != nil || !release.IsFlux() {
		return object, err
	}
	return withPatches(object, release, own, stage, answer)
}

func withoutNewNulls(before, after *yaml.Node) *yaml.Node {
	for key, value := range yamltree.Entries(after) {
		if old := yamltree.Get(before, key); yamltree.IsNull(value) && old == nil {
			after = yamltree.With(after, key, nil)
		} else if value != old {
			after = yamltree.With(after, key, withoutNewNulls(old, value))
		}
	}
	return after
}

// withValues makes in the file's object the change from the release's values to these.
func withValues(object *yaml.Node, release *build.Release, own *yaml.Node) (*yaml.Node, error) {
	written := release.ValuesAt.In(object)
	switch {
	case yamltree.Equal(own, release.Values):
		return object, nil
	case !release.IsText:
		return release.ValuesAt.Set(object, yamltree.Merge(cmp.Or(written, yamltree.Map()), release.Values, own)), nil
	}
	file, err := parseValues("", []byte(yamltree.Text(written)))
	if err != nil {
		return nil, err
	}
	text, err := file.edited(yamltree.Merge(file.values, release.Values, own), nil)
	value := yamltree.String(string(text))
	value.Style = yaml.LiteralStyle
	return release.ValuesAt.Set(object, value), err
}

// withPatches replaces our patches in a HelmRelease with those for the workloads that the values leave alone.
func withPatches(object *yaml.Node, release *build.Release, own *yaml.Node, stage *rewrite.Stage, answer *values.Answer) (*yaml.Node, error) {
	isLeft := func(s values.Shortfall) bool { return s.Reach > values.WithoutPreference }
	carrier, err := patch.CarrierIn(release.File, []*yaml.Node{object}, nil)
	var rendered []*yaml.Node
	if err == nil && slices.ContainsFunc(answer.Shortfalls, isLeft) {
		rendered, err = release.Render(own, false)
	}
	if err != nil {
		return nil, err
	}
	var changes []*patch.Change
	for _, node := range rendered {
		isOfNode := func(s values.Shortfall) bool {
			return isLeft(s) && s.Subject.Kind == yamltree.Text(node, "kind") && s.Subject.Name == yamltree.Text(node, "metadata", "name")
		}
		if !slices.ContainsFunc(answer.Shortfalls, isOfNode) {
			continue
		}
		change, err := carrier.Change(stage.Beside(rendered), node)
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
		answer.TakeAsPatched(change.Result, isOfNode)
	}
	written, err := carrier.Write(changes)
	if err != nil {
		return nil, err
	}
	if len(changes) > 0 {
		patched := *release
		patched.Node = written.Object
		_, err = patched.Render(own, true)
	}
	return written.Object, err
}

func editsFor(files []*repository.File, placed []placedObject) ([]repository.Edit, error) {
	var edits []repository.Edit
	for _, f := range files {
		changed := slices.DeleteFunc(slices.Clone(placed), func(o placedObject) bool { return o.file != f || o.edited == o.node })
		if len(changed) == 0 {
			continue
		}
		parts, _, err := stream.Rewrite(f.Stream, func(object *yaml.Node) (*yaml.Node, struct{}, error) {
			if i := slices.IndexFunc(changed, func(o placedObject) bool { return o.node.Line == object.Line && o.node.Column == object.Column }); i >= 0 {
				object = changed[i].edited
			}
			return object, struct{}{}, nil
		})
		if err != nil {
			return nil, errors.Join(fmt.Errorf("%s: it cannot be edited", f.Path), err)
		}
		var final []string
		for _, o := range placed {
			if o.file == f {
				final = append(final, o.final...)
			}
		}
		if text := withFinal(parts.Bytes(), final); !bytes.Equal(text, f.Text()) {
			edits = append(edits, repository.Edit{File: f, Edited: text})
		}
	}
	return edits, nil
}
