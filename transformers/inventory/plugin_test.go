package inventory_test

import (
	"slices"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/inventory"
)

func TestAPodTakesWhatOnlyItsControllerTells(t *testing.T) {
	const socket = "volumes: [{name: v, hostPath: {path: /var/lib/kubelet/plugins/folder.example.com}}]"
	pod := func(owner string) string {
		return "{apiVersion: v1, kind: Pod, metadata: {name: " + owner + "-a, ownerReferences: [{kind: DaemonSet, name: " + owner + "}]}, " +
			"spec: {containers: [{image: csi-node-driver-registrar}], " + socket + "}}"
	}
	var items []inventory.Item
	for _, text := range []string{
		"{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: named}, spec: {template: {spec: {" + socket +
			", containers: [{image: csi-node-driver-registrar, env: [{name: DRIVER_NAME, value: disk.example.com}]}]}}}}",
		"{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: unsaid, annotations: {placement.fn/provides: none}}, spec: {template: {spec: {}}}}",
		pod("named"), pod("unsaid"), pod("absent"),
	} {
		item, err := inventory.Read(yaml.MustParse(text).YNode())
		if err != nil {
			t.Fatal(err)
		}
		items = append(items, item)
	}
	c, err := inventory.Assemble(items)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range [][]string{{"volumes:disk.example.com"}, nil, {"volumes:folder.example.com"}} {
		if got := (&cluster.Workload{Spec: *c.Pods[i].PodSpec}).Provides(nil); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", c.Pods[i].Name, got, want)
		}
	}
}
