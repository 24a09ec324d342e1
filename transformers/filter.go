package transformers

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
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
	t.stage = t.stage.Beside(unlisted(objects))

	placed, outcomes := slices.Clone(nodes), []Outcome{}
	for i, object := range objects {
		changed, err := placeAll(t, object, &outcomes)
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

// itemsOf returns those of a List, which kio unwraps only when it is alone, or nil.
func itemsOf(object *yaml.Node) []*yaml.Node {
	if !strings.HasSuffix(yamltree.Text(object, "kind"), "List") {
		return nil
	}
	return yamltree.Items(yamltree.Get(object, "items"))
}

// unlisted returns the objects, and all that are in the Lists among them.
func unlisted(objects []*yaml.Node) []*yaml.Node {
	var all []*yaml.Node
	for _, object := range objects {
		all = append(append(all, object), unlisted(itemsOf(object))...)
	}
	return all
}

func placeAll(t *Transformer, object *yaml.Node, outcomes *[]Outcome) (*yaml.Node, error) {
	items := itemsOf(object)
	if items == nil {
		placed, outcome, err := t.Place(object)
		*outcomes = append(*outcomes, outcome)
		return placed, err
	}
	for i, item := range items {
		placed, err := placeAll(t, item, outcomes)
		if err != nil {
			return nil, err
		}
		object = yamltree.Path{}.Key("items").Item(i).Set(object, placed)
	}
	return object, nil
}

func (f Filter) report(findings []Finding) error {
	var failures []error
	for _, finding := range findings {
		if f.Report != nil {
			f.Report(finding)
		}
		if finding.Severity == Error || finding.Severity == Warning && f.Settings.Strict {
			failures = append(failures, fmt.Errorf("%s: %s", finding.Code, finding.Message))
		}
	}
	return errors.Join(failures...)
}
