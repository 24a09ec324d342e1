package workload

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

// A QuantityReader reads quantities, and keeps the first that it cannot.
type QuantityReader struct {
	Err         error
	Placeholder *yaml.Node // a quantity that awaits a substitution, if any
}

// Strict returns the error for what a cluster has printed, where no placeholder belongs.
func (q *QuantityReader) Strict() error {
	if q.Err == nil && q.Placeholder != nil {
		return yamltree.Errorf(q.Placeholder, "%w", cluster.ErrQuantity)
	}
	return q.Err
}

// List reads a map of quantities. Its errors never quote a value.
func (q *QuantityReader) List(n *yaml.Node) corev1.ResourceList {
	if !yamltree.IsNull(n) && !yamltree.IsMap(n) || isPlaceholder(n) {
		q.fail(n, yamltree.Errorf(n, "want a map of quantities"))
		return nil
	}
	var list corev1.ResourceList
	for name, value := range yamltree.Entries(n) {
		quantity, err := cluster.ParseQuantity(cmp.Or(yamltree.Canonical(value), "0"))
		if err != nil || value.Kind != yaml.ScalarNode {
			q.fail(value, yamltree.Errorf(value, "%s: %w", name, cmp.Or(err, cluster.ErrQuantity)))
			continue
		}
		if list == nil {
			list = corev1.ResourceList{}
		}
		list[corev1.ResourceName(name)] = quantity
	}
	return list
}

func (q *QuantityReader) fail(n *yaml.Node, err error) {
	if isPlaceholder(n) {
		q.Placeholder = n
	} else if q.Err == nil {
		q.Err = err
	}
}

func (q *QuantityReader) requirements(resources *yaml.Node) corev1.ResourceRequirements {
	if isPlaceholder(resources) {
		q.Placeholder = resources
	}
	return corev1.ResourceRequirements{Requests: q.List(yamltree.Get(resources, "requests")), Limits: q.List(yamltree.Get(resources, "limits"))}
}

// Resources reads the requests and limits of a pod spec.
func (q *QuantityReader) Resources(spec *yaml.Node) cluster.Resources {
	resources := cluster.Resources{Pod: q.requirements(yamltree.Get(spec, "resources")), Overhead: q.List(yamltree.Get(spec, "overhead"))}
	for _, c := range yamltree.Items(yamltree.Get(spec, "containers")) {
		resources.Containers = append(resources.Containers, q.container(c))
	}
	for _, c := range yamltree.Items(yamltree.Get(spec, "initContainers")) {
		container := q.container(c)
		container.Init = true
		container.Sidecar = isSidecar(c)
		resources.Containers = append(resources.Containers, container)
	}
	return resources
}

func (q *QuantityReader) container(c *yaml.Node) cluster.Container {
	return cluster.Container{Name: yamltree.Text(c, "name"), ResourceRequirements: q.requirements(yamltree.Get(c, "resources"))}
}
