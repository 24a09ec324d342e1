package patch

import (
	"maps"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// SetSource gives the carrier the kustomization that Flux or Argo CD adds its patches to. It may be nil.
func (c *Carrier) SetSource(kustomization *yaml.Node) {
	c.source = kustomization
}

// selectorLabels returns the labels that the carrier and its source add to selectors, which they do after the patches.
func (c *Carrier) selectorLabels() map[string]string {
	labels := map[string]string{}
	for _, settings := range []*yaml.Node{c.source, c.settings.In(c.node)} {
		if !yamltree.IsTrue(settings, "labelWithoutSelector") { // Argo CD's
			maps.Copy(labels, yamltree.Texts(yamltree.Get(settings, "commonLabels")))
		}
		for _, item := range yamltree.Items(yamltree.Get(settings, "labels")) {
			if yamltree.IsTrue(item, "includeSelectors") {
				maps.Copy(labels, yamltree.Texts(yamltree.Get(item, "pairs")))
			}
		}
	}
	return labels
}

// withoutSelectorLabels removes the selectorLabels from the selectors in the object's placement. kustomize adds them there
// only in Deployments and StatefulSets.
func (c *Carrier) withoutSelectorLabels(o workload.Object) *yaml.Node {
	root := o.Node
	labels := c.selectorLabels()
	if len(labels) == 0 || o.Group != "apps" || o.Kind != "Deployment" && o.Kind != "StatefulSet" {
		return root
	}
	var visit func(path yamltree.Path)
	visit = func(path yamltree.Path) {
		n := path.In(o.Node)
		if path.Last() == "matchLabels" && path.Parent().Last() == "labelSelector" {
			root = path.Set(root, without(n, labels))
			return
		}
		for key := range yamltree.Entries(n) {
			visit(path.Key(key))
		}
		for i := range yamltree.Items(n) {
			visit(path.Item(i))
		}
	}
	visit(yamltree.Path{}.Join("spec.template.spec.affinity"))
	visit(yamltree.Path{}.Join("spec.template.spec.topologySpreadConstraints"))
	return root
}

// without removes labels from a selector. If none would be left, the author wrote those labels, and they stay.
func without(selector *yaml.Node, labels map[string]string) *yaml.Node {
	rest := selector
	for key, value := range labels {
		if yamltree.Text(rest, key) == value {
			rest = yamltree.With(rest, key, nil)
		}
	}
	if len(yamltree.Keys(rest)) == 0 {
		return selector
	}
	return rest
}
