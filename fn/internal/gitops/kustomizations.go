package gitops

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/kustomization"
)

// unusedKustomizations returns the folders of the kustomizations that no other kustomization names. A Component is never built by itself.
func unusedKustomizations(t tree.Tree, files []*tree.File) []string {
	dirs, named := map[string]bool{}, map[string]bool{}
	for _, f := range files {
		if f.Kind != "" || f.Root == "" || !kustomization.IsFile(f.Path) {
			continue
		}
		dir, k := tree.RealPath(filepath.Dir(f.Path)), kustomization.Parse(string(f.Text()))
		if group, _, _ := strings.Cut(k.APIVersion, "/"); strings.Contains(group, ".") && group != "kustomize.config.k8s.io" {
			continue // a manifest, such as Flux's Kustomization
		}
		dirs[dir] = k.Kind != "Component"
		//nolint:staticcheck // repositories still have bases
		for _, entry := range slices.Concat(k.Resources, k.Components, k.Bases, k.Transformers, k.Generators) {
			named[tree.RealPath(filepath.Join(dir, entry))] = true
		}
	}
	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(dirs)), func(dir string) bool { return !dirs[dir] || named[dir] })
	// Kustomizations that only name each other are a cycle, which building one of them tells.
	reached := map[string]bool{}
	for _, dir := range unused {
		MarkNamed(t, dir, reached)
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		if dirs[dir] && !reached[dir] && MarkNamed(t, dir, reached) {
			unused = append(unused, dir)
		}
	}
	return unused
}

// MarkNamed marks a folder and all that its kustomization leads to. It reports whether any of that leads back to the folder.
func MarkNamed(t tree.Tree, start string, marked map[string]bool) (isCycle bool) {
	marked[start] = true
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		k, _ := kustomization.In(queue[0], t.TextOf)
		for _, entry := range slices.Concat(k.Resources, k.Components, k.Bases) { //nolint:staticcheck // likewise
			dir := tree.RealPath(filepath.Join(queue[0], entry))
			isCycle = isCycle || dir == start
			if !marked[dir] {
				marked[dir] = true
				queue = append(queue, dir)
			}
		}
	}
	return isCycle
}
