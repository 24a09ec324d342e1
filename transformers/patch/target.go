package patch

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// target returns a kustomize target that matches the change's object, and no other with that kind and name. Each of its
// values is a regular expression, and to kustomize an object with no namespace is in default.
func (c *Carrier) target(change *Change, input inputIndex) *yaml.Node {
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
	set("name", c.namePattern(change, input))
	if len(sameName) > 1 || change.namespace != "" && !c.maySetNamespace() {
		set("namespace", c.literal(cmp.Or(change.namespace, resid.DefaultNamespace)))
	}
	return target
}

// nameTest returns a test of the name, if an object that is to stay as it is has the name with a prefix or a suffix. It may
// be a copy, which kustomize would match by the name that it had before. A build shows that, so a renamed object needs none.
func (c *Carrier) nameTest(change *Change, input inputIndex) []operation {
	isCopy := func(name string) bool {
		return name != change.name && (strings.HasPrefix(name, change.name) || strings.HasSuffix(name, change.name))
	}
	isRenamed := c.namePattern(change, input) != c.literal(change.name)
	if c.kind == helmRelease || isRenamed || !slices.ContainsFunc(input.unchangedNames[change.kind], isCopy) {
		return nil
	}
	return []operation{{"test", "/metadata/name", yamltree.String(change.name)}}
}

// maySetNamespace reports whether the objects may have another namespace when they are patched. A chart gives them the
// namespace that it is rendered for, and Flux and Argo CD add their patches to the source's own kustomization.
func (c *Carrier) maySetNamespace() bool {
	return c.kind != kustomization || yamltree.Get(c.node, "transformers") != nil || yamltree.Text(c.node, "namespace") != ""
}

// namePattern matches the name that the object has when the patches apply. kustomize renames after that, and then it
// also matches the input's name, by which a later run finds the patch.
func (c *Carrier) namePattern(change *Change, input inputIndex) string {
	if earlier := c.earlierName(change, input); earlier != "" && change.patchedAs == "" {
		return earlier
	}
	name := cmp.Or(change.patchedAs, c.beforeRenaming(change.name))
	if name == change.name || c.kind == helmRelease || input.patchedAs[kindAndName{change.kind, change.name}] {
		return c.literal(name)
	}
	return c.literal(change.name) + "|" + c.literal(name)
}

// beforeRenaming returns a name without the carrier's own namePrefix and nameSuffix.
func (c *Carrier) beforeRenaming(name string) string {
	settings := c.settings.In(c.node)
	return cmp.Or(strings.TrimSuffix(strings.TrimPrefix(name, yamltree.Text(settings, "namePrefix")), yamltree.Text(settings, "nameSuffix")), name)
}

// earlierName returns the pattern of the object's earlier patch, if that has several names and none is another object's. A
// build or the user has added the names, so a run with no build keeps them.
func (c *Carrier) earlierName(change *Change, input inputIndex) string {
	for _, patch := range c.earlier {
		pattern := yamltree.Text(patch.node, "target", "name")
		if !strings.Contains(pattern, "|") || !patch.matches(resid.Gvk{Group: change.group, Kind: change.kind}, change.namespace, change.name) {
			continue
		}
		for other := range input.byName {
			if other.kind == change.kind && other.name != change.name && patch.target.MatchName(other.name) {
				return ""
			}
		}
		return pattern
	}
	return ""
}

var variable = pattern.Lazy(`\$\{[^}]*\}`)

// literal returns the pattern for a text. In a HelmRelease a variable stays a variable: Flux fills it in there, as in the values.
func (c *Carrier) literal(text string) string {
	pattern := regexp.QuoteMeta(text)
	if c.kind == helmRelease {
		for _, v := range variable().FindAllString(text, -1) {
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

// removed names the targets of the earlier patches that no new patch takes the place of.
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
