package manifest

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
)

// Literal returns a text as a block scalar.
func Literal(text []byte) *yaml.Node {
	node := yamltree.String(string(text))
	node.Style = yaml.LiteralStyle
	return node
}

// RewriteText passes each object of a text to edit, and keeps all other bytes.
func RewriteText(text []byte, edit func(*yaml.Node) (*yaml.Node, error)) ([]byte, error) {
	parts, _, err := stream.Rewrite(stream.Cut(text, 1), func(object *yaml.Node) (*yaml.Node, struct{}, error) {
		edited, err := edit(object)
		return edited, struct{}{}, err
	})
	return parts.Bytes(), err
}

// MapOf returns a map of strings, from keys and values in turn.
func MapOf(texts ...string) *yaml.Node {
	node := yamltree.Map()
	for _, text := range texts {
		node.Content = append(node.Content, yamltree.String(text))
	}
	return node
}
