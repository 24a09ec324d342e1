package workload

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A Role is what a document in a directory is for.
type Role int

// The roles.
const (
	Deployed  Role = iota // a manifest: an object that can be applied to a cluster
	Local                 // data, a patch, or the config of a tool
	Malformed             // it has a kind and metadata, but no cluster would take it
)

// coreKinds are the kinds of the API group with no name that can be applied.
var coreKinds = []string{
	"Binding", "ConfigMap", "Endpoints", "Event", "LimitRange", "Namespace", "Node", "PersistentVolume", "PersistentVolumeClaim",
	"Pod", "PodTemplate", "ReplicationController", "ResourceQuota", "Secret", "Service", "ServiceAccount",
}

// groupsWithoutDot are Kubernetes' own. The group of a custom resource must have a dot.
var groupsWithoutDot = []string{"apps", "autoscaling", "batch", "extensions", "policy"}

// RoleOf tells a manifest by what the API server asks of one: a name, and a kind in a group that it could serve.
func RoleOf(n *yaml.Node) Role {
	o, err := ReadObject(n)
	switch {
	case err != nil:
		return Malformed
	case o.IsLocal() || o.configuresTool() || yamltree.Get(n, "metadata") == nil && yamltree.Get(n, "spec") == nil:
		return Local
	case o.Name == "" || !o.mayBeServed():
		return Malformed
	case o.hasOwnPatchDirective():
		return Local
	}
	return Deployed
}

// configuresTool reports whether the object is for kustomize, kpt, a function or a component of Kubernetes to read from a file.
func (o Object) configuresTool() bool {
	isConfigGroup := strings.HasSuffix("."+o.Group, ".config.k8s.io") || o.Group == "config.kubernetes.io" || o.Group == "placement.fn"
	return isConfigGroup || o.APIVersion == "builtin" || o.Kind == "Kptfile" || o.Annotation("config.kubernetes.io/function") != ""
}

func (o Object) mayBeServed() bool {
	if o.Group == "" {
		return o.Version == "v1" && slices.Contains(coreKinds, o.Kind)
	}
	return o.Version != "" && (!o.IsNative() || slices.Contains(groupsWithoutDot, o.Group))
}

// hasOwnPatchDirective is false of an object that only holds patches for other objects, as a release may.
func (o Object) hasOwnPatchDirective() bool {
	return yamltree.Get(o.Node, "$patch") != nil || o.IsNative() && o.HasPatchDirective()
}
