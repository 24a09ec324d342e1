package workload

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A Proposal is a row that a CRD's schema suggests.
type Proposal struct {
	RowSpec
	Basis Basis
}

// A Basis is what the schema has at a proposal's path.
type Basis int

// The bases.
const (
	PodSpecSchema   Basis = iota // a whole pod spec
	PlacementSchema              // some placement fields, which may be for something else than pods
	OpenSchema                   // it takes any field, and is named like a pod template
)

// Propose reads a CustomResourceDefinition's schemas, the stored version's first.
func Propose(crd Object) []Proposal {
	spec := yamltree.Get(crd.Node, "spec")
	p := proposer{group: yamltree.Text(spec, "group"), kind: yamltree.Text(spec, "names", "kind")}
	for _, stored := range []bool{true, false} {
		for _, version := range yamltree.Items(yamltree.Get(spec, "versions")) {
			if yamltree.IsTrue(version, "storage") == stored {
				p.visit(yamltree.Get(version, "schema", "openAPIV3Schema"), nil)
			}
		}
	}
	p.visit(yamltree.Get(spec, "validation", "openAPIV3Schema"), nil) // of apiextensions v1beta1
	return p.proposals
}

// podSpecLists hold no other pod's placement. A kind may put such placement beside them, as KServe does with its workers'.
var podSpecLists = []string{"containers", "initContainers", "ephemeralContainers", "volumes"}

type proposer struct {
	group, kind string
	proposals   []Proposal
}

func (p *proposer) add(path []string, fields FieldPaths, basis Basis) {
	dotted := strings.Join(path, ".")
	if !slices.ContainsFunc(p.proposals, func(known Proposal) bool { return known.Path == dotted }) {
		p.proposals = append(p.proposals, Proposal{RowSpec{Group: p.group, Kind: p.kind, Path: dotted, Fields: fields}, basis})
	}
}

func (p *proposer) visit(schema *yaml.Node, path []string) {
	if schema == nil {
		return
	}
	properties := yamltree.Get(schema, "properties")
	fields := fieldsOf(properties)
	switch hasFields := fields.NodeSelector+fields.Affinity+fields.NodeAffinity+fields.Tolerations != "" && len(path) > 0; {
	case hasFields && yamltree.Get(properties, "containers") != nil && len(path) > 1:
		p.add(path, fields.unlessStandard(), PodSpecSchema)
		for _, key := range podSpecLists {
			properties = yamltree.With(properties, key, nil)
		}
	case hasFields:
		p.add(path, fields.unlessStandard(), PlacementSchema)
	case properties == nil && yamltree.IsTrue(schema, "x-kubernetes-preserve-unknown-fields") && len(path) > 0 &&
		strings.HasSuffix(strings.ToLower(path[len(path)-1]), "template"):
		p.add(append(slices.Clip(path), "spec"), FieldPaths{}, OpenSchema)
	}
	for key, property := range yamltree.Entries(properties) {
		isField := slices.ContainsFunc(fields.slots(), func(s slot) bool { return fields != FieldPaths{} && s.at == key })
		if !isField && isPath(key) && !strings.Contains(key, ".") && (len(path) > 0 || key != "status") {
			p.visit(property, append(slices.Clip(path), key))
		}
	}
	p.visit(yamltree.Get(schema, "items"), path)
	p.visit(yamltree.Get(schema, "additionalProperties"), append(slices.Clip(path), "*"))
}

// fieldsOf returns the properties that have both the name and the form of a pod's placement fields. An affinity that has
// tolerations in it is a place of its own.
func fieldsOf(properties *yaml.Node) FieldPaths {
	// is returns name if that has the type, and either lists no properties or lists the given property.
	is := func(name, kind, property string) string {
		schema := yamltree.Get(properties, name)
		listed := yamltree.Get(schema, "properties")
		if schema == nil || cmp.Or(yamltree.Text(schema, "type"), kind) != kind || listed != nil && yamltree.Get(listed, property) == nil {
			return ""
		}
		return name
	}
	const required = "requiredDuringSchedulingIgnoredDuringExecution"
	f := FieldPaths{
		NodeSelector: is("nodeSelector", "object", ""),
		Tolerations:  is("tolerations", "array", ""),
		Spread:       is("topologySpreadConstraints", "array", ""),
	}
	if yamltree.Get(properties, "affinity", "properties", "tolerations") == nil {
		f.Affinity = is("affinity", "object", "nodeAffinity")
	}
	if f.Affinity == "" {
		f.NodeAffinity = is("nodeAffinity", "object", required)
		f.PodAffinity = is("podAffinity", "object", required)
		f.PodAntiAffinity = is("podAntiAffinity", "object", required)
	}
	return f
}

// unlessStandard returns no paths if the fields have the names that a pod spec gives them. Spread constraints are never
// added, so they may be missing.
func (f FieldPaths) unlessStandard() FieldPaths {
	if f.NodeSelector != "" && f.Affinity != "" && f.Tolerations != "" {
		return FieldPaths{}
	}
	return f
}
