package patch

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// A Snag is a reason why a change may not arrive.
type Snag struct {
	Subject rewrite.Subject
	Why     SnagKind
}

// A SnagKind is one such reason.
type SnagKind int

// The reasons. Only for the first two is there no patch.
const (
	Nameless       SnagKind = iota // it has only a generateName
	Ambiguous                      // another object that needs another patch has its identity
	Hook                           // Flux may not post-render it
	Overridden                     // a patch of the user's own speaks of placement, and comes later
	AlreadyPatched                 // the input has its patch in it, which a chart's own output never should
)

// Written is a carrier's object with its new patches.
type Written struct {
	Object  *yaml.Node
	Snags   []Snag
	Removed []string // the targets that had a patch, and have none now
}

// Write puts patches for the changes, which are those of all the objects, in place of the earlier ones.
func (c *Carrier) Write(changes []*Change) (Written, error) {
	var (
		patched []*Change
		patches []*yaml.Node
		snags   []Snag
	)
	byName, unchanged := map[[2]string][]*Change{}, map[string][]string{}
	for _, change := range changes {
		byName[[2]string{change.kind, change.name}] = append(byName[[2]string{change.kind, change.name}], change)
		if len(change.operations) == 0 {
			unchanged[change.kind] = append(unchanged[change.kind], change.name)
		}
	}
	prefixes := c.possiblePrefixes(changes)
	for _, change := range changes {
		if change.applied != nil && c.breed == helmRelease {
			if !change.hasEditsOf(change.applied) {
				return Written{}, yamltree.Errorf(change.applied, "the input already has this patch in it, as what `helm get manifest` prints does. "+
					"Give it the output of `helm template`. If the chart itself now has that placement, delete the patch")
			}
			snags = append(snags, Snag{change.Subject, AlreadyPatched})
		}
		if len(change.operations) == 0 {
			continue
		}
		namesakes := byName[[2]string{change.kind, change.name}]
		twins := slices.DeleteFunc(slices.Clone(namesakes), func(other *Change) bool { return !change.isTwinOf(other) })
		switch {
		case change.name == "":
			snags = append(snags, Snag{change.Subject, Nameless})
		case slices.ContainsFunc(twins, change.differsFrom):
			snags = append(snags, Snag{change.Subject, Ambiguous})
		case twins[0] == change:
			guarded, target := *change, c.target(change, namesakes, prefixes)
			if guard := c.guard(change, unchanged[change.kind]); guard != nil { // which holds for one name only
				guarded.operations, target = slices.Concat(guard, change.operations), c.target(change, namesakes, nil)
			}
			patch, err := c.patch(&guarded, target)
			if err != nil {
				return Written{}, err
			}
			patches = append(patches, patch)
			patched = append(patched, change)
			snags = append(snags, c.doubts(change)...)
		}
	}
	return Written{c.with(patches), snags, c.removed(patches, patched)}, nil
}

func (c *Change) isTwinOf(other *Change) bool {
	return c.group == other.group && cmp.Or(c.namespace, resid.DefaultNamespace) == cmp.Or(other.namespace, resid.DefaultNamespace)
}

func (c *Change) differsFrom(other *Change) bool {
	return !slices.EqualFunc(c.operations, other.operations, func(a, b operation) bool { return a.op == b.op && a.path == b.path && yamltree.Equal(a.value, b.value) })
}

// patch hides a variable from the Kustomization that applies a Flux Kustomization, which would fill it in too early. The
// escape is gone when the patch is parsed, so the variable is filled in where it would have been: in the manifest.
func (c *Carrier) patch(change *Change, target *yaml.Node) (*yaml.Node, error) {
	text, err := change.text()
	if c.breed == fluxKustomization {
		text = strings.ReplaceAll(text, "$", `\u0024`)
	}
	literal := yamltree.String(text)
	literal.Style = yaml.LiteralStyle
	return yamltree.With(yamltree.With(yamltree.Map(), "target", target), "patch", literal), err
}

