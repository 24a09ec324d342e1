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

// A Problem says that an object gets no patch, or that its patch may not take effect.
type Problem struct {
	Subject rewrite.Subject
	Reason  Reason
}

// A Reason is the cause of a Problem.
type Reason int

// The reasons. Only for the first two is there no patch.
const (
	Nameless       Reason = iota // it has only a generateName
	Ambiguous                    // another object that needs another patch has its identity
	Hook                         // Flux may not post-render it
	Overridden                   // a patch of the user's own speaks of placement, and comes later
	AlreadyPatched               // the input has its patch in it, which a chart's own output never should
)

// Written is a carrier's object with its new patches.
type Written struct {
	Object   *yaml.Node
	Problems []Problem
	Removed  []string // the targets that had a patch, and have none now

	patched []*Change
}

// Write replaces the carrier's earlier patches with the patches for the changes. It needs a change for every object of the
// input, even for an object that stays as it is, since a patch must not match that object.
func (c *Carrier) Write(changes []*Change) (Written, error) {
	var (
		patched  []*Change
		patches  []*yaml.Node
		problems []Problem
	)
	input := indexOf(changes)
	for _, change := range changes {
		if change.applied != nil && c.kind == helmRelease {
			if !change.hasEditsOf(change.applied) {
				return Written{}, yamltree.Errorf(change.applied, "the input already has this patch in it, as what `helm get manifest` prints does. "+
					"Give it the output of `helm template`. If the chart itself now has that placement, delete the patch")
			}
			problems = append(problems, Problem{change.Subject, AlreadyPatched})
		}
		if len(change.operations) == 0 {
			continue
		}
		duplicates := slices.DeleteFunc(slices.Clone(input.sameName(change)), func(other *Change) bool { return !change.hasIdentityOf(other) })
		switch {
		case change.name == "":
			problems = append(problems, Problem{change.Subject, Nameless})
		case slices.ContainsFunc(duplicates, change.differsFrom):
			problems = append(problems, Problem{change.Subject, Ambiguous})
		case duplicates[0] == change: // one patch serves them all
			patch, err := c.patchFor(change, input)
			if err != nil {
				return Written{}, err
			}
			patches = append(patches, patch)
			patched = append(patched, change)
			problems = append(problems, c.deliveryProblems(change)...)
		}
	}
	return Written{Object: c.with(patches), Problems: problems, Removed: c.removed(patches, patched), patched: patched}, nil
}

type kindAndName struct {
	kind, name string
}

// An inputIndex holds what a patch's target must know of the other objects of the input.
type inputIndex struct {
	byName         map[kindAndName][]*Change
	unchangedNames map[string][]string  // by kind
	patchedAs      map[kindAndName]bool // the names that objects have when the patches apply, as far as a build has shown them
}

func indexOf(changes []*Change) inputIndex {
	input := inputIndex{
		byName:         map[kindAndName][]*Change{},
		unchangedNames: map[string][]string{},
		patchedAs:      map[kindAndName]bool{},
	}
	for _, change := range changes {
		key := kindAndName{change.kind, change.name}
		input.byName[key] = append(input.byName[key], change)
		input.patchedAs[kindAndName{change.kind, change.patchedAs}] = true
		if len(change.operations) == 0 {
			input.unchangedNames[change.kind] = append(input.unchangedNames[change.kind], change.name)
		}
	}
	return input
}

// sameName returns the changes of all objects with the kind and name of the changed object, in any group and namespace.
func (input inputIndex) sameName(change *Change) []*Change {
	return input.byName[kindAndName{change.kind, change.name}]
}

// patchFor returns the entry of a list of patches that makes the change.
func (c *Carrier) patchFor(change *Change, input inputIndex) (*yaml.Node, error) {
	tested := *change
	tested.operations = slices.Concat(c.nameTest(change, input), change.operations)
	return c.patch(&tested, c.target(change, input))
}

// hasIdentityOf reports whether two objects with the same kind and name also have the same group and namespace.
func (c *Change) hasIdentityOf(other *Change) bool {
	return c.group == other.group && cmp.Or(c.namespace, resid.DefaultNamespace) == cmp.Or(other.namespace, resid.DefaultNamespace)
}

func (c *Change) differsFrom(other *Change) bool {
	return !slices.EqualFunc(c.operations, other.operations, func(a, b operation) bool {
		return a.op == b.op && a.path == b.path && yamltree.Equal(a.value, b.value)
	})
}

