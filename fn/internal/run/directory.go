package run

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// This file turns a directory into the manifests that a rewrite prints, and that patches are made for.

var errNoManifests = errors.New("no input: every file was passed over, or holds no manifest")

// buildDirectories puts what the kustomizations in the input's directories build in the place of their files.
func (in *input) buildDirectories(env Env) error {
	if !in.hasDirectory() {
		return nil
	}
	options, err := in.buildOptions(env)
	if err != nil {
		return err
	}
	if in.files, err = gitops.Manifests(in.files, options); err == nil && len(in.files) == 0 {
		return errNoManifests
	}
	return err
}

// keepOnlyManifests takes all other documents out of the placed texts of the files of directories, and says where they were.
func keepOnlyManifests(files []*tree.File, texts []stream.Parts) ([]diagnose.Unprinted, error) {
	isManifest := func(object *yaml.Node) bool { return workload.RoleOf(object) == workload.Deployed }
	var unprinted []diagnose.Unprinted
	for i, f := range files {
		if f.Root != "" && f.Kind == bundle.Foreign && f.Stream != nil { // it may be a manifest with `Kind` for `kind`
			objects, _ := f.Objects() // the file has been validated
			malformed := lists.Keep(objects, func(object *yaml.Node) bool {
				return yamltree.IsMap(object) && workload.RoleOf(object) == workload.Malformed
			})
			unprinted = append(unprinted, placesOf(f, malformed)...)
		}
		if f.Root == "" || texts[i] == nil {
			continue
		}
		if f.IsGeneratedSecret {
			return nil, fmt.Errorf("%s: a secretGenerator puts passwords or keys into a Secret, which is not printed unasked. "+
				"Pipe in `kustomize build`", f.Path)
		}
		placed := texts[i].Bytes()
		kept, err := stream.Cut(placed, 1).Filter(isManifest)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Path, err)
		}
		texts[i] = stream.Parts{kept.Bytes()}
		if slices.Equal(texts[i][0], placed) {
			continue
		}
		objects, err := f.VisitedObjects() // which have the lines of the input
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Path, err)
		}
		unprinted = append(unprinted, placesOf(f, slices.DeleteFunc(objects, isManifest))...)
	}
	return unprinted, nil
}

func placesOf(f *tree.File, objects []*yaml.Node) []diagnose.Unprinted {
	return lists.Map(objects, func(object *yaml.Node) diagnose.Unprinted {
		return diagnose.Unprinted{File: f.Path, Line: object.Line, Role: workload.RoleOf(object)}
	})
}

// unusedWorkloads returns the paths of the listed files that hold a workload, and that their folder's kustomization leaves out.
func unusedWorkloads(stage *rewrite.Stage, listed, built []*tree.File) []string {
	isUnused := map[string]bool{}
	for _, f := range built {
		isUnused[f.Path] = isUnused[f.Path] || f.Kind == bundle.Unused
	}
	unused := lists.Keep(listed, func(f *tree.File) bool { return isUnused[f.Path] && f.Kind == "" })
	withWorkloads := lists.Keep(unused, func(f *tree.File) bool { return holdsWorkload(stage, f) })
	return lists.Map(withWorkloads, func(f *tree.File) string { return f.Path })
}

// holdsWorkload is false for a file that does not parse.
func holdsWorkload(stage *rewrite.Stage, f *tree.File) bool {
	objects, _ := f.VisitedObjects()
	return countWorkloads(stage, objects) > 0
}

// countWorkloads passes over an object that is nil or cannot be read.
func countWorkloads(stage *rewrite.Stage, objects []*yaml.Node) int {
	count := 0
	for _, object := range objects {
		if object == nil {
			continue
		}
		if _, result, _ := stage.Object(object); result != nil {
			count += len(result.Moves)
		}
	}
	return count
}
