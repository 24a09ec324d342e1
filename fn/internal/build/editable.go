package build

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/bundle"
)

// This file tells which files a run may write values into.

// Editable returns the manifests and patches among some files, by their real paths.
func Editable(files []*repository.File) map[string]*repository.File {
	byPath := map[string]*repository.File{}
	for _, f := range files {
		if f.Kind == "" || f.Kind == bundle.Patches {
			byPath[repository.RealPath(f.Path)] = f
		}
	}
	return byPath
}

// withoutShared returns the editable files but for those that an overlay which the run does not build uses too.
func (r *repo) withoutShared(files []*repository.File) map[string]*repository.File {
	excluded := r.usedByExcluded()
	others := r.usedByOtherOverlays(files)
	editable := Editable(files)
	maps.DeleteFunc(editable, func(path string, _ *repository.File) bool { return excluded[path] || others[path] })
	return editable
}

// usedByExcluded returns the real paths of all that the excluded kustomizations are built from.
func (r *repo) usedByExcluded() map[string]bool {
	var bundles []*Bundle
	for path := range r.excluded {
		if kustomization.IsFile(path) {
			bundles = append(bundles, r.unbuiltBundleOf(filepath.Dir(path)))
		}
	}
	return usedBy(bundles)
}

// usedByOtherOverlays returns the real paths that the kustomizations among some files share with others of the repository.
// One that builds on them is no other overlay, and neither is one that they build on.
func (r *repo) usedByOtherOverlays(files []*repository.File) map[string]bool {
	given := r.unusedKustomizations(files)
	if len(given) == 0 {
		return nil
	}
	built := usedBy(parallel.Map(given, r.unbuiltBundleOf))
	dirs := slices.DeleteFunc(r.allKustomizations(), func(dir string) bool { return built[dir] })
	shared := usedBy(slices.DeleteFunc(parallel.Map(dirs, r.unbuiltBundleOf), func(b *Bundle) bool {
		return slices.ContainsFunc(given, func(dir string) bool { return b.used[dir] })
	}))
	maps.DeleteFunc(shared, func(path string, _ bool) bool { return !built[path] })
	return shared
}

// allKustomizations returns the folders of those in the repository, but for what is hidden or cannot be read.
func (r *repo) allKustomizations() []string {
	var dirs []string
	_ = filepath.WalkDir(r.root, func(name string, entry fs.DirEntry, err error) error { // it returns no error
		switch {
		case err != nil, entry.IsDir() && name != r.root && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case kustomization.IsFile(name):
			dirs = append(dirs, filepath.Dir(name))
		}
		return nil
	})
	return dirs
}
