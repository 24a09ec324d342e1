package kustomize

import (
	"crypto/sha256"
	"encoding/binary"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// A printer writes what a worker has built. kustomize takes each object through YAML and JSON and back, which is a
// quarter of a build. Overlays leave most objects of a base as they are, so the printer remembers their texts.
type printer struct {
	texts map[digest][]byte
	size  int
}

const maxRemembered = 16 << 20 // bytes

// print returns what `kustomize build` prints.
func (p *printer) print(built resmap.ResMap) ([]byte, error) {
	var all, key []byte
	for i, object := range built.Resources() {
		key = appendNode(key[:0], object.YNode())
		id := digest(sha256.Sum256(key))
		text, isKnown := p.texts[id]
		if !isKnown {
			var err error
			if text, err = object.AsYAML(); err != nil {
				return built.AsYaml() // whose error says more
			}
			p.remember(id, text)
		}
		if i > 0 {
			all = append(all, "---\n"...)
		}
		all = append(all, text...)
	}
	return all, nil
}

func (p *printer) remember(id digest, text []byte) {
	if p.texts == nil || p.size > maxRemembered {
		*p = printer{texts: map[digest][]byte{}}
	}
	p.texts[id] = text
	p.size += len(text)
}

// appendNode appends all that decides the text of a node.
func appendNode(key []byte, n *yaml.Node) []byte {
	key = binary.AppendUvarint(append(key, byte(n.Kind), byte(n.Style)), uint64(len(n.Content)))
	for _, text := range [...]string{n.Tag, n.Anchor, n.Value} {
		key = append(binary.AppendUvarint(key, uint64(len(text))), text...)
	}
	for _, child := range n.Content {
		key = appendNode(key, child)
	}
	return key
}
