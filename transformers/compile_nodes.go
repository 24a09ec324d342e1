package transformers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/inventory"
)

// realClusterName is what check calls it.
const realClusterName = "nodes"

// realCluster returns nil if the settings don't give it.
func (v *validator) realCluster(settings Settings) *cluster.Cluster {
	if settings.Cluster == nil {
		if nodes := v.nodes(settings.Nodes); len(nodes) > 0 {
			return &cluster.Cluster{Name: realClusterName, Nodes: nodes}
		}
		return nil
	}
	c, err := inventory.Assemble(settings.Cluster)
	switch {
	case err != nil:
		v.add(field.Forbidden(field.NewPath("nodes"), err.Error()))
		return nil
	case len(c.Nodes) == 0 && !settings.IsClusterPartial:
		v.add(field.Required(field.NewPath("nodes"), "it holds no nodes and no NodePool; want the output of `kubectl get nodes -o yaml`"))
		return nil
	}
	c.Name = realClusterName
	c.IsPartial = settings.IsClusterPartial
	return c
}

// keepsNodes reports whether the placement goes by Nodes, and the verdict by Cluster.
func (s Settings) keepsNodes() bool {
	return s.PlaceByNodes && s.Cluster != nil && len(s.Nodes) > 0
}

// NodeNames returns the name of each entry of Nodes.
func (s Settings) NodeNames() []string {
	names := make([]string, len(s.Nodes))
	for i, entry := range s.Nodes {
		names[i] = entry.nameAt(i)
	}
	return names
}

func (n Node) nameAt(index int) string {
	return cmp.Or(n.Name, fmt.Sprint("node", index+1))
}

func (v *validator) nodes(entries []Node) []cluster.Node {
	var nodes []cluster.Node
	names := map[string]bool{}
	for i, entry := range entries {
		path := field.NewPath("nodes").Index(i)
		if entry.Count < 0 || max(entry.Count, 1) > cluster.MaxNodes-len(nodes) {
			v.add(field.Invalid(path.Child("count"), entry.Count, fmt.Sprintf("want at least 1, and at most %d nodes in all", cluster.MaxNodes)))
			return nodes
		}
		node := v.node(path, entry, entry.nameAt(i))
		var made []cluster.Node
		if entry.Count > 0 || !entry.Scales {
			made = node.Times(entry.Count)
		}
		if entry.Scales {
			made = append(made, v.template(path, entry, node))
		} else if len(entry.Requirements)+len(entry.Limits) > 0 {
			v.add(field.Required(path.Child("scales"), "requirements and limits are for the nodes that an autoscaler adds"))
		}
		if taken := slices.IndexFunc(made, func(node cluster.Node) bool { return names[node.Name] }); taken >= 0 {
			v.add(field.Duplicate(path.Child("name"), made[taken].Name))
		}
		for _, node := range made {
			names[node.Name] = true
		}
		nodes = append(nodes, made...)
	}
	return nodes
}

func (v *validator) node(path *field.Path, entry Node, name string) cluster.Node {
	node := cluster.Node{Name: name, Labels: entry.Labels, Allocatable: v.amounts(path.Child("allocatable"), entry.Allocatable)}
	for _, taint := range v.taints(path.Child("taints"), entry.Taints) {
		node.Taints = append(node.Taints, taint.Taint)
		if taint.Effect == "" {
			v.add(field.Invalid(path.Child("taints"), taint.ToString(), "a node's taint needs an effect, such as :NoSchedule"))
		}
	}
	return node
}

// template returns the template node of an entry that scales. With the label of a NodePool, it stands for that NodePool.
func (v *validator) template(path *field.Path, entry Node, node cluster.Node) cluster.Node {
	pool := entry.Labels[cluster.NodePoolLabel]
	node.IsTemplate = true
	node.Entry = node.Name
	node.Group = &cluster.NodeGroup{Name: cmp.Or(pool, node.Name), IsNodePool: pool != "", Limits: v.amounts(path.Child("limits"), entry.Limits)}
	for i, r := range entry.Requirements {
		e, err := inventory.Requirement(r.Key, r.Operator, r.Values)
		v.check(path.Child("requirements").Index(i), r.Operator, err)
		v.valid(path.Child("requirements").Index(i), r.Key, content.IsLabelKey)
		node.Group.Requirements = append(node.Group.Requirements, e)
	}
	return node
}

func (v *validator) amounts(path *field.Path, texts map[string]string) cluster.Amounts {
	list := corev1.ResourceList{}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		quantity, err := cluster.ParseQuantity(texts[name])
		v.check(path.Child(name), texts[name], err)
		list[corev1.ResourceName(name)] = quantity
	}
	return cluster.AmountsOf(list)
}
