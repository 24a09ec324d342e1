package tree

import (
	"bytes"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/bundle"
)

// classify sets the Kind of the files that are not plain manifests. A patch or a template is known by the files above it, so it is
// known even when it is named alone.
func classify(files []*File) {
	var dirs []string
	isListed := map[string]bool{}
	for _, f := range files {
		for dir := range f.directories() {
			if isListed[dir] {
				break
			}
			isListed[dir] = true
			dirs = append(dirs, dir)
		}
	}
	patches := map[string]bool{}
	for _, patch := range slices.Concat(parallel.Map(dirs, patchFilesOf)...) {
		patches[RealPath(patch)] = true
	}
	parallel.Each(files, func(f *File) {
		switch {
		case f.Kind != "" || f.Path == Stdin:
		case len(patches) > 0 && patches[RealPath(f.Path)]:
			f.Kind = bundle.Patches
		case f.isTemplate():
			f.Kind = bundle.Templates
		default:
			f.Kind = f.kindByKeys()
		}
	})
}

// directories yields the directories above the file, the nearest first.
func (f *File) directories() iter.Seq[string] {
	return func(yield func(string) bool) {
		path, err := filepath.Abs(f.Path)
		for err == nil && f.Path != Stdin && filepath.Dir(path) != path && yield(filepath.Dir(path)) {
			path = filepath.Dir(path)
		}
	}
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsListedKustomization reports whether the file is a kustomization that was found in a directory, and is not passed over.
func (f *File) IsListedKustomization() bool {
	return f.Kind == "" && f.Root != "" && kustomization.IsFile(f.Path)
}

// isTemplate reports whether the file is among a Helm chart's templates and has {{ in it. Without that it is a manifest.
func (f *File) isTemplate() bool {
	return f.chartAround() != "" && bytes.Contains(f.Text(), []byte("{{"))
}

// IsInListedChart reports whether the file is among the templates of a Helm chart that is in the directory that was walked.
func (f *File) IsInListedChart() bool {
	chart := f.chartAround()
	return f.Root != "" && chart != "" && IsBelow(RealPath(f.Root), RealPath(chart))
}

// chartAround returns the folder of the chart among whose templates the file is, or "".
func (f *File) chartAround() string {
	for dir := range f.directories() {
		if filepath.Base(dir) == "templates" && isRegular(filepath.Join(filepath.Dir(dir), "Chart.yaml")) {
			return filepath.Dir(dir)
		}
	}
	return ""
}

// kindByKeys classifies a file by its top-level keys. A broken file counts as a manifest, so that its error is reported.
func (f *File) kindByKeys() bundle.Reason {
	documents, err := f.Keys()
	isObject := func(keys []string) bool {
		return slices.Contains(keys, "items") || slices.Contains(keys, "kind") && (slices.Contains(keys, "apiVersion") || slices.Contains(keys, "metadata"))
	}
	isPlain := func(keys []string) bool { return !slices.Contains(keys, "sops") }
	switch {
	case err != nil || len(documents) == 0 || kustomization.IsFile(f.Path):
		return ""
	case !slices.ContainsFunc(documents, isPlain) && bytes.Contains(f.Text(), []byte("ENC[")):
		return bundle.Sealed
	case !slices.ContainsFunc(documents, isObject):
		return bundle.Foreign
	}
	return ""
}

// IsHelmfile reports whether a path has a name that helmfile looks for.
func IsHelmfile(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".gotmpl")
	return name == "helmfile.yaml" || name == "helmfile.yml" || filepath.Base(filepath.Dir(path)) == "helmfile.d"
}