func (c *Carrier) doubts(change *Change) []Snag {
	var snags []Snag
	if strategy := yamltree.Text(c.node, "spec", "postRenderStrategy"); c.breed == helmRelease && change.isHook && strategy != "combined" && strategy != "separate" {
		snags = append(snags, Snag{change.Subject, Hook})
	}
	overrides := func(patch *yaml.Node) bool {
		name := yamltree.Text(patch, "target", "name")
		return !isOurs(patch) && workload.NamesPlacement(yamltree.Text(patch, "patch")) && (name == "" || name == change.name || regexp.QuoteMeta(name) != name) &&
			cmp.Or(yamltree.Text(patch, "target", "kind"), change.kind) == change.kind
	}
	later := c.patches()
	if c.breed == kustomization {
		later = yamltree.Items(yamltree.Get(c.node, "patchesJson6902"))
	}
	if slices.ContainsFunc(later, overrides) {
		snags = append(snags, Snag{change.Subject, Overridden})
	}
	return snags
}

// with puts the patches where the earlier ones were. If there were none, they go where the input was taken: before the
// user's own for what a controller renders, and after them for what kustomize builds.
func (c *Carrier) with(patches []*yaml.Node) *yaml.Node {
	root, lists := c.node, c.lists(c.node)
	home := slices.IndexFunc(lists, func(list yamltree.Path) bool { return slices.ContainsFunc(yamltree.Items(list.In(root)), isOurs) })
	switch {
	case home < 0 && len(patches) == 0:
		return root
	case home < 0 && c.breed == helmRelease:
		renderer := yamltree.Path{}.Join("kustomize.patches").Set(nil, yamltree.WithItems(nil, patches))
		return renderers.Set(root, yamltree.WithItems(renderers.In(root), slices.Insert(slices.Clone(yamltree.Items(renderers.In(root))), 0, renderer)))
	}
	for i, list := range slices.Backward(lists) {
		old := yamltree.Items(list.In(root))
		if i == max(home, 0) {
			root = c.set(root, list, c.replace(old, patches))
		} else if slices.ContainsFunc(old, isOurs) {
			root = c.set(root, list, c.replace(old, nil))
		}
	}
	return root
}

// replace keeps the node of a patch that has not changed, and so its text.
func (c *Carrier) replace(old, patches []*yaml.Node) []*yaml.Node {
	patches = slices.Clone(patches)
	for i, patch := range patches {
		if same := slices.IndexFunc(old, func(other *yaml.Node) bool { return yamltree.Equal(patch, other) }); same >= 0 {
			patches[i] = old[same]
		}
	}
	own, at := slices.DeleteFunc(slices.Clone(old), isOurs), slices.IndexFunc(old, isOurs)
	if at < 0 && c.breed == kustomization {
		at = len(own)
	}
	return slices.Insert(own, max(at, 0), patches...)
}

// set takes away what holds nothing once the list is empty.
func (c *Carrier) set(root *yaml.Node, list yamltree.Path, items []*yaml.Node) *yaml.Node {
	if slices.Equal(items, yamltree.Items(list.In(root))) {
		return root
	}
	if len(items) > 0 || yamltree.Text(root, "kind") == "Component" { // which kustomize refuses if it is empty
		return list.Set(root, yamltree.WithItems(list.In(root), items))
	}
	root = list.Set(root, nil)
	switch holder := list.Parent(); {
	case len(holder.In(root).Content) > 0 || c.needsKustomizeKey:
	case c.breed == application || c.breed == fluxInstance:
		root = holder.Set(root, nil)
	case c.breed == helmRelease:
		renderer := holder.Parent().In(root)
		rest := slices.DeleteFunc(slices.Clone(renderers.In(root).Content), func(n *yaml.Node) bool { return n == renderer })
		if len(rest) == 0 {
			return renderers.Set(root, nil)
		}
		root = renderers.Set(root, yamltree.WithItems(renderers.In(root), rest))
	}
	return root
}
