package kustomize

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/parallel"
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
	type printed struct {
		id   digest
		text []byte
	}
	objects, err := parallel.Try(built.Resources(), func(object *resource.Resource) (one printed, err error) {
		defer recoverInto(&err) // the build's own does not reach other goroutines
		one.id = sha256.Sum256(appendNode(nil, object.YNode()))
		if one.text = p.texts[one.id]; one.text == nil {
			one.text, err = object.AsYAML()
		}
		return one, err
	})
	if err != nil {
		return built.AsYaml() // whose error says more
	}
	var texts [][]byte
	for _, object := range objects {
		if p.texts[object.id] == nil {
			p.remember(object.id, object.text)
		}
		texts = append(texts, object.text)
	}
	return bytes.Join(texts, []byte("---\n")), nil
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
