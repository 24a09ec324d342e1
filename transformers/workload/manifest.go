package workload

import (
	"encoding/base64"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// resourceSetType marks the Secrets that a Cluster API ClusterResourceSet applies. No other Secret is ever read.
const resourceSetType = "addons.cluster.x-k8s.io/resource-set"

// A Manifest is a value of a ConfigMap or Secret that seems to hold objects.
type Manifest struct {
	Path yamltree.Path
	Text string

	node    *yaml.Node
	encoded bool
}

// Manifests returns the manifests that the object holds.
func (o Object) Manifests() []Manifest {
	var fields []string
	switch {
	case o.Group == "" && o.Kind == "ConfigMap":
		fields = []string{"data"}
	case o.Group == "" && o.Kind == "Secret" && yamltree.Text(o.Node, "type") == resourceSetType:
		fields = []string{"data", "stringData"}
	}
	var found []Manifest
	for _, field := range fields {
		for key, value := range yamltree.Entries(yamltree.Get(o.Node, field)) {
			m := Manifest{Path: yamltree.Path{}.Key(field).Key(key), Text: value.Value, node: value}
			m.encoded = o.Kind == "Secret" && field == "data"
			if m.encoded {
				text, err := base64.StdEncoding.DecodeString(m.Text)
				if err != nil { // a placeholder, most likely
					continue
				}
				m.Text = string(text)
			}
			if strings.Contains(m.Text, "apiVersion") && strings.Contains(m.Text, "kind") {
				found = append(found, m)
			}
		}
	}
	return found
}

// FirstLine returns the number that the manifest's first line has in the file, or 1 if its lines are not the file's.
func (m Manifest) FirstLine() int {
	if m.node.Style&yaml.LiteralStyle == 0 || m.encoded {
		return 1
	}
	return m.node.Line + 1
}

// Locate adds the manifest's own place to an error from inside it.
func (m Manifest) Locate(err error) error {
	return yamltree.Errorf(m.node, "in %s: %w", m.Path, err)
}

// Write returns the object root with text in the manifest's place.
func (m Manifest) Write(root *yaml.Node, text string) (*yaml.Node, error) {
	if text == m.Text {
		return root, nil
	}
	parent := root
	for _, key := range m.Path.Keys() {
		var err error
		if parent, err = yamltree.Only(parent, key); err != nil {
			return nil, err
		}
	}
	changed := *m.node
	changed.Value = text
	if m.encoded {
		changed.Value = base64.StdEncoding.EncodeToString([]byte(text))
	}
	return m.Path.Set(root, &changed), nil
}
