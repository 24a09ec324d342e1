// Package inventory reads the objects that say what a cluster has: nodes, running pods, volumes and the like.
// Of each it keeps names, labels, taints and figures, and its errors quote no value.
package inventory

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/workload"
)

// An Item is what one object says.
type Item struct {
	Machines []cluster.Machine
	IsPod    bool
	Pod      *cluster.Pod // nil if it holds no place on a node
	Objects  cluster.Objects
}

// Read reads one object of a cluster, which must hold no aliases or merge keys. A kind that has no say gives an empty item.
func Read(object *yaml.Node) (Item, error) {
	o, err := workload.ReadObject(object)
	if err != nil {
		return Item{}, err
	}
	item, err := read(o, metav1.NamespaceDefault)
	if err != nil {
		return Item{}, fmt.Errorf("%w (%s/%s)", err, o.Kind, o.Name)
	}
	return item, nil
}

func read(o workload.Object, namespace string) (item Item, err error) {
	o.Namespace = cmp.Or(o.Namespace, namespace)
	switch o.Group + "/" + o.Kind {
	case "/Node":
		item.Machines, err = readNode(o)
	case "karpenter.sh/NodePool":
		item.Machines, err = readNodePool(o)
	case "/Pod":
		item.IsPod = true
		item.Pod, err = readPod(o)
	default:
		item.Objects, err = ReadObjects(o, namespace)
	}
	return item, err
}

// Assemble returns the cluster that the items describe. Of two objects with one name, the later counts.
func Assemble(items []Item) (*cluster.Cluster, error) {
	c := &cluster.Cluster{}
	for _, item := range items {
		c.Machines, c.KnowsPods = append(c.Machines, item.Machines...), c.KnowsPods || item.IsPod
		if item.Pod != nil {
			c.Pods = append(c.Pods, item.Pod)
		}
		c.Objects.Add(item.Objects)
	}
	c.Machines = lastOfEach(c.Machines, func(m cluster.Machine) string {
		if m.Grows {
			return fmt.Sprint(m.Labels) // a NodePool is one machine for each zone
		}
		return m.Name
	})
	c.Machines = inKnownZones(c)
	c.Pods = lastOfEach(c.Pods, func(p *cluster.Pod) types.NamespacedName {
		return types.NamespacedName{Namespace: p.Namespace, Name: p.Name}
	})
	if len(c.Machines) > cluster.MaxNodes {
		return nil, fmt.Errorf("it holds more than the limit of %d nodes", cluster.MaxNodes)
	}
	return c, nil
}

func lastOfEach[T any, K comparable](list []T, key func(T) K) []T {
	left := make(map[K]int, len(list))
	for _, item := range list {
		left[key(item)]++
	}
	return slices.DeleteFunc(list, func(item T) bool {
		left[key(item)]--
		return left[key(item)] > 0
	})
}
