package helm

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// keepLastValues gives each repeated key of a render its last value, as Helm does. A key in placement or on the way to it
// stays repeated: there a chart may be dropping what the user asked for.
func keepLastValues(n *yaml.Node) {
	for _, item := range yamltree.Items(n) {
		keepLastValues(item)
	}
	if !yamltree.IsMap(n) {
		return
	}
	last := map[string]*yaml.Node{}
	for key, value := range yamltree.Entries(n) {
		last[key] = value
	}
	kept := make([]*yaml.Node, 0, len(n.Content))
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0].Value, pair[1]
		if value == last[key] || leadsToPlacement(key, value) || leadsToPlacement(key, last[key]) || yamltree.Equal(value, last[key]) {
			kept = append(kept, pair...)
		}
		if !isPlacement(key) {
			keepLastValues(value)
		}
	}
	n.Content = kept
}

func isPlacement(key string) bool {
	keys := []string{"nodeSelector", "tolerations", "topologySpreadConstraints", "affinity", "nodeAffinity", "podAffinity", "podAntiAffinity"}
	return slices.Contains(keys, key)
}

func leadsToPlacement(key string, value *yaml.Node) bool {
	return isPlacement(key) || slices.Contains([]string{"spec", "template", "jobTemplate"}, key) || holdsPlacement(value)
}

func holdsPlacement(n *yaml.Node) bool {
	return slices.ContainsFunc(yamltree.Keys(n), isPlacement) || slices.ContainsFunc(n.Content, holdsPlacement)
}
