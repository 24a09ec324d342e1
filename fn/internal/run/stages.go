package run

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/fix"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
)

// This file takes files through the stages that all commands share.

// stageFor returns a stage that knows the other objects of a bundle: the objects in its files, and the built objects.
func stageFor(d check.Destination, files []*tree.File, built []*yaml.Node) *rewrite.Stage {
	stage := d.Stage()
	stage.Edit = editEmbedded
	surroundings := slices.Clip(built)
	for _, f := range files {
		if f.Kind == "" {
			surroundings = append(surroundings, f.Find(stage.SurroundingKinds())...)
		}
	}
	return stage.Beside(surroundings)
}

func editEmbedded(text []byte, firstLine int, visit func(*yaml.Node) (*yaml.Node, rewrite.Result, error)) ([]byte, []rewrite.Result, error) {
	edited, results, err := stream.Rewrite(stream.Cut(text, firstLine), visit)
	return edited.Bytes(), results, err
}

// placeFiles works out what each file becomes, and changes nothing. The text of a file that was not placed is nil.
func placeFiles(stage *rewrite.Stage, files []*tree.File) ([]bundle.Input, []stream.Parts, error) {
	texts := make([]stream.Parts, len(files))
	inputs, err := inputsOf(stage, files, func(i int, input *bundle.Input) (err error) {
		texts[i], input.Results, err = stream.RewriteAndRelease(files[i].Stream, stage.Object)
		return err
	})
	return inputs, texts, err
}

// inputsOf returns an input for each file. fill gives the input of a plain manifest its results.
func inputsOf(stage *rewrite.Stage, files []*tree.File, fill func(i int, input *bundle.Input) error) ([]bundle.Input, error) {
	inputs := make([]bundle.Input, len(files))
	var errs []error
	for i, f := range files {
		inputs[i].PassedOver = f.Kind
		if f.Path != tree.Stdin {
			inputs[i].File = f.Path
		}
		var err error
		switch {
		case f.Kind == "":
			inputs[i].Repeat = stage.RepeatOf(f.VisitedObjects)
			err = fill(i, &inputs[i])
		case f.Kind == bundle.Foreign && f.Stream != nil:
			err = f.Validate()
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", tree.Name(f.Path), err))
		}
	}
	return inputs, errors.Join(errs...)
}

// bundleToEdit returns the bundle of files that a run edits. It learns which of their kustomize patches are for workloads.
// A patch need not be a valid object, so an error is no matter.
func bundleToEdit(stage *rewrite.Stage, files []*tree.File, inputs []bundle.Input) *bundle.Bundle {
	for i, f := range files {
		if f.Kind == bundle.Patches {
			inputs[i].Text = f.Text()
			_, inputs[i].Results, _ = stream.Rewrite(f.Stream, stage.Object)
		}
	}
	return bundle.New(inputs...)
}

// judge plays some destinations out, and gives their faults the fixes that are found.
func judge(destinations ...check.Destination) []*check.Result {
	results := check.Run(destinations...)
	fix.ForBundles(results)
	return results
}

// review judges one destination, and words the result.
func review(d check.Destination, others ...problem.Problem) diagnose.Report {
	return diagnose.Review(judge(d), others...)
}
