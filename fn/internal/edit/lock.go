package edit

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/bundle"
)

// This file locks the files that must not be edited.

// lock keeps the first reason why a file is not edited. A marked file then keeps its mark too.
func (e *Editor) lock(real string, why refusal) {
	e.locked[real] = cmp.Or(e.locked[real], why)
	if _, isMarked := e.originals[real]; isMarked {
		e.stays[real] = why
	}
}

// lockFiles locks each file that may not be edited, or that is used by what cannot be built.
func (e *Editor) lockFiles() {
	all := e.ofAll.with(nil)
	if e.now.err != nil {
		all = e.ofAll.with(e.restoredTexts())
	}
	outOfReach := e.usersOutOfReach(all)
	for _, path := range lists.Unique(slices.Concat(slices.Sorted(maps.Keys(e.originals)), slices.Sorted(maps.Keys(e.authors.rootsOf)))) {
		name := e.display(path)
		switch users := all.unbuiltUsersOf(path); {
		case e.authors.Builder.IsInCopy(path):
			e.lock(path, notInWorkingTree(name))
		case e.editable[path] == nil:
			e.lock(path, notGiven(name))
		case len(users) > 0:
			e.lock(path, usedByUnbuilt(name, users))
		case outOfReach[path].Node != nil:
			e.lock(path, usedOutOfReach(name, outOfReach[path]))
		default:
			if why := e.whyNoNewEdit(path); why != (refusal{}) {
				e.locked[path] = why
			}
		}
	}
}

// whyNoNewEdit says why an editable file would not keep an edit, or would not bring it to the cluster. An earlier edit may still be taken back.
func (e *Editor) whyNoNewEdit(real string) refusal {
	switch name := e.display(real); {
	case isGenerated(e.textNow(real)):
		return generated(name)
	case e.ofRun.repository.IsInSubmodule(real):
		return inSubmodule(name)
	case e.ignored[real]:
		return ignoredByGit(name)
	case e.scope == Everything && e.editable[real].Kind != bundle.Foreign && strings.EqualFold(filepath.Ext(real), ".json"):
		return withoutComments(name)
	}
	return refusal{}
}

// ignoredFiles returns the files that git ignores, among those that a deployer builds from.
func (e *Editor) ignoredFiles() map[string]bool {
	repository := e.ofRun.repository
	var paths []string
	for _, s := range e.authors.sources {
		if s.isDeployed {
			paths = append(paths, slices.Concat(lists.Map(s.withValuesFiles(), (*Source).files)...)...)
		}
	}
	isOwn := func(real string) bool {
		return e.editable[real] != nil && tree.IsBelow(repository.Root, real) && !repository.IsInSubmodule(real)
	}
	return e.ofRun.options.Remotes.Ignored(repository.Root, lists.Keep(lists.Unique(paths), isOwn))
}

// doNotEdit matches those words in a comment at the top of a file, or in capitals in any comment that starts a line.
var doNotEdit = pattern.Lazy(`\A(?:(?:#.*|---.*|\s*)\n)*#.*(?i:do not edit)|(?m:^#.*DO NOT EDIT)`)

func isGenerated(text []byte) bool {
	return bytes.Contains(bytes.ToLower(text), []byte("do not edit")) && doNotEdit().Match(text)
}

// unbuiltUsersOf names the roots that use a file, and whose build has failed or stopped before it gave the file's sources.
func (v *variant) unbuiltUsersOf(real string) []string {
	var names []string
	for _, root := range v.Roots {
		if root.Err == nil && (len(root.Unreached) == 0 || slices.Contains(v.rootsOf[real], root.Name)) {
			continue
		}
		named := v.namedBy(root)
		if root.Uses(real) || named[real] || named[filepath.Dir(real)] {
			names = append(names, cmp.Or(root.Name, "a Flux Kustomization or an Application"))
		}
	}
	return names
}

// namedBy returns the real paths that a root's kustomizations name, whether or not its build has got that far.
func (v *variant) namedBy(root *gitops.Root) map[string]bool {
	if v.named[root] == nil && root.Name != "" {
		v.named[root] = map[string]bool{}
		gitops.OutlineOf(v.Builder.Tree).MarkNamed(tree.RealPath(root.Name), v.named[root])
	}
	return v.named[root]
}

// lockNewFilesThatDeployMore locks the files to create if a deployer would take one of them, or its folder, for more to deploy.
// It reports whether it has locked a file.
func (e *Editor) lockNewFilesThatDeployMore(edited tree.Texts) bool {
	created := lists.Keep(slices.Sorted(maps.Keys(edited)), func(path string) bool { return e.editable[path].IsNew })
	if len(created) == 0 || slices.Equal(e.ofAll.with(nil).outline(), e.ofAll.with(edited).outline()) {
		return false
	}
	for _, path := range created {
		e.lock(path, deploysMore(e.display(path)))
	}
	return true
}

// outline names the objects of each root, and says whether the root fails.
func (v *variant) outline() []string {
	var lines []string
	for _, root := range v.Roots {
		lines = append(lines, fmt.Sprint(root.Name, root.Err != nil))
		lines = append(lines, lists.Map(v.BuiltBy(root), manifest.Object.ID)...)
	}
	return lines
}

// lockFilesThatChangeOtherObjects locks the edited files of each root in which more than the updates' sources would be built
// otherwise, as through `replacements`. It reports whether it has locked a file.
func (e *Editor) lockFilesThatChangeOtherObjects(edited tree.Texts, updates []*Update) (hasLocked bool) {
	mayChange := map[string]bool{}
	for _, u := range updates {
		if u.IsPending || !u.isKept() && e.isEdited(u.main) {
			mayChange[u.manifestID()] = true
		}
	}
	before, after := e.ofAll.with(nil), e.ofAll.with(edited)
	rootsAfter := map[string]*gitops.Root{}
	for _, root := range after.Roots {
		rootsAfter[root.Name] = root
	}
	for _, root := range before.Roots {
		paths := slices.DeleteFunc(slices.Collect(maps.Keys(edited)), func(path string) bool { return !root.Uses(path) })
		rootAfter := rootsAfter[root.Name]
		if len(paths) == 0 || rootAfter == nil || rootAfter.Err != nil || root.Err != nil {
			continue
		}
		if changed := firstChanged(e.otherObjects(before, root, mayChange), e.otherObjects(after, rootAfter, mayChange)); changed != "" {
			for _, path := range paths {
				e.lock(path, changesObject(e.display(path), changed, root.Name))
			}
			hasLocked = true
		}
	}
	return hasLocked
}

// otherObjects returns what is built for a root, without the objects that deploy, what helmCharts render, and some manifests.
func (e *Editor) otherObjects(v *variant, root *gitops.Root, manifestIDs map[string]bool) []manifest.Object {
	return slices.DeleteFunc(v.BuiltBy(root), func(o manifest.Object) bool {
		kind, _ := e.ofRun.options.Deployers.KindOf(o)
		written := asLayer(v.Builder.LayersOf(o)[0])
		return kind.Deploys() || written.Inflation != nil || manifestIDs[written.manifestID()]
	})
}

// firstChanged names an object that two builds do not agree on, or returns "".
func firstChanged(before, after []manifest.Object) string {
	for i, o := range before {
		if i >= len(after) || !yamltree.Equal(kustomize.WithoutOrigin(o.Node), kustomize.WithoutOrigin(after[i].Node)) {
			return kindAndName(o)
		}
	}
	if len(after) > len(before) {
		return kindAndName(after[len(before)])
	}
	return ""
}
