// Package checktest lets a test write a destination: its settings, its cluster and its bundle.
package checktest

import (
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	jsonyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/inventory/inventorytest"
	"placement.fn/set-placement/transformers/rewrite"
)

// Destination compiles the fields of a SetPlacement. With no objects, it has the samples of its profile.
func Destination(t *testing.T, settingsText string, clusterObjects ...string) check.Destination {
	t.Helper()
	var settings transformers.Settings
	if err := jsonyaml.UnmarshalStrict([]byte("{"+settingsText+"}"), &settings); err != nil {
		t.Fatal(err)
	}
	d, err := settings.Compile()
	if err != nil {
		t.Fatal(err)
	}
	if len(clusterObjects) > 0 {
		d.Clusters = []*cluster.Cluster{inventorytest.Cluster(t, clusterObjects...)}
	}
	return d
}

// Deploy returns a destination with some manifests placed for it.
func Deploy(t *testing.T, d check.Destination, manifests ...string) check.Destination {
	t.Helper()
	objects := lists.Map(manifests, func(text string) *yaml.Node { return yaml.MustParse(text).YNode() })
	stage := d.Stage().Beside(objects)
	results := lists.Map(objects, func(object *yaml.Node) *rewrite.Result {
		_, result, err := stage.Object(object)
		if err != nil {
			t.Fatal(err)
		}
		return result
	})
	repeat := stage.RepeatOf(func() ([]*yaml.Node, error) { return objects, nil })
	return d.With(bundle.New(bundle.Input{File: "app.yaml", Results: results, Repeat: repeat}))
}
