package build

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/workload"
)

// This file finds who else uses the files of a run: the rest of its repository.

// wholeRepository returns all the files of a run's repository, or nil if the run has them all.
func (r *repo) wholeRepository(given []*repository.File) ([]*repository.File, error) {
	isOfRoot := func(f *repository.File) bool { return f.Root != "" && repository.RealPath(f.Root) == r.root }
	isHiddenOverlay := func(f *repository.File) bool { return f.Kind == bundle.Hidden && kustomization.IsFile(f.Path) }
	if len(r.excluded) == 0 && slices.ContainsFunc(given, isOfRoot) && !slices.ContainsFunc(given, isHiddenOverlay) {
		return nil, nil
	}
	paths := []string{r.display(r.root)}
	listed, _ := repository.List(paths, nil) // reading them tells of any error
	for _, f := range listed {
		if isHiddenOverlay(f) {
			paths = append(paths, filepath.Dir(f.Path))
		}
	}
	for _, f := range given {
		if path := cmp.Or(f.Root, f.Path); f.Kind != bundle.Excluded && !slices.Contains(paths, path) {
			paths = append(paths, path) // it may be in a hidden folder
		}
	}
	files, err := repository.Read(paths, nil, nil)
	if err != nil {
		return nil, fmt.Errorf("looking for the other users of the files to edit: %w", err)
	}
	return slices.DeleteFunc(files, func(f *repository.File) bool { return !r.holds(repository.RealPath(f.Path)) }), nil
}

// notGivenAmong returns the releases of a whole repository that are not the run's own. A release is the run's own also where
// one Flux Kustomization or Application deploys it as the run has built it.
func (e *Editor) notGivenAmong(whole, given *variant) []*Release {
	spare := map[string]int{} // how many more releases of each origin the whole repository has
	isGiven := map[string]bool{}
	for _, release := range given.releases {
		spare[e.originOf(release)]--
		isGiven[release.allLayers()] = true
	}
	for _, release := range whole.releases {
		spare[e.originOf(release)]++
	}
	return slices.DeleteFunc(ReleasesOf(whole.bundles), func(release *Release) bool {
		return isGiven[release.allLayers()] || spare[e.originOf(release)] <= 0
	})
}

func (r *Release) allLayers() string {
	ids := ""
	for _, l := range r.layers {
		ids += l.id() + "\n"
	}
	return ids
}

// reachesRender matches a patch that may change what a release renders, as against how often it is retried.
var reachesRender = regexp.MustCompile(`(?i)values|postRenderers|parameters|chart|source`)

// originOf is the same for two releases that have one manifest, the same patches of what they render, and the same
// overlays apart from the kustomizations that were given or lie beside the manifest.
func (e *Editor) originOf(release *Release) string {
	manifest := release.layers[0]
	origin := manifest.id()
	for _, l := range release.layers[1:] {
		isOverlay := l.isNew() && len(l.field) == 1 && e.given[l.file] == nil && filepath.Dir(l.file) != filepath.Dir(manifest.file)
		if isOverlay || !l.isNew() && reachesRender.MatchString(workload.Text(l.node)) {
			origin += "\n" + l.id()
		}
	}
	return origin
}

// deployedBy names the bundle of a release, or else the last file that has it built.
func (r *Release) deployedBy(display func(real string) string) string {
	return cmp.Or(r.Bundle, display(r.layers[len(r.layers)-1].file))
}

// unbuiltUsersOf names the bundles that use a file, and whose build has failed or stopped before it gave the file's releases.
func (v *variant) unbuiltUsersOf(real string) []string {
	var names []string
	for _, b := range v.bundles {
		hasFile := func(release *Release) bool { return slices.Contains(release.Files(), real) }
		if b.err == nil && (len(b.Unreached) == 0 || slices.ContainsFunc(b.Releases, hasFile)) {
			continue
		}
		named := map[string]bool{}
		if b.Name != "" {
			v.repo.markNamed(repository.RealPath(b.Name), named)
		}
		if b.used[real] || named[real] || named[filepath.Dir(real)] {
			names = append(names, cmp.Or(b.Name, "a Flux Kustomization or an Application"))
		}
	}
	return names
}

// firstChangedObject names an object that two builds of a bundle do not agree on, apart from the releases and what deploys
// them. It returns "" if there is none.
func firstChangedObject(before, after *Bundle) string {
	isEdited := func(o Object) bool { return o.isRelease() || o.isPointer() }
	was, is := slices.DeleteFunc(slices.Clone(before.Objects), isEdited), slices.DeleteFunc(slices.Clone(after.Objects), isEdited)
	for i, o := range was {
		if i >= len(is) || !yamltree.Equal(withoutOrigin(o.Node), withoutOrigin(is[i].Node)) {
			return o.kind() + "/" + o.name()
		}
	}
	return ""
}
