// Package manifest has a Kubernetes object with the place in a repository that it comes from.
package manifest

import (
	"path"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// An Object is a Kubernetes object that would be deployed.
type Object struct {
	Node *yaml.Node
	Origin
	IsLoose        bool // it is the node of its file, and was not built
	LacksVariables bool // it has a placeholder that its deployer would fill in

	AssumedVariables []string // were filled in with values that its deployer may take from elsewhere
}

// An Origin is a place in a source file.
type Origin struct {
	File string // as messages name it
	Line int
}

// An Unreached is something that was not built, and the way to reach it.
type Unreached struct {
	Origin
	What, Remedy string
	Kind         SourceKind // empty if no source is left out, or if the source's object is counted as rendered in the cluster
	Flag         string     // that would reach it; may be empty
}

// A SourceKind is a noun for something that gives manifests, such as the kind of a deployer's object.
type SourceKind string

// The sources that a kustomization may have.
const (
	RemoteBase    SourceKind = "remote base"
	RemoteFile    SourceKind = "remote file"
	InflatedChart SourceKind = "helmCharts chart"
)

// At returns an object with its origin's line.
func At(origin Origin, node *yaml.Node) Object {
	moved := *node
	moved.Line = origin.Line
	return Object{Node: &moved, Origin: origin}
}

// Is reports whether the object has an API group and a kind.
func (o Object) Is(group, kind string) bool {
	return o.Kind() == kind && o.Group() == group
}

// Kind returns "" for a document that is no Kubernetes object.
func (o Object) Kind() string {
	return yamltree.Text(o.Node, "kind")
}

// Group returns the apiVersion without the version.
func (o Object) Group() string {
	apiVersion := yamltree.Text(o.Node, "apiVersion")
	return apiVersion[:max(strings.LastIndex(apiVersion, "/"), 0)]
}

// Name returns metadata.name.
func (o Object) Name() string {
	return yamltree.Text(o.Node, "metadata", "name")
}

// Namespace returns metadata.namespace.
func (o Object) Namespace() string {
	return yamltree.Text(o.Node, "metadata", "namespace")
}

// ID tells the object from all other objects of its cluster.
func (o Object) ID() string {
	return o.Group() + "/" + o.Kind() + "/" + o.Namespace() + "/" + o.Name()
}

// String names the object in a message.
func (o Object) String() string {
	return path.Join(o.Kind(), o.Namespace(), o.Name())
}

// IsSealed reports whether SOPS has encrypted the object.
func (o Object) IsSealed() bool {
	return yamltree.Get(o.Node, "sops") != nil
}

// NodesOf returns the node of each object.
func NodesOf(objects []Object) []*yaml.Node {
	nodes := make([]*yaml.Node, len(objects))
	for i, o := range objects {
		nodes[i] = o.Node
	}
	return nodes
}

// InNamespace puts an object that has no namespace into a namespace.
func InNamespace(object *yaml.Node, namespace string) *yaml.Node {
	if namespace == "" || yamltree.Text(object, "metadata", "namespace") != "" || !yamltree.IsMap(yamltree.Get(object, "metadata")) {
		return object
	}
	return yamltree.Path{}.Join("metadata.namespace").Set(object, yamltree.String(namespace))
}
