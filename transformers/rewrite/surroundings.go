package rewrite

import (
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/inventory"
	"placement.fn/set-placement/transformers/workload"
)

// Surroundings are the few other objects that have a say in how an object is rewritten.
type Surroundings struct {
	runtimes []*cluster.RuntimeClass
	owners   []workload.Object
	patches  []string // the files that kustomizations name as such
}

// SurroundingKinds returns the kinds that Beside has a use for. A kustomization may have none.
func (s *Stage) SurroundingKinds() []string {
	return slices.Concat(s.Plan.Kinds.OwnerKinds(), kustomization.TransformerKinds(), []string{"RuntimeClass", "Kustomization", "Component", ""})
}

// Beside returns the stage for a bundle that has these objects in it. An object that cannot be read is met again, and
// refused, when it is rewritten.
func (s Stage) Beside(nodes []*yaml.Node) *Stage {
	var around Surroundings
	texts := map[string]string{} // of the files that a host has noted on the objects
	for _, node := range nodes {
		o, err := workload.ReadObject(node)
		if err != nil {
			continue
		}
		if object, err := inventory.ReadObject(o, ""); err == nil && !o.IsLocal() {
			around.runtimes = append(around.runtimes, cluster.ObjectsOf[*cluster.RuntimeClass]([]cluster.Object{object})...)
		}
		if slices.Contains(s.Plan.Kinds.OwnerKinds(), o.Kind) {
			around.owners = append(around.owners, o)
		}
		if file, _ := o.HostsFile(); file != "" {
			texts[filepath.Clean(file)] += "---\n" + workload.Text(node)
		}
	}
	for file := range texts {
		if kustomization.IsFile(file) {
			around.patches = append(around.patches, kustomization.PatchFiles(filepath.Dir(file), func(path string) string { return texts[path] })...)
		}
	}
	s.Surroundings = around
	return &s
}

func (s Surroundings) isPatch(file string) bool {
	return file != "" && slices.Contains(s.patches, filepath.Clean(file))
}

// runtimeSelector returns the nodeSelector of a RuntimeClass, from the bundle or else from the cluster.
func (s *Stage) runtimeSelector(name string) map[string]string {
	runtimes := s.Surroundings.runtimes
	if s.Cluster != nil && len(s.Plan.UnjudgedNodes) == 0 { // else the placement goes by the settings alone
		runtimes = slices.Concat(cluster.ObjectsOf[*cluster.RuntimeClass](s.Cluster.Objects), runtimes)
	}
	for _, runtime := range slices.Backward(runtimes) {
		if runtime.Name == name {
			return runtime.NodeSelector
		}
	}
	return nil
}

// delegates reports whether the workload has no placement of its own, and would lose what it takes from its owner if it
// gained a placement.
func (s *Stage) delegates(o workload.Object, w workload.Workload) bool {
	owner, known := s.ownerOf(o, w)
	return known && w.IsMissing() && !yamltree.IsHollow(yamltree.Path{}.Join(w.Owner.Path).In(owner.Node))
}

// ownerOf returns the workload's owner: an owner in the same namespace, or else an owner where either object names no namespace.
func (s *Stage) ownerOf(o workload.Object, w workload.Workload) (workload.Object, bool) {
	for _, isThere := range []func(workload.Object) bool{
		func(owner workload.Object) bool { return s.namespace(owner) == s.namespace(o) },
		func(owner workload.Object) bool { return owner.Namespace == "" || o.Namespace == "" },
	} {
		for _, owner := range s.Surroundings.owners {
			if owner.Group == o.Group && owner.Kind == w.Owner.Kind && owner.Name == o.Labels()[w.Owner.Label] && isThere(owner) {
				return owner, true
			}
		}
	}
	return workload.Object{}, false
}

// borrowed returns the gap for an object that makes pods from another's template, or nil.
func (s *Stage) borrowed(o matchedObject) *Gap {
	kind, name, pods := o.Borrows()
	if kind == "" {
		return nil
	}
	gap := o.gap(Borrowed)
	pods.Namespace = s.namespace(o.Object)
	gap.Heir = &Move{Path: "spec.workloadRef", Workload: pods}
	gap.Owner = Source{Kind: kind, Name: name}
	return gap
}
