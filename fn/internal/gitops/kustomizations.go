package gitops

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
)

// An Outline says which paths the kustomizations of a repository name. It reads each kustomization once, and is not for concurrent use.
type Outline struct {
	tree    tree.Tree
	entries map[string][]string // the real paths of the resources and components, by real folder
}

// OutlineOf returns an Outline that has read nothing yet.
func OutlineOf(t tree.Tree) Outline {
	return Outline{t, map[string][]string{}}
}

// note returns the real paths of a kustomization's resources and components.
func (o Outline) note(dir string, k kustomization.Kustomization) []string {
	o.entries[dir] = realPathsIn(dir, slices.Concat(k.Resources, k.Components, k.Bases)) //nolint:staticcheck // repositories still have bases
	return o.entries[dir]
}

func realPathsIn(dir string, entries []string) []string {
	return lists.Map(entries, func(entry string) string { return tree.RealPath(filepath.Join(dir, entry)) })
}

func (o Outline) entriesOf(dir string) []string {
	if entries, isRead := o.entries[dir]; isRead {
		return entries
	}
	var k kustomization.Kustomization
	if o.tree.IsDir(dir) {
		k, _ = kustomization.In(dir, o.tree.TextOf)
	}
	return o.note(dir, k)
}

// unusedKustomizations returns the folders of the kustomizations that no other kustomization names. A Component is never built by itself.
func (o Outline) unusedKustomizations(files []*tree.File) []string {
	dirs, named := map[string]bool{}, map[string]bool{}
	files = lists.Keep(files, (*tree.File).IsListedKustomization)
	for i, k := range parallel.Map(files, func(f *tree.File) kustomization.Kustomization { return kustomization.Parse(string(f.Text())) }) {
		dir := tree.RealPath(filepath.Dir(files[i].Path))
		if group, _, _ := strings.Cut(k.APIVersion, "/"); strings.Contains(group, ".") && group != "kustomize.config.k8s.io" {
			continue // a manifest, such as Flux's Kustomization
		}
		dirs[dir] = k.Kind != "Component"
		for _, path := range slices.Concat(o.note(dir, k), realPathsIn(dir, slices.Concat(k.Transformers, k.Generators))) {
			named[path] = true
		}
	}
	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(dirs)), func(dir string) bool { return !dirs[dir] || named[dir] })
	// Kustomizations that only name each other are a cycle, which building one of them tells.
	reached := map[string]bool{}
	for _, dir := range unused {
		o.MarkNamed(dir, reached)
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		if dirs[dir] && !reached[dir] && o.MarkNamed(dir, reached) {
			unused = append(unused, dir)
		}
	}
	return unused
}

// MarkNamed marks a folder and all that its kustomization leads to. It reports whether any of that leads back to the folder.
func (o Outline) MarkNamed(start string, marked map[string]bool) (isCycle bool) {
	marked[start] = true
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		for _, dir := range o.entriesOf(queue[0]) {
			isCycle = isCycle || dir == start
			if !marked[dir] {
				marked[dir] = true
				queue = append(queue, dir)
			}
		}
	}
	return isCycle
}
