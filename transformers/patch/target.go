package patch

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// target returns a kustomize target that matches the change's object, and no other with that kind and name. Each of its
// values is a regular expression, and to kustomize an object with no namespace is in default.
func (c *Carrier) target(change *Change, input inputIndex, prefixes []string) *yaml.Node {
	sameName := input.sameName(change)
	target := yamltree.Map()
	set := func(key, pattern string) {
		if pattern != "" {
			target = yamltree.WithBefore(target, yamltree.String(key), yamltree.String(pattern), "")
		}
	}
	set("group", c.literal(change.group))
	if change.group == "" && slices.ContainsFunc(sameName, func(other *Change) bool { return other.group != "" }) {
		set("group", "()")
	}
	set("kind", c.literal(change.kind))
	set("name", c.namePattern(c.targetNames(change, input, prefixes)))
	if len(sameName) > 1 || change.namespace != "" && !c.maySetNamespace() {
		set("namespace", c.literal(cmp.Or(change.namespace, resid.DefaultNamespace)))
	}
	return target
}

// nameTest returns a test of the name, if an object that is to stay as it is has the name with a prefix or a suffix. It may
// be a copy, which kustomize would match by the name that it had before.
func (c *Carrier) nameTest(change *Change, unchanged []string) []operation {
	isCopy := func(name string) bool {
		return name != change.name && (strings.HasPrefix(name, change.name) || strings.HasSuffix(name, change.name))
	}
	isRenamed := len(c.possibleNames(change.name, nil)) > 1 || cmp.Or(change.patchedAs, change.name) != change.name
	if c.kind == helmRelease || isRenamed || !slices.ContainsFunc(unchanged, isCopy) {
		return nil
	}
	return []operation{{"test", "/metadata/name", yamltree.String(change.name)}}
}

// mayRename reports whether the objects may be renamed after they are patched, by something outside this file. Flux and Argo CD add
// their patches to the source's own kustomization.
func (c *Carrier) mayRename() bool {
	return c.kind == fluxKustomization || c.kind == application || yamltree.Get(c.node, "transformers") != nil
}

// maySetNamespace reports whether the objects may have another namespace when they are patched. A chart gives them the one
// that it is rendered for.
func (c *Carrier) maySetNamespace() bool {
	return c.mayRename() || c.kind == helmRelease || c.kind == fluxInstance || yamltree.Text(c.node, "namespace") != ""
}

// possiblePrefixes returns the prefixes that a namePrefix in another file may have added: the words that every name
// starts with. It leaves out a prefix whose removal would turn one object's name into another's.
func (c *Carrier) possiblePrefixes(changes []*Change) []string {
	var names []string
	for _, change := range changes {
		if change.name != "" && !slices.Contains([]string{"Namespace", "CustomResourceDefinition", "APIService"}, change.kind) { // which get none
			names = append(names, change.name)
		}
	}
	if !c.mayRename() || len(names) == 0 {
		return nil
	}
	first := slices.Min(names)
	last := slices.Max(names)
	taken := sets.New(names...)
	var prefixes []string
	for i := 0; i < min(len(first), len(last))-1 && first[i] == last[i]; i++ {
		prefix := first[:i+1]
		if first[i] == '-' && !slices.ContainsFunc(names, func(name string) bool { return taken.Has(name[len(prefix):]) }) {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes
}

// targetNames returns the names that a target matches. They are the same with and without a build, unless the build shows
// that they miss the object or match another.
func (c *Carrier) targetNames(change *Change, input inputIndex, prefixes []string) []string {
	names := c.possibleNames(change.name, prefixes)
	switch {
	case change.patchedAs == "":
		return names
	case c.kind == helmRelease:
		return []string{change.patchedAs}
	case !slices.Contains(names, change.patchedAs):
		names = []string{change.name, change.patchedAs}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return name != change.patchedAs && input.patchedAs[kindAndName{change.kind, name}]
	})
}

// possibleNames returns the name, and the name without the carrier's namePrefix and nameSuffix or one of the prefixes,
// since kustomize renames after it patches.
func (c *Carrier) possibleNames(name string, prefixes []string) []string {
	settings := c.settings.In(c.node)
	names := []string{name}
	for _, prefix := range append([]string{yamltree.Text(settings, "namePrefix")}, prefixes...) {
		if bare := strings.TrimSuffix(strings.TrimPrefix(name, prefix), yamltree.Text(settings, "nameSuffix")); bare != "" && !slices.Contains(names, bare) {
			names = append(names, bare)
		}
	}
	return names
}

func (c *Carrier) namePattern(names []string) string {
	patterns := make([]string, len(names))
	for i, name := range names {
		patterns[i] = c.literal(name)
	}
	return strings.Join(patterns, "|")
}

var variable = regexp.MustCompile(`\$\{[^}]*\}`)

// literal returns the pattern for a text. In a HelmRelease a variable stays one: Flux fills it in there, as in the values.
func (c *Carrier) literal(text string) string {
	pattern := regexp.QuoteMeta(text)
	if c.kind == helmRelease {
		for _, v := range variable.FindAllString(text, -1) {
			pattern = strings.ReplaceAll(pattern, regexp.QuoteMeta(v), v)
		}
	}
	return pattern
}

// unpatched returns the object as it was before the carrier's labels and its earlier patch, and that patch if the object
// has it in it.
func (c *Carrier) unpatched(o workload.Object) (object, applied *yaml.Node) {
	o.Node = c.withoutSelectorLabels(o)
	for _, patch := range c.earlier {
		if !patch.matches(resid.Gvk{Group: o.Group, Version: o.Version, Kind: o.Kind}, o.Namespace, o.Name) {
			continue
		}
		if unpatched := undo(yamltree.Text(patch.node, "patch"), o.Node); unpatched != o.Node {
			return unpatched, patch.node
		}
	}
	return o.Node, nil
}

type earlierPatch struct {
	node   *yaml.Node
	target *types.SelectorRegex
}

func (p earlierPatch) matches(kind resid.Gvk, namespace, name string) bool {
	return p.target.MatchGvk(kind) && p.target.MatchName(name) && p.target.MatchNamespace(cmp.Or(namespace, resid.DefaultNamespace))
}

func (c *Carrier) readEarlier() {
	for _, patch := range c.patches() {
		selector, err := yamltree.Decode[types.Selector](yamltree.Get(patch, "target"))
		if err != nil || !IsOurs(patch) {
			continue
		}
		if target, err := types.NewSelectorRegex(&selector); err == nil {
			c.earlier = append(c.earlier, earlierPatch{patch, target})
		}
	}
}

// removed names the targets of the earlier patches that no new one takes the place of.
func (c *Carrier) removed(patches []*yaml.Node, patched []*Change) []string {
	var names []string
	for _, old := range c.earlier {
		target := yamltree.Get(old.node, "target")
		hasTarget := func(patch *yaml.Node) bool { return yamltree.Equal(yamltree.Get(patch, "target"), target) }
		isTarget := func(change *Change) bool {
			return old.matches(resid.Gvk{Group: change.group, Kind: change.kind}, change.namespace, change.name)
		}
		if !slices.ContainsFunc(patches, hasTarget) && !slices.ContainsFunc(patched, isTarget) {
			name := rewrite.Source{Kind: yamltree.Text(target, "kind"), Namespace: yamltree.Text(target, "namespace"), Name: yamltree.Text(target, "name")}
			names = append(names, strings.ReplaceAll(name.String(), `\`, ""))
		}
	}
	return names
}
