package edit

import (
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/patch"
)

// This file finds the patches that set-placement has written for manifests which are gone since.

// A patchTarget is one object that an entry of patches is for.
type patchTarget struct {
	kind       string
	quotedName string // as a regular expression
}

// filesWithStalePatches returns the real paths of the marked files that have such a patch.
func (e *Editor) filesWithStalePatches() []string {
	if e.scope != Everything {
		return nil
	}
	var paths []string
	for path, original := range e.originals {
		authors := patchTargetsIn(original.Text)
		added := slices.DeleteFunc(patchTargetsIn(e.textNow(path)), func(t patchTarget) bool { return slices.Contains(authors, t) })
		if e.now.lacksAny(added, path) && e.ofAll.with(nil).lacksAny(added, path) && e.ofAll.with(nil).hasBuiltAllUsersOf(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// patchTargetsIn reads the targets that newPatch.entry writes, anywhere in a text. It leaves out our post-renderers.
func patchTargetsIn(text []byte) []patchTarget {
	var targets []patchTarget
	var walk func(*yaml.Node)
	walk = func(n *yaml.Node) {
		if target := yamltree.Get(n, "target"); target != nil && yamltree.Text(n, "patch") != "" && !patch.IsOurs(n) {
			for name := range strings.SplitSeq(strings.Trim(yamltree.Text(target, "name"), "()"), "|") {
				targets = append(targets, patchTarget{yamltree.Text(target, "kind"), name})
			}
		}
		for _, child := range n.Content {
			walk(child)
		}
	}
	documents, _ := stream.Cut(text, 1).Objects() // the build tells of an error
	for _, document := range documents {
		walk(document)
	}
	return targets
}

// lacksAny reports whether some target of a file's patches is none of the manifests that are built with the file.
func (v *variant) lacksAny(targets []patchTarget, real string) bool {
	if len(targets) == 0 {
		return false
	}
	isBuilt := map[patchTarget]bool{}
	withoutFile := lists.Keep(v.sourcesOf[""], func(s *Source) bool { return s.layers[0].File == "" })
	for _, s := range slices.Concat(v.sourcesOf[real], withoutFile) {
		written := manifest.Object{Node: s.layers[0].Node}
		isBuilt[patchTarget{written.Kind(), regexp.QuoteMeta(written.Name())}] = true
	}
	return slices.ContainsFunc(targets, func(t patchTarget) bool { return !isBuilt[t] })
}

// hasBuiltAllUsersOf is false if a manifest that a file patches may only be out of reach. Any root may have a file that no build uses.
func (v *variant) hasBuiltAllUsersOf(real string) bool {
	users := lists.Keep(v.Roots, func(root *gitops.Root) bool { return root.Uses(real) })
	return v.err == nil && !slices.ContainsFunc(v.destinations, func(d *gitops.Destination) bool {
		isUser := len(users) == 0 || slices.ContainsFunc(users, func(root *gitops.Root) bool { return root.Name == d.Root })
		return isUser && (len(d.Unreached) > 0 || len(d.Broken) > 0 || len(Unfollowed(d)) > 0)
	})
}
