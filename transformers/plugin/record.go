package plugin

import (
	"encoding/json"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

// RecordKey is the annotation in which a snapshot keeps what was recognised, since it keeps no images, arguments or paths.
const RecordKey = "placement.fn/plugin"

// A record is the value of that annotation. Each need is KIND or KIND:NAME.
type record struct {
	Provides    []string         `json:"provides,omitempty"`
	OwnNodeOnly []string         `json:"ownNodeOnly,omitempty"`
	Needs       []string         `json:"needs,omitempty"`
	Makes       cluster.NeedKind `json:"makes,omitempty"`
}

// Record returns the annotation's value for a plugin.
func Record(p *cluster.Plugin) string {
	r := record{Makes: p.Makes}
	for _, provision := range p.Provides {
		r.Provides = append(r.Provides, provision.Text())
		if provision.OwnNodeOnly {
			r.OwnNodeOnly = append(r.OwnNodeOnly, provision.Text())
		}
	}
	for _, need := range p.Needs {
		r.Needs = append(r.Needs, need.Text())
	}
	text, _ := json.Marshal(r) // lists of texts cannot fail
	return string(text)
}

// readRecord returns nil if there is no annotation.
func readRecord(n *yaml.Node) (*cluster.Plugin, error) {
	if n == nil {
		return nil, nil
	}
	var r record
	if json.Unmarshal([]byte(n.Value), &r) != nil {
		return nil, yamltree.Errorf(n, "%s is not as `set-placement snapshot` wrote it; take the snapshot again", RecordKey)
	}
	p := &cluster.Plugin{Makes: r.Makes}
	for _, text := range r.Provides {
		provide(p, parseNeed(text), slices.Contains(r.OwnNodeOnly, text))
	}
	for _, text := range r.Needs {
		p.Needs = append(p.Needs, parseNeed(text))
	}
	return p, nil
}
