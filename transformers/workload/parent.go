package workload

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// States are a placement as its author wrote it, as it is in the input, and as it will be.
type States struct {
	Original, Current, Final Reading
}

// A Placed is a part that has been placed: its own fields, and what its pods get.
type Placed struct {
	Own, Effective States
}

// Inherited returns the placement that the workload takes from elsewhere in its object. placed holds, by path, the parts
// that came before it.
func (w Workload) Inherited(placed map[string]Placed) (States, error) {
	parent, err := w.parent(placed)
	if err != nil {
		return parent, err
	}
	for _, inherited := range w.inheritedFields {
		s := inherited.field
		field, err := w.readInherited(inherited, placed)
		if err != nil {
			return parent, err
		}
		if parent.Original, err = w.withField(parent.Original, s, field.Original); err != nil {
			return parent, err
		}
		if parent.Current, err = w.withField(parent.Current, s, field.Current); err != nil {
			return parent, err
		}
		if parent.Final, err = w.withField(parent.Final, s, field.Final); err != nil {
			return parent, err
		}
	}
	return parent, nil
}

// parentAt returns where the placement is that the workload inherits whole, or nil.
func (w Workload) parentAt() yamltree.Path {
	switch {
	case w.caller != nil:
		return w.caller
	case w.Inherits == "":
		return nil
	}
	return w.At.Along(w.Inherits)
}

// parent returns the placement that the workload inherits whole. A field that the workload lacks has the name it has in a pod spec.
func (w Workload) parent(placed map[string]Placed) (States, error) {
	at := w.parentAt()
	if at == nil {
		return States{}, nil
	}
	if part, isPart := placed[at.String()]; isPart {
		return part.Effective, nil
	}
	slots := w.Fields.slots()
	for i, s := range slots {
		if s.at == "" {
			slots[i].at = s.name
		}
	}
	r, err := readAt(w.object.Node, at, slots)
	return States{r, r, r}, err
}

// inheritedPaths returns all the places of the fields that are inherited one by one.
func (w Workload) inheritedPaths() []yamltree.Path {
	var paths []yamltree.Path
	for _, inherited := range w.inheritedFields {
		for _, dotted := range inherited.paths {
			paths = append(paths, w.At.Along(dotted))
		}
	}
	return paths
}

// readInherited reads the first of the field's paths that has a value, or will have a value.
func (w Workload) readInherited(inherited inheritedField, placed map[string]Placed) (States, error) {
	for _, dotted := range inherited.paths {
		path := w.At.Along(dotted)
		if part, isPart := placed[path.Parent().String()]; isPart {
			return part.Own, nil
		}
		r, err := readAt(w.object.Node, path.Parent(), []slot{{name: inherited.field.name, at: path.Last()}})
		if err != nil || !yamltree.IsHollow(r.node) {
			return States{r, r, r}, err
		}
	}
	return States{}, nil
}

// withField returns below with one field of above laid over it.
func (w Workload) withField(below Reading, s slot, above Reading) (Reading, error) {
	value := s.path().In(above.node)
	if yamltree.IsHollow(value) {
		return below, nil
	}
	return decode(s.path().Set(below.node, w.combined(s, value, s.path().In(below.node))))
}

// inheritedNodes returns the placement fields that the object has where the workload inherits from.
func (w Workload) inheritedNodes() []*yaml.Node {
	var nodes []*yaml.Node
	if w.Inherits != "" {
		nodes = w.fieldNodes(w.At.Along(w.Inherits))
	}
	for _, path := range w.inheritedPaths() {
		if n := path.In(w.object.Node); n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (w Workload) inheritsFrom(other Workload) bool {
	holdsField := func(path yamltree.Path) bool { return slices.Equal(path.Parent(), other.At) }
	return slices.Equal(w.parentAt(), other.At) || slices.ContainsFunc(w.inheritedPaths(), holdsField)
}

// parentsFirst returns the workloads in their order, except that each comes after the workloads that it inherits from.
func parentsFirst(workloads []Workload) []Workload {
	if len(workloads) < 2 {
		return workloads
	}
	var ordered []Workload
	seen := make([]bool, len(workloads))
	var visit func(i int)
	visit = func(i int) {
		if seen[i] {
			return
		}
		seen[i] = true
		for j, other := range workloads {
			if !seen[j] && workloads[i].inheritsFrom(other) {
				visit(j)
			}
		}
		ordered = append(ordered, workloads[i])
	}
	for i := range workloads {
		visit(i)
	}
	return ordered
}
