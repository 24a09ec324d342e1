package workload

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

var fieldNames = []string{"affinity", "nodeSelector", "tolerations", "topologySpreadConstraints"}

// A slot is a field of the placement that is read and written as a whole.
type slot struct {
	name string // its path in a pod spec
	at   string // its path below the workload's; empty if the resource has no such field
}

func (s slot) path() yamltree.Path {
	return yamltree.Path{}.Join(s.name)
}

// slots returns all the slots that make up a placement.
func (f FieldPaths) slots() []slot {
	if f == (FieldPaths{}) {
		f = FieldPaths{Affinity: "affinity", NodeSelector: "nodeSelector", Tolerations: "tolerations", Spread: "topologySpreadConstraints"}
	}
	affinity := []slot{{"affinity", f.Affinity}}
	if f.Affinity == "" {
		affinity = []slot{{"affinity.nodeAffinity", f.NodeAffinity}, {"affinity.podAffinity", f.PodAffinity}, {"affinity.podAntiAffinity", f.PodAntiAffinity}}
	}
	return append(affinity, slot{"nodeSelector", f.NodeSelector}, slot{"tolerations", f.Tolerations}, slot{"topologySpreadConstraints", f.Spread})
}

// writable returns the slots that the resource has.
func (f FieldPaths) writable() []slot {
	return slices.DeleteFunc(f.slots(), func(s slot) bool { return s.at == "" })
}

// FieldsAt returns where each of the workload's placement fields is, or would be.
func (w Workload) FieldsAt() []yamltree.Path {
	var paths []yamltree.Path
	for _, s := range w.Fields.writable() {
		paths = append(paths, w.At.Join(s.at))
	}
	return paths
}

// NodeRulesAt returns where the workload's nodeSelector and required node affinity are, or would be.
func (w Workload) NodeRulesAt() []yamltree.Path {
	const required = "requiredDuringSchedulingIgnoredDuringExecution"
	var paths []yamltree.Path
	for _, s := range w.Fields.writable() {
		switch path := w.At.Join(s.at); s.name {
		case "nodeSelector":
			paths = append(paths, path)
		case "affinity":
			paths = append(paths, path.Key("nodeAffinity").Key(required))
		case "affinity.nodeAffinity":
			paths = append(paths, path.Key(required))
		}
	}
	return paths
}

// fieldNodes returns the placement fields that the object has below path.
func (w Workload) fieldNodes(path yamltree.Path) []*yaml.Node {
	var nodes []*yaml.Node
	for _, s := range w.Fields.writable() {
		if n := path.Join(s.at).In(w.object.Node); n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// gather returns the placement fields below holder, as a pod spec would have them.
func gather(holder *yaml.Node, slots []slot) (*yaml.Node, error) {
	gathered := yamltree.Map()
	for _, s := range inWrittenOrder(holder, slots) {
		parent := holder
		value := holder
		at := yamltree.Path{}.Join(s.at)
		for _, key := range at.Keys() {
			if !yamltree.IsNull(value) && !yamltree.IsMap(value) {
				return nil, &yamltree.TypeError{Node: value, Field: at.Parent().String(), Want: "a map"}
			}
			next, err := yamltree.Only(value, key)
			if err != nil {
				return nil, err
			}
			parent, value = value, next
		}
		if value != nil {
			inner := s.path().Parent()
			gathered = inner.Set(gathered, yamltree.WithBefore(inner.In(gathered), renamed(yamltree.KeyNode(parent, at.Last()), s.path().Last()), value, ""))
		}
	}
	return gathered, nil
}

// inWrittenOrder sorts the slots that are keys of holder as it has them, and puts the others last.
func inWrittenOrder(holder *yaml.Node, slots []slot) []slot {
	keys := yamltree.Keys(holder)
	position := func(s slot) int {
		if i := slices.Index(keys, s.at); i >= 0 {
			return i
		}
		return len(keys)
	}
	return slices.SortedStableFunc(slices.Values(slots), func(a, b slot) int { return position(a) - position(b) })
}

// renamed returns a key with another name, but the same place and comments.
func renamed(key *yaml.Node, name string) *yaml.Node {
	copied := *key
	copied.Value = name
	return &copied
}
