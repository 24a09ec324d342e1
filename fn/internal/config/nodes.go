package config

import (
	"fmt"
	"io"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/transformers/inventory"
)

// unread are keys whose collections make up most of a dump, and have no say in where a pod fits.
var unread = strings.Fields(`annotations managedFields conditions containerStatuses initContainerStatuses images addresses nodeInfo
	args command env envFrom lifecycle livenessProbe readinessProbe startupProbe securityContext volumeMounts projected`)

// Cluster adds what `kubectl get` printed to the real cluster, which takes the place of the setting nodes.
func (l *Loader) Cluster(source string, dump io.Reader) error {
	objects, err := stream.Scan(dump, unread, readLiveObject)
	if err != nil {
		return err
	}
	l.dumps = append(l.dumps, source)
	l.note("nodes", strings.Join(l.dumps, ", "))
	l.Settings.Nodes, l.Settings.Cluster = nil, append(append([]inventory.Item{}, l.Settings.Cluster...), objects...)
	return nil
}

// readLiveObject knows a list that was cut off by its missing kind, which kubectl prints after the items.
func readLiveObject(node *yaml.Node) (inventory.Item, error) {
	switch object := yaml.NewRNode(node); {
	case object.Field("items") != nil && !strings.HasSuffix(object.GetKind(), "List"):
		return inventory.Item{}, fmt.Errorf("line %d: the list that starts here is cut off before its kind; save it again", node.Line)
	case object.GetKind() == "":
		return inventory.Item{}, fmt.Errorf("line %d: what starts here has no kind; want the output of `kubectl get -o json`, or -o yaml", node.Line)
	}
	return inventory.Read(node)
}