// patch returns the change as a target and a patch. In a Flux Kustomization it escapes each $, or the parent Kustomization
// would substitute ${VAR} with its own values. Parsing the patch removes the escape, so the manifest has the variable.
func (c *Carrier) patch(change *Change, target *yaml.Node) (*yaml.Node, error) {
	text, err := change.text()
	if c.kind == fluxKustomization {
		text = strings.ReplaceAll(text, "$", `\u0024`)
	}
	literal := yamltree.String(text)
	literal.Style = yaml.LiteralStyle
	return yamltree.With(yamltree.With(yamltree.Map(), "target", target), "patch", literal), err
}

// deliveryProblems returns the reasons why a patch that was written may not take effect.
func (c *Carrier) deliveryProblems(change *Change) []Problem {
	var problems []Problem
	strategy := yamltree.Text(c.node, "spec", "postRenderStrategy")
	if c.kind == helmRelease && change.isHook && strategy != "combined" && strategy != "separate" {
		problems = append(problems, Problem{change.Subject, Hook})
	}
	overrides := func(patch *yaml.Node) bool {
		name := yamltree.Text(patch, "target", "name")
		mayMatchName := name == "" || name == change.name || regexp.QuoteMeta(name) != name
		return !IsOurs(patch) && workload.NamesPlacement(yamltree.Text(patch, "patch")) && mayMatchName &&
			cmp.Or(yamltree.Text(patch, "target", "kind"), change.kind) == change.kind
	}
	later := c.patches()
	if c.kind == kustomization {
		later = yamltree.Items(yamltree.Get(c.node, "patchesJson6902"))
	}
	if !c.followsOthers && slices.ContainsFunc(later, overrides) {
		problems = append(problems, Problem{change.Subject, Overridden})
	}
	return problems
}

// with puts the patches where the earlier patches were. If there were none, they go where the input was taken: before the
// user's own for what a controller renders, and after them for what kustomize builds.
func (c *Carrier) with(patches []*yaml.Node) *yaml.Node {
	root := c.node
	lists := c.lists(c.node)
	current := slices.IndexFunc(lists, func(list yamltree.Path) bool { return slices.ContainsFunc(yamltree.Items(list.In(root)), IsOurs) })
	switch {
	case current < 0 && len(patches) == 0:
		return root
	case c.followsOthers && len(patches) > 0:
		root = c.with(nil)
		return withRenderer(root, len(yamltree.Items(renderers.In(root))), patches)
	case current < 0 && c.kind == helmRelease:
		return withRenderer(root, 0, patches)
	}
	for i, list := range slices.Backward(lists) {
		old := yamltree.Items(list.In(root))
		if i == max(current, 0) {
			root = c.set(root, list, c.replace(old, patches))
		} else if slices.ContainsFunc(old, IsOurs) {
			root = c.set(root, list, c.replace(old, nil))
		}
	}
	return root
}

// withRenderer inserts a post-renderer into a HelmRelease.
func withRenderer(root *yaml.Node, at int, patches []*yaml.Node) *yaml.Node {
	renderer := yamltree.Path{}.Join("kustomize.patches").Set(nil, yamltree.WithItems(nil, patches))
	old := renderers.In(root)
	return renderers.Set(root, yamltree.WithItems(old, slices.Insert(slices.Clone(yamltree.Items(old)), at, renderer)))
}

// replace returns old with patches in place of ours. A patch that has not changed keeps its node, and so its text.
func (c *Carrier) replace(old, patches []*yaml.Node) []*yaml.Node {
	patches = slices.Clone(patches)
	for i, patch := range patches {
		if same := slices.IndexFunc(old, func(other *yaml.Node) bool { return yamltree.Equal(patch, other) }); same >= 0 {
			patches[i] = old[same]
		}
	}
	own := slices.DeleteFunc(slices.Clone(old), IsOurs)
	at := slices.IndexFunc(old, IsOurs)
	if at < 0 && c.kind == kustomization {
		at = len(own)
	}
	return slices.Insert(own, max(at, 0), patches...)
}

// set gives a list its items. With none, it removes the list, and the parents that held only that.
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
	case c.kind == application || c.kind == fluxInstance:
		root = holder.Set(root, nil)
	case c.kind == helmRelease:
		renderer := holder.Parent().In(root)
		rest := slices.DeleteFunc(slices.Clone(renderers.In(root).Content), func(n *yaml.Node) bool { return n == renderer })
		if len(rest) == 0 {
			return renderers.Set(root, nil)
		}
		root = renderers.Set(root, yamltree.WithItems(renderers.In(root), rest))
	}
	return root
}
