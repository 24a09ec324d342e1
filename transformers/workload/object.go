package workload

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

// An Object is one resource, of any kind.
type Object struct {
	Node                             *yaml.Node
	APIVersion, Group, Version, Kind string
	Namespace, Name                  string
}

// ReadObject reads what identifies the resource n.
func ReadObject(n *yaml.Node) (Object, error) {
	keys := []string{"kind", "apiVersion"}
	if all := yamltree.Keys(n); slices.Contains(all[slices.Index(all, "kind")+1:], "kind") {
		keys = append(keys, all...) // two objects of one kind may have run together
	}
	for _, key := range keys {
		if _, err := yamltree.Only(n, key); err != nil {
			return Object{}, fmt.Errorf("%w, or put --- between the two objects", err)
		}
	}
	o := Object{
		Node: n, APIVersion: yamltree.Text(n, "apiVersion"), Kind: yamltree.Text(n, "kind"),
		Namespace: yamltree.Text(n, "metadata", "namespace"),
		Name:      cmp.Or(yamltree.Text(n, "metadata", "name"), yamltree.Text(n, "metadata", "generateName")),
	}
	o.Group, o.Version = resid.ParseGroupVersion(o.APIVersion)
	return o, nil
}

// Annotation returns an annotation's value, or "".
func (o Object) Annotation(key string) string {
	return yamltree.Text(o.Node, "metadata", "annotations", key)
}

// Annotations returns all the object's annotations.
func (o Object) Annotations() map[string]string {
	return yamltree.Texts(yamltree.Get(o.Node, "metadata", "annotations"))
}

// Labels returns the object's own labels.
func (o Object) Labels() map[string]string {
	return yamltree.Texts(yamltree.Get(o.Node, "metadata", "labels"))
}

// HostsFile returns the file and the place in it that a host has noted on the object, if any.
func (o Object) HostsFile() (path string, index int) {
	annotation := func(name string) string {
		return cmp.Or(o.Annotation("internal.config.kubernetes.io/"+name), o.Annotation("config.kubernetes.io/"+name))
	}
	index, _ = strconv.Atoi(annotation("index")) // none is 0
	return annotation("path"), index
}

// IsNative reports whether the kind is in an API group with no dot in its name. All of Kubernetes' own workloads are.
func (o Object) IsNative() bool {
	return !strings.Contains(o.Group, ".")
}

// builtInGroups are the API groups with a dot in their names that every cluster serves.
var builtInGroups = []string{
	"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "authentication.k8s.io", "authorization.k8s.io",
	"certificates.k8s.io", "coordination.k8s.io", "discovery.k8s.io", "events.k8s.io", "flowcontrol.apiserver.k8s.io",
	"internal.apiserver.k8s.io", "networking.k8s.io", "node.k8s.io", "rbac.authorization.k8s.io", "resource.k8s.io",
	"scheduling.k8s.io", "storage.k8s.io", "storagemigration.k8s.io",
}

// IsCustom reports whether a CustomResourceDefinition adds the kind.
func (o Object) IsCustom() bool {
	return !o.IsNative() && !slices.Contains(builtInGroups, o.Group)
}

// IsLive reports whether the object was read from a cluster.
func (o Object) IsLive() bool {
	return yamltree.Text(o.Node, "metadata", "uid") != ""
}

// Owner returns the object's controller, or else its first owner.
func (o Object) Owner() cluster.Owner {
	var owner cluster.Owner
	for _, reference := range yamltree.Items(yamltree.Get(o.Node, "metadata", "ownerReferences")) {
		if owner.Kind == "" && yamltree.Text(reference, "controller") != "false" || yamltree.IsTrue(reference, "controller") {
			owner = cluster.Owner{
				APIVersion: yamltree.Text(reference, "apiVersion"),
				Kind:       yamltree.Text(reference, "kind"),
				Name:       yamltree.Text(reference, "name"),
			}
		}
	}
	return owner
}

// isHook reports whether Helm or Argo CD runs the object to its end, before or after the rest of its release.
func (o Object) isHook() bool {
	return (o.Kind == "Job" || o.Kind == "Pod") && o.Annotation(helmHookKey)+o.Annotation(argoHookKey) != ""
}

// The annotations by which a deployer deletes an object and creates it again.
const (
	helmHookKey    = "helm.sh/hook"
	argoHookKey    = "argocd.argoproj.io/hook"
	argoOptionsKey = "argocd.argoproj.io/sync-options"
	fluxForceKey   = "kustomize.toolkit.fluxcd.io/force"
)

// RecreationKeys returns the annotations by which a deployer deletes an object and creates it again.
func RecreationKeys() []string {
	return []string{helmHookKey, argoHookKey, argoOptionsKey, fluxForceKey}
}

// isRecreated reports whether the object's deployer deletes the object of its name, rather than fail to update it.
func (o Object) isRecreated() bool {
	return o.Annotation(helmHookKey)+o.Annotation(argoHookKey) != "" ||
		strings.Contains(o.Annotation(argoOptionsKey), "Force=true") ||
		strings.EqualFold(o.Annotation(fluxForceKey), "enabled")
}

// IsHelmTest reports whether only `helm test` creates the object.
func (o Object) IsHelmTest() bool {
	hooks := split(o.Annotation(helmHookKey), ",")
	return len(hooks) > 0 && !slices.ContainsFunc(hooks, func(hook string) bool { return !strings.HasPrefix(hook, "test") })
}

// IsSealed reports whether SOPS has encrypted the object, so that any edit would break its MAC.
func (o Object) IsSealed() bool {
	return yamltree.Get(o.Node, "sops", "mac") != nil
}

// IsLocal reports whether the object is only for the tools that build the manifests, and never reaches a cluster.
func (o Object) IsLocal() bool {
	local := o.Annotation("config.kubernetes.io/local-config")
	return o.Kind == "" || local != "" && local != "false"
}

// SkipKey is the annotation that, set to "true", leaves an object as it is.
const SkipKey = "placement.fn/skip"

// IsSkipped reports whether the object asks to be left as it is.
func (o Object) IsSkipped() bool {
	return o.Annotation(SkipKey) == "true"
}

// renderedKinds are, by API group, the kinds from which a controller in the cluster makes manifests.
var renderedKinds = map[string][]string{
	"helm.toolkit.fluxcd.io":  {"HelmRelease"},
	"argoproj.io":             {"Application", "ApplicationSet"},
	"helm.cattle.io":          {"HelmChart", "HelmChartConfig"},
	"helm.k0sproject.io":      {"Chart"},
	"addons.cluster.x-k8s.io": {"HelmChartProxy"},
}

// IsRendered reports whether the object stands for manifests that are rendered in the cluster.
func (o Object) IsRendered() bool {
	return slices.Contains(renderedKinds[o.Group], o.Kind)
}

// HasPatchDirective reports whether the object has a key that only a strategic merge patch has.
func (o Object) HasPatchDirective() bool {
	var has func(n *yaml.Node) bool
	has = func(n *yaml.Node) bool {
		return yamltree.Get(n, "$patch") != nil || slices.ContainsFunc(n.Content, has)
	}
	return has(o.Node)
}
