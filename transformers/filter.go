package transformers

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/finding"
)

// A Filter is a kio.Filter that places workloads. It reads no embedded manifests.
type Filter struct {
	Settings Settings
	Report   func(Finding) // if it is not nil, it is given each finding
}

// Filter returns the nodes, with a new one in place of each that changes, in which aliases are written out. It modifies
// none. It fails on an error finding, and under Strict on a warning.
func (f Filter) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	t, err := New(f.Settings, nil)
	if err != nil {
		return nil, err
	}
	objects := make([]*yaml.Node, len(nodes))
	for i, node := range nodes {
		if objects[i], err = yamltree.Resolved(cmp.Or(node.YNode(), yamltree.Map())); err != nil {
			return nil, err
		}
	}
	all, err := objectsIn(objects)
	if err != nil {
		return nil, err
	}
	t.stage = t.stage.Beside(all)

	var outcomes []Outcome
	placer := yamltree.Walker{Object: func(object *yaml.Node) (*yaml.Node, error) {
		placed, outcome, err := t.Place(object)
		outcomes = append(outcomes, outcome)
		return placed, err
	}}
	placed := slices.Clone(nodes)
	for i, object := range objects {
		changed, err := placer.Walk(object, nil)
		if err != nil {
			return nil, err
		}
		if changed != object {
			placed[i] = yaml.NewRNode(yamltree.Unambiguous(changed))
		}
	}
	if err := f.report(t.Findings(outcomes)); err != nil {
		return nil, err
	}
	return placed, nil
}

// objectsIn returns the objects, with each List replaced by its items. kio does that only for a List that is alone.
func objectsIn(nodes []*yaml.Node) ([]*yaml.Node, error) {
	var all []*yaml.Node
	collector := yamltree.Walker{Object: func(object *yaml.Node) (*yaml.Node, error) {
		all = append(all, object)
		return object, nil
	}}
	_, err := collector.Walk(yamltree.WithItems(nil, nodes), nil)
	return all, err
}

func (f Filter) report(findings []Finding) error {
	var failures []error
	gate := finding.Gate{Strict: f.Settings.Strict}
	for _, found := range findings {
		if f.Report != nil {
			f.Report(found)
		}
		if gate.Stops(finding.Finding{Severity: finding.Severity(found.Severity)}) {
			failures = append(failures, fmt.Errorf("%s: %s", found.Code, found.Message))
		}
	}
	return errors.Join(failures...)
}
