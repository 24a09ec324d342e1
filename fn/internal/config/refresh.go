package config

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/check"
)

// Refresh returns the text of a config with the nodes of the destination's cluster, and with the settings that were given
// as flags. Its other bytes stay. old has the nodes that the config had.
func (l *Loader) Refresh(config *stream.Stream, old transformers.Settings, d check.Destination) ([]byte, RefreshedNodes, error) {
	var text strings.Builder
	for _, s := range settingsOf(&l.Settings) {
		if l.origins[s.name] == "--"+s.flag() {
			s.write(&text)
		}
	}
	nodes := refreshNodes(old, foldedNodes(d))
	writeNodes(&text, nodes.Nodes)
	fresh, err := yaml.Parse(text.String())
	if err != nil {
		return nil, RefreshedNodes{}, err
	}
	edited, err := editSetPlacement(config, "nodes", func(object *yaml.Node) *yaml.Node {
		for _, key := range yamltree.Keys(fresh.YNode()) {
			object = yamltree.With(object, key, yamltree.Get(fresh.YNode(), key))
		}
		return object
	})
	return edited, nodes, err
}
