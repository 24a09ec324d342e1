package edit

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
)

// This file locks the files that must not be edited.

// lock keeps the first reason why a file is not edited. A marked file then keeps its mark too.
func (e *Editor) lock(real string, why refusal) {
	e.locked[real] = cmp.Or(e.locked[real], why)
	if _, isMarked := e.originals[real]; isMarked {
		e.stays[real] = why
	}
}

// lockFilesOfOthers locks each file that the run was not given, or that a root uses which cannot be built.
func (e *Editor) lockFilesOfOthers() {
	paths := slices.Collect(maps.Keys(e.originals))
	for _, release := range e.now.releases {
		paths = append(paths, release.Files()...)
	}
	all := e.ofAll.with(nil)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if e.given[path] == nil {
			e.lock(path, notGiven(e.display(path)))
		} else if users := all.unbuiltUsersOf(path); len(users) > 0 {
			e.lock(path, usedByUnbuilt(e.display(path), users))
		}
	}
}

// unbuiltUsersOf names the roots that use a file, and whose build has failed or stopped before it gave the file's releases.
func (v *variant) unbuiltUsersOf(real string) []string {
	var names []string
	for _, root := range v.Roots {
		if root.Err == nil && (len(root.Unreached) == 0 || anyIsBuiltFrom(root.Releases, real)) {
			continue
		}
		named := map[string]bool{}
		if root.Name != "" {
			gitops.MarkNamed(v.Builder.Tree, tree.RealPath(root.Name), named)
		}
		if root.Uses(real) || named[real] || named[filepath.Dir(real)] {
			names = append(names, cmp.Or(root.Name, "a Flux Kustomization or an Application"))
		}
	}
	return names
}

// lockFilesThatChangeOtherObjects locks the edited files of each root in which more than releases would be built
// otherwise, as through `replacements`. It reports whether it has locked a file.
func (e *Editor) lockFilesThatChangeOtherObjects(edited tree.Texts) (hasLocked bool) {
	before, after := e.ofAll.with(nil), e.ofAll.with(edited)
	rootsAfter := map[string]*gitops.Root{}
	for _, root := range after.Roots {
		rootsAfter[root.Name] = root
	}
	for _, root := range before.Roots {
		paths := slices.DeleteFunc(slices.Collect(maps.Keys(edited)), func(path string) bool { return !root.Uses(path) })
		rootAfter := rootsAfter[root.Name]
		if len(paths) == 0 || rootAfter == nil || rootAfter.Err != nil {
			continue
		}
		if changed := e.firstChangedObject(before.BuiltBy(root), after.BuiltBy(rootAfter)); changed != "" {
			for _, path := range paths {
				e.lock(path, changesObject(e.display(path), changed, root.Name))
			}
			hasLocked = true
		}
	}
	return hasLocked
}

// firstChangedObject names an object that two builds do not agree on, apart from the objects that deploy, or returns "".
func (e *Editor) firstChangedObject(before, after []manifest.Object) string {
	deploys := func(o manifest.Object) bool {
		kind, _ := e.ofRun.options.Deployers.KindOf(o)
		return kind.Deploys()
	}
	before = slices.DeleteFunc(before, deploys)
	after = slices.DeleteFunc(after, deploys)
	for i, o := range before {
		if i >= len(after) || !yamltree.Equal(kustomize.WithoutOrigin(o.Node), kustomize.WithoutOrigin(after[i].Node)) {
			return o.Kind() + "/" + o.Name()
		}
	}
	return ""
}
