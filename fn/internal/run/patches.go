package run

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/editreport"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
)

// A PatchesRequest asks for the rewrite of some manifests as patches.
type PatchesRequest struct {
	Manifests
	Into string // the file to write them into; if it is empty, they are printed as a Component
	Diff bool
}

// Patches returns a Component, or the edit of the request's file.
func Patches(env Env, r PatchesRequest) (Result, error) {
	into, err := r.readInto()
	if err != nil {
		return Result{}, err
	}
	in, err := read(env, r.Manifests)
	if err == nil {
		err = in.buildDirectories(env)
	}
	if err != nil {
		return Result{}, err
	}
	in.takeAsManifests()
	d, err := in.destination()
	if err != nil {
		return Result{}, err
	}
	carrier, err := into.carrier(d.Plan)
	if err != nil {
		return Result{}, err
	}
	stage := stageFor(d, in.files, nil)
	trial, err := into.openTrial(env, in, stage, carrier)
	if err != nil {
		return Result{}, err
	}
	changes, inputs, err := changesOf(stage, in.files, carrier)
	if err != nil {
		return Result{}, err
	}
	d.Bundle = bundleToEdit(stage, in.files, inputs)
	if r.Into != "" && len(d.Bundle.Moves) == 0 {
		return Result{}, fmt.Errorf("%s: the input has no workload that can be placed, so its patches stay as they are. "+
			"Check the command that renders the input, and for an operator's resources set `operators`", r.Into)
	}
	written, untried, err := trial.write(carrier, changes)
	if err != nil {
		return Result{}, err
	}
	removals := editreport.Removals(r.Into, written.Removed)
	result := resultOf(review(d, slices.Concat(editreport.PatchProblems(written.Problems), removals, untried)...), &in.settings)
	result.Notes = problem.FindingsOf(untried)
	result.Saved = problem.FindingsOf(removals)
	return into.deliver(result, written.Object)
}

// changesOf returns what becomes of each object of some files.
func changesOf(stage *rewrite.Stage, files []*tree.File, carrier *patch.Carrier) ([]*patch.Change, []bundle.Input, error) {
	var all []*patch.Change
	inputs, err := inputsOf(stage, files, func(i int, input *bundle.Input) error {
		_, changes, err := stream.Rewrite(files[i].Stream, func(object *yaml.Node) (*yaml.Node, *patch.Change, error) {
			change, err := carrier.Change(stage, object)
			return object, change, err
		})
		input.Results = make([]*rewrite.Result, len(changes))
		for object, change := range changes {
			if change != nil {
				change.Subject.Input = input.File
				input.Results[object] = change.Result
				all = append(all, change)
			}
		}
		return err
	})
	return all, inputs, err
}

// An intoFile is the file of --into, and its objects. The zero value stands for stdout.
type intoFile struct {
	file    *tree.File
	objects []*yaml.Node
}

func (r PatchesRequest) readInto() (into intoFile, err error) {
	switch {
	case r.Into == "" && r.Diff:
		return into, errors.New("--diff needs --into, the file to compare with")
	case r.Into == "":
		return into, nil
	}
	if err := tree.CanReplace(r.Into); err != nil {
		return into, fmt.Errorf("--into: %w", err)
	}
	if dir := tree.PatchedBy(r.Into); dir != "" {
		return into, fmt.Errorf("%s: it is a patch of the kustomization in %s, so its list of patches would replace its base's. "+
			"Write them into the file that has the whole object", r.Into, dir)
	}
	text, err := tree.ReadText(r.Into, nil, stream.MaxInput)
	if err == nil {
		into.file = &tree.File{Stream: stream.Cut(text, 1), Path: r.Into}
		into.objects, err = into.file.Objects()
	}
	if err != nil {
		return into, fmt.Errorf("%s: %w", r.Into, err)
	}
	return into, nil
}

// carrier returns the file's object that takes the patches, or else a new Component.
func (into intoFile) carrier(p *plan.Plan) (*patch.Carrier, error) {
	if p.Embedded {
		return nil, errors.New("a patch cannot reach into the text of an embedded manifest; turn `embedded` off, or rewrite the manifests")
	}
	if into.file == nil {
		return patch.Component(), nil
	}
	path := into.file.Path
	carrier, err := patch.CarrierIn(path, into.objects, func(dir string) (has, found bool) { return tree.HasKustomization(path, dir) })
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return carrier, nil
}

// deliver has the carrier printed, or put in the place of the object that it derives from.
func (into intoFile) deliver(result Result, carrier *yaml.Node) (Result, error) {
	if into.file == nil {
		result.Output = [][]byte{document.Format(carrier)}
		return result, nil
	}
	files := []*tree.File{into.file}
	if result.Fails() || slices.Contains(into.objects, carrier) {
		return result.withEdits(files, nil), nil
	}
	edited, _, err := stream.Rewrite(into.file.Stream, func(object *yaml.Node) (*yaml.Node, struct{}, error) {
		if object.Line == carrier.Line && object.Column == carrier.Column {
			object = carrier
		}
		return object, struct{}{}, nil
	})
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", into.file.Path, err)
	}
	return result.withEdits(files, []tree.Edit{{File: into.file, Edited: edited.Bytes()}}), nil
}
