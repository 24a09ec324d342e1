package config

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/finding"
)

// AppendRules returns the text of a config with more rules after its own, and with a profile if one is given here.
// Its other bytes stay.
func AppendRules(config *stream.Stream, rules []finding.AddedRule, profile string) ([]byte, error) {
	added, err := yamltree.Encode(rules)
	if err != nil {
		return nil, err
	}
	return editSetPlacement(config, "rules", func(object *yaml.Node) *yaml.Node {
		if profile != "" {
			object = yamltree.With(object, "profile", yamltree.String(profile))
		}
		own := yamltree.Get(object, "rules")
		return yamltree.With(object, "rules", yamltree.WithItems(own, slices.Concat(yamltree.Items(own), yamltree.Items(added))))
	})
}

// editSetPlacement returns the text of a config after an edit of a setting that only a SetPlacement can hold.
func editSetPlacement(config *stream.Stream, setting string, edit func(*yaml.Node) *yaml.Node) ([]byte, error) {
	edited, _, err := stream.Rewrite(config, func(object *yaml.Node) (*yaml.Node, struct{}, error) {
		if yamltree.Text(object, "kind") != kind {
			return nil, struct{}{}, fmt.Errorf("a ConfigMap cannot hold %s; make a %s with `set-placement init`", setting, kind)
		}
		return edit(object), struct{}{}, nil
	})
	return edited.Bytes(), err
}
