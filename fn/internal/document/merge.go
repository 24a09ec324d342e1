package document

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// ownEntries returns the entries that the mapping n, which has a merge key, must itself hold to mean want. They keep their
// written order, and new entries go last: Kubernetes lets a merge key overwrite the keys before it.
func (s *splicer) ownEntries(n, want *yaml.Node) []*yaml.Node {
	inherited, usable := s.inherited(n, s.aliased)
	wanted := slices.Clone(want.Content)
	for i := 0; usable && i < len(inherited.Content); i += 2 {
		if key, value := inherited.Content[i], inherited.Content[i+1]; yaml.NewRNode(want).Field(key.Value) == nil {
			// Null cancels a map or a list. In place of a label's value it would read as "".
			usable = value.Kind != yaml.ScalarNode && !s.doc.NullIsValue
			wanted = append(wanted, key, &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagNull, Value: "null"})
		}
	}
	if !usable {
		wanted = slices.Clone(want.Content)
		inherited = &yaml.Node{Kind: yaml.MappingNode}
	}

	var own []*yaml.Node
	for i := 0; i < len(n.Content); i += 2 {
		if yamltree.IsMergeKey(n.Content[i]) {
			if usable {
				own = append(own, n.Content[i:i+2]...)
			}
			continue
		}
		for j := 0; j < len(wanted); j += 2 {
			if wanted[j].Value == s.doc.meaning(n.Content[i]).Value {
				if !usable || !s.cancelsNoMore(n, inherited, wanted[j].Value, wanted[j+1]) {
					own = append(own, wanted[j:j+2]...)
				}
				wanted = slices.Delete(wanted, j, j+2)
				break
			}
		}
	}
	for i := 0; i < len(wanted); i += 2 {
		if same := yaml.NewRNode(inherited).Field(wanted[i].Value); same == nil || !s.doc.equal(same.Value.YNode(), wanted[i+1]) {
			own = append(own, wanted[i:i+2]...)
		}
	}
	return own
}

// cancelsNoMore reports whether an entry of n is a null that stood against a key which is no longer inherited.
func (s *splicer) cancelsNoMore(n, inherited *yaml.Node, key string, value *yaml.Node) bool {
	if !yamltree.IsExplicitNull(value) || yaml.NewRNode(inherited).Field(key) != nil {
		return false
	}
	before, known := s.inherited(n, s.doc.meaning)
	return known && yaml.NewRNode(before).Field(key) != nil
}

// inherited returns what the merge keys of n bring in, given the meaning of each, unless that can't be relied on.
func (s *splicer) inherited(n *yaml.Node, meaning func(*yaml.Node) *yaml.Node) (mapping *yaml.Node, usable bool) {
	var parents []*yaml.Node
	for i := 0; i < len(n.Content); i += 2 {
		if !yamltree.IsMergeKey(n.Content[i]) {
			continue
		}
		for _, written := range yamltree.MergeSources(n.Content[i+1]) {
			parent := meaning(written)
			if parent == nil || parent.Kind != yaml.MappingNode || written.Kind != yaml.AliasNode && s.usesChangedAnchor(written) {
				return nil, false
			}
			parents = append(parents, parent)
		}
	}
	return &yaml.Node{Kind: yaml.MappingNode, Content: yamltree.Inherit(nil, parents)}, true
}

func (s *splicer) usesChangedAnchor(n *yaml.Node) bool {
	_, changed := s.anchors[n.Alias]
	return changed || slices.ContainsFunc(n.Content, s.usesChangedAnchor)
}
