package transformers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/inventory"
)

// realClusterName is what check calls it.
const realClusterName = "nodes"

// realCluster returns nil if the settings don't give it.
func (v *validator) realCluster(settings Settings) *cluster.Cluster {
	if settings.Cluster == nil {
		if machines := v.machines(settings.Nodes); len(machines) > 0 {
			return &cluster.Cluster{Name: realClusterName, Machines: machines}
		}
		return nil
	}
	c, err := inventory.Assemble(settings.Cluster)
	switch {
	case err != nil:
		v.add(field.Forbidden(field.NewPath("nodes"), err.Error()))
		return nil
	case len(c.Machines) == 0:
		v.add(field.Required(field.NewPath("nodes"), "it holds no nodes and no NodePool; want the output of `kubectl get nodes -o yaml`"))
		return nil
	}
	c.Name = realClusterName
	return c
}

func (v *validator) machines(list []Node) []cluster.Machine {
	var machines []cluster.Machine
	names := map[string]bool{}
	for i, node := range list {
		path := field.NewPath("nodes").Index(i)
		if node.Count < 0 || max(node.Count, 1) > cluster.MaxNodes-len(machines) {
			v.add(field.Invalid(path.Child("count"), node.Count, fmt.Sprintf("want at least 1, and at most %d nodes in all", cluster.MaxNodes)))
			return machines
		}
		kind := v.machine(path, node, cmp.Or(node.Name, fmt.Sprint("node", i+1)))
		var made []cluster.Machine
		if node.Count > 0 || !node.Scales {
			made = kind.Times(node.Count)
		}
		if node.Scales {
			kind.Grows, kind.Entry, kind.IsNodePool = true, kind.Name, kind.Labels[cluster.NodePoolLabel] != ""
			made = append(made, kind)
		}
		if taken := slices.IndexFunc(made, func(m cluster.Machine) bool { return names[m.Name] }); taken >= 0 {
			v.add(field.Duplicate(path.Child("name"), made[taken].Name))
		}
		for _, m := range made {
			names[m.Name] = true
		}
		machines = append(machines, made...)
	}
	return machines
}

func (v *validator) machine(path *field.Path, node Node, name string) cluster.Machine {
	m := cluster.Machine{Name: name, Labels: node.Labels}
	for _, taint := range v.taints(path.Child("taints"), node.Taints) {
		m.Taints = append(m.Taints, taint.Taint)
		if taint.Effect == "" {
			v.add(field.Invalid(path.Child("taints"), taint.ToString(), "a node's taint needs an effect, such as :NoSchedule"))
		}
	}
	room := corev1.ResourceList{}
	for _, resource := range slices.Sorted(maps.Keys(node.Allocatable)) {
		quantity, err := cluster.ParseQuantity(node.Allocatable[resource])
		v.check(path.Child("allocatable", resource), node.Allocatable[resource], err)
		room[corev1.ResourceName(resource)] = quantity
	}
	m.Allocatable = cluster.AmountsOf(room)
	return m
}
