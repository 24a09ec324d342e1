package kubectl

import (
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/inventory"
)

func TestASnapshotKeepsWhatWasRecognisedAndNotWhatTold(t *testing.T) {
	all := resources()
	pods := all[slices.IndexFunc(all, func(r resource) bool { return r.kind == "Pod" })]
	var list listing
	for _, whole := range []string{
		`{"metadata": {"name": "node"}, "spec": {"volumes": [{"name": "v", "hostPath": {"path": "/private/plugins/disk.example.com"}}],
			"containers": [{"image": "private/csi-node-driver-registrar", "args": ["--token=private"]}, {"image": "private/disk"}]}}`,
		`{"metadata": {"name": "controller"}, "spec": {"containers": [{"image": "private/csi-provisioner"}, {"image": "private/disk"}]}}`,
		`{"metadata": {"name": "cloud-controller-manager"}, "spec": {"containers": [{"image": "private", "args": ["--controllers=service"]}]}}`,
		`{"metadata": {"name": "stated", "annotations": {"placement.fn/provides": "network"}}, "spec": {"containers": [{"image": "private"}]}}`,
	} {
		kept, err := newItem(pods, "v1", []byte(whole))
		must(t, err)
		list.items = append(list.items, kept)
	}
	must(t, recordPlugins([]listing{list}))
	if text := string(list.text()); strings.Contains(text, "private") {
		t.Errorf("got %s", text)
	}
	var items []inventory.Item
	for _, kept := range list.items {
		items = append(items, read(t, pods, kept.text))
	}
	c, err := inventory.Assemble(items)
	must(t, err)
	var got []string
	for _, pod := range c.Pods {
		got = append(got, strings.Join((&cluster.Workload{Spec: *pod.PodSpec}).Provides(nil), " "))
	}
	if want := []string{"volumes:disk.example.com", "provisioner:disk.example.com", "", "network"}; !slices.Equal(got, want) || c.HidesPlugins {
		t.Errorf("got %q, want %q", got, want)
	}
}
