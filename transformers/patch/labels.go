package patch

import (
	"maps"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// selectorLabels returns those that the carrier adds to selectors, which it does after its patches.
func (c *Carrier) selectorLabels() map[string]string {
	settings, labels := c.settings.In(c.node), map[string]string{}
	if !yamltree.IsTrue(settings, "labelWithoutSelector") { // Argo CD's
		maps.Copy(labels, yamltree.Texts(yamltree.Get(settings, "commonLabels")))
	}
	for _, item := range yamltree.Items(yamltree.Get(settings, "labels")) {
		if yamltree.IsTrue(item, "includeSelectors") {
			maps.Copy(labels, yamltree.Texts(yamltree.Get(item, "pairs")))
		}
	}
	return labels
}

// unlabelled returns the object without them in its placement, where kustomize puts them for two kinds.
func (c *Carrier) unlabelled(o workload.Object) *yaml.Node {
	root, labels := o.Node, c.selectorLabels()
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

// without takes a selector that would be left empty for one whose author wrote those very labels.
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
