package edit

import (
	"cmp"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
)

// This file writes the new entries of a list of patches.

// A newPatch makes the same changes in some objects of one kind.
type newPatch struct {
	*editedLayer          // of the first object
	names        []string // as the manifests have them, by which kustomize matches an object too
}

// nameOfSeveral is in a merge patch for several objects. kustomize wants a name there, and goes by the target.
const nameOfSeveral = "each-target"

// newPatchesFor returns the entries for some layers of one list. Objects that need the same patch share an entry.
func newPatchesFor(layers []*editedLayer) []*yaml.Node {
	type likeness struct{ kind, namespace, text string }
	var patches []*newPatch
	byLikeness := map[likeness]*newPatch{}
	for _, l := range layers {
		written := manifest.Object{Node: l.Node}
		key := likeness{written.Kind(), l.namespaceToTarget(), string(l.patchText(nameOfSeveral))}
		if byLikeness[key] == nil {
			byLikeness[key] = &newPatch{editedLayer: l}
			patches = append(patches, byLikeness[key])
		}
		byLikeness[key].names = append(byLikeness[key].names, written.Name())
	}
	return lists.Map(patches, (*newPatch).entry)
}

func (p *newPatch) entry() *yaml.Node {
	names := lists.Unique(p.names)
	name, pattern := names[0], strings.Join(lists.Map(names, regexp.QuoteMeta), "|")
	if len(names) > 1 {
		pattern = "(" + pattern + ")"
	}
	if len(names) > 1 || strings.Contains(name, "$") { // the patch itself may have its variables replaced
		name = nameOfSeveral
	}
	target := manifest.MapOf("kind", yamltree.Text(p.Node, "kind"), "name", pattern)
	if namespace := p.namespaceToTarget(); namespace != "" {
		target = yamltree.With(target, "namespace", yamltree.String(regexp.QuoteMeta(namespace)))
	}
	return yamltree.With(yamltree.With(yamltree.Map(), "target", target), "patch", manifest.Literal(p.patchText(name)))
}

// namespaceToTarget returns "" if the kind and the name tell the layer's object from all others.
func (l *editedLayer) namespaceToTarget() string {
	if !l.hasNamesake {
		return ""
	}
	return cmp.Or(manifest.Object{Node: l.Node}.Namespace(), "default")
}

// patchText takes the name that a merge patch is to have.
func (l *editedLayer) patchText(name string) []byte {
	if l.Kind == kustomize.NewOperations {
		return document.Format(yamltree.WithItems(nil, operationsFor(l.changes, l.Node)))
	}
	patch := manifest.MapOf("apiVersion", yamltree.Text(l.Node, "apiVersion"), "kind", yamltree.Text(l.Node, "kind"))
	return document.Format(l.withValues(yamltree.With(patch, "metadata", manifest.MapOf("name", name))))
}
