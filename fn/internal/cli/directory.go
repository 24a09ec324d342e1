package cli

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/build"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/workload"
)

// This file turns a directory into the manifests that a rewrite prints, and that patches are made for.

var errNoManifests = errors.New("no input: every file was passed over, or holds no manifest")

// buildDirectories puts what the kustomizations in the job's directories build in the place of their files.
func (j *job) buildDirectories() error {
	if !slices.ContainsFunc(j.files, func(f *repository.File) bool { return f.Root != "" }) {
		return nil
	}
	options, err := j.buildOptions()
	if err != nil {
		return err
	}
	if j.files, err = build.Manifests(j.files, options); err == nil && len(j.files) == 0 {
		return errNoManifests
	}
	return err
}

// keepOnlyManifests takes all other documents out of the placed files of directories, and says where they were.
func (j *job) keepOnlyManifests() ([]diagnose.Problem, error) {
	isManifest := func(object *yaml.Node) bool { return workload.RoleOf(object) == workload.Deployed }
	var unprinted []diagnose.Unprinted
	for i, f := range j.files {
		if f.Root == "" || j.edited[i] == nil {
			continue
		}
		if f.IsGeneratedSecret {
			return nil, fmt.Errorf("%s: a secretGenerator puts passwords or keys into a Secret, which is not printed unasked. Pipe in `kustomize build`", f.Path)
		}
		placed := j.edited[i].Bytes()
		kept, err := stream.Cut(placed, 1).Filter(isManifest)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Path, err)
		}
		j.edited[i] = stream.Parts{kept.Bytes()}
		if slices.Equal(j.edited[i][0], placed) {
			continue
		}
		objects, err := f.VisitedObjects() // which have the lines of the input
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Path, err)
		}
		for _, object := range slices.DeleteFunc(objects, isManifest) {
			unprinted = append(unprinted, diagnose.Unprinted{File: f.Path, Line: object.Line, Role: workload.RoleOf(object)})
		}
	}
	return diagnose.NotPrinted(j.stage.Plan.Accept, unprinted), nil
}
