package gitops

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
)

// This file follows the objects that install a deployer, and that name the folder from which the deployer starts.

// followBootstraps makes a root of each such folder. That root takes the place of the roots that it deploys.
func (e *Expansion) followBootstraps() {
	var added []*Root
	used := usedBy(e.Roots)
	for _, root := range e.Roots {
		for _, o := range e.newBootstrapsOf(root, used) {
			if started := e.bootstrap(o); started != nil {
				added = append(added, started)
			}
		}
	}
	if len(added) == 0 {
		return
	}
	parallel.Each(added, e.work)
	isReplaced := func(root *Root) bool {
		return root.files == nil && slices.ContainsFunc(added, func(other *Root) bool { return other.Name == root.Name })
	}
	e.Roots = slices.Concat(added, slices.DeleteFunc(e.Roots, isReplaced))
	slices.SortStableFunc(e.Roots[:e.firstRootOfFiles()], func(a, b *Root) int { return cmp.Compare(a.Name, b.Name) })
	e.dropWhatOthersDeploy()
	e.followBootstraps()
}

// newBootstrapsOf returns each object once.
func (e *Expansion) newBootstrapsOf(root *Root, used map[string]bool) []deployed {
	var found []deployed
	for _, o := range slices.Concat(root.loose, root.built, root.rendered()) {
		if e.kindOf(o.Object).Bootstrap == nil || root.bootstraps[o.Node] || o.isBuiltElsewhere(used) {
			continue
		}
		root.bootstraps[o.Node] = true
		if !o.IsSealed() && !e.Builder.ExcludesFile(o.File) {
			found = append(found, o)
		}
	}
	return found
}

// bootstrap returns the root that an object starts, with nothing built yet. It returns nil if that root is known,
// or if the folder is not in the working tree. The object's own root then has what there is to say.
func (e *Expansion) bootstrap(o deployed) *Root {
	own := o.root
	generated, err := e.kindOf(o.Object).Bootstrap(o.Object, e.envOf(o))
	if err != nil {
		own.Err = errors.Join(own.Err, fmt.Errorf("%s: line %d: %s: %w", o.File, o.Line, o.Object, err))
	}
	own.Unreached = lists.Unique(append(own.Unreached, generated.Unreached...))
	dir := e.folderDeployedBy(generated.Objects)
	if dir == "" {
		own.add(o.with(generated.Objects))
		e.work(own)
		return nil
	}
	name := e.Builder.Display(dir)
	if e.bootstrapped[dir] || o.isFromChart && own.folder == name {
		return nil
	}
	e.bootstrapped[dir] = true
	root := newRoot(name)
	root.folder = name
	root.add(step{root: root}.with(generated.Objects))
	return root
}

// folderDeployedBy returns the real path of the folder of the working tree that one of some objects deploys, or "".
func (e *Expansion) folderDeployedBy(objects []manifest.Object) string {
	for _, o := range objects {
		_, deployer := e.options.Deployers.KindOf(o)
		if deployer == nil {
			continue
		}
		for _, folder := range deployer.Folders(o, e.envWith(CatalogOf(objects))) {
			if folder.IsBuilt() && tree.IsBelow(e.Builder.Root, folder.Path) {
				return folder.Path
			}
		}
	}
	return ""
}
