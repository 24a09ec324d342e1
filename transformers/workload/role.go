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
	Malformed             // it is meant as a manifest, but no cluster would take it
)

// coreKinds are the kinds of the API group with no name that can be applied.
var coreKinds = []string{
	"Binding", "ConfigMap", "Endpoints", "Event", "LimitRange", "Namespace", "Node", "PersistentVolume", "PersistentVolumeClaim",
	"Pod", "PodTemplate", "ReplicationController", "ResourceQuota", "Secret", "Service", "ServiceAccount",
}

// groupsWithoutDot are Kubernetes' own. The group of a custom resource must have a dot.
var groupsWithoutDot = []string{"apps", "autoscaling", "batch", "extensions", "policy"}

// toolGroups are the API groups of files that a program reads, and that no cluster serves. Such a file may look like a
// custom resource, and many hold tokens or passwords.
var toolGroups = []string{
	"config.kubernetes.io", "placement.fn", "skaffold", "backstage.io", "kuttl.dev", "cli.kyverno.io",
	"audit.k8s.io", "client.authentication.k8s.io", "kubeadm.k8s.io",
	"kind.x-k8s.io", "k3d.io", "eksctl.io", "k0sctl.k0sproject.io", "kubeone.k8c.io", "launchpad.mirantis.com",
}

// RoleOf tells a manifest by what the API server asks of an object: a name, and a kind in a group that it could serve.
func RoleOf(n *yaml.Node) Role {
	o, err := ReadObject(n)
	switch {
	case err != nil:
		return Malformed
	case o.configuresTool() || !o.isMeantAsManifest():
		return Local
	case o.Kind == "":
		return Malformed
	case o.IsLocal():
		return Local
	case o.Name == "" || !o.mayBeServed():
		return Malformed
	case o.hasOwnPatchDirective():
		return Local
	}
	return Deployed
}

// isMeantAsManifest is also true of a manifest that lacks its kind or its metadata, as after a typing mistake.
func (o Object) isMeantAsManifest() bool {
	hasMetadata := yamltree.Get(o.Node, "metadata") != nil
	if o.Kind == "" {
		return o.APIVersion != "" && hasMetadata
	}
	isBuiltIn := o.IsNative() && o.mayBeServed() || slices.Contains(builtInGroups, o.Group)
	return hasMetadata || isBuiltIn || yamltree.Get(o.Node, "spec") != nil
}

// configuresTool reports whether the object is for a program to read from a file, such as kustomize, kubectl or an installer of clusters.
func (o Object) configuresTool() bool {
	isToolGroup := strings.HasSuffix("."+o.Group, ".config.k8s.io") || slices.Contains(toolGroups, o.Group)
	isKubeconfig := o.APIVersion == "v1" && o.Kind == "Config"
	isFunction := o.APIVersion == "builtin" || o.Annotation("config.kubernetes.io/function") != ""
	return isToolGroup || isKubeconfig || isFunction || o.Kind == "Kptfile"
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
