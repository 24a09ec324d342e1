package values

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/placement"
)

const (
	required  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred = "preferredDuringSchedulingIgnoredDuringExecution"
)

// affinityLists are the parts of an affinity that a value can only replace whole. Only the first part is probed.
var affinityLists = [][]string{
	{"nodeAffinity", required, "nodeSelectorTerms"}, {"nodeAffinity", preferred},
	{"podAffinity", required}, {"podAffinity", preferred}, {"podAntiAffinity", required}, {"podAntiAffinity", preferred},
}

func encoded[T any](value T) *yaml.Node {
	n, _ := yamltree.Encode(value) // the API's types cannot fail
	return n
}

func isSameAt(path []string, a, b *yaml.Node) bool {
	a, b = yamltree.Get(a, path...), yamltree.Get(b, path...)
	return yamltree.IsHollow(a) && yamltree.IsHollow(b) || a != nil && b != nil && yamltree.Equal(a, b)
}

// held returns what a key holds before it is written, as the field would. Of a text, which may be a template, that is nothing.
func (s *solver) held(k *key) *yaml.Node {
	n := get(s.inEffect, k.path)
	switch {
	case n == nil || n.Kind == yaml.ScalarNode:
		return nil
	case s.takesBareTerms(k):
		terms := yamltree.With(nil, "nodeSelectorTerms", yamltree.Get(n, required))
		return yamltree.With(nil, "nodeAffinity", yamltree.With(n, required, terms))
	case k.isNodeAffinity():
		return yamltree.With(nil, "nodeAffinity", n)
	}
	return n
}

// takesBareTerms reports whether the key is a node affinity whose required part is the list of terms itself.
func (s *solver) takesBareTerms(k *key) bool {
	return k.isNodeAffinity() && yamltree.IsList(yamltree.Get(get(s.inEffect, k.path), required))
}

// set returns the user's values with a key holding what a field would. A key that holds text keeps that type.
func (s *solver) set(own *yaml.Node, k *key, value *yaml.Node) *yaml.Node {
	if k.isNodeAffinity() {
		value = yamltree.Get(value, "nodeAffinity")
	}
	if s.takesBareTerms(k) {
		terms := yamltree.Items(yamltree.Get(value, required, "nodeSelectorTerms"))
		value = yamltree.With(value, required, yamltree.WithItems(nil, terms))
	}
	if value == nil {
		value = yamltree.Map()
	}
	if list := k.list(); list != nil && get(own, list) == nil { // a list is only replaced whole
		own = with(own, list, copyOf(get(s.inEffect, list)))
	}
	if yamltree.IsHollow(value) && s.selectsEarlier(k) {
		return with(own, k.path, yamltree.Null("null"))
	}
	if text := s.text(k); text != "" || k.isText {
		value = asText(value, text)
	}
	return with(own, k.path, override(yamltree.Get(s.lower, k.path...), get(own, k.path), value))
}

// copyOf returns a new value that Helm reads as it does n, in which a bare yes is true.
func copyOf(n *yaml.Node) *yaml.Node {
	isBare := n.Style == 0 && n.Line > 0
	if isBare && slices.Contains(oldBooleans, n.Value) {
		return encoded(yamltree.IsTrue(n))
	}
	copied := &yaml.Node{Kind: n.Kind, Tag: n.Tag, Value: n.Value}
	for _, child := range n.Content {
		copied.Content = append(copied.Content, copyOf(child))
	}
	return copied
}

// oldBooleans are the booleans of YAML 1.1, which Helm reads.
var oldBooleans = strings.Fields("y Y yes Yes YES on On ON n N no No NO off Off OFF")

// isInEarlierList reports whether only the user's earlier values have the key's list. That may hold passwords, so it is
// never copied.
func (s *solver) isInEarlierList(k *key) bool {
	list := k.list()
	hasList := func(values *yaml.Node) bool { return get(values, list) != nil }
	return list != nil && !hasList(s.start) && slices.ContainsFunc(s.Earlier, hasList)
}

// selectsEarlier reports whether the key is a nodeSelector with labels from the user's earlier values. A null for such a
// label stays in the render, where it asks for an empty label. Only a null for the whole key takes them back.
func (s *solver) selectsEarlier(k *key) bool {
	hasLabels := func(earlier *yaml.Node) bool { return len(yamltree.Keys(yamltree.Get(earlier, k.path...))) > 0 }
	return k.field == nodeSelector && slices.ContainsFunc(s.Earlier, hasLabels)
}

// text returns the text that a key holds, or that the chart has as its default.
func (s *solver) text(k *key) string {
	if text := yamltree.Text(get(s.inEffect, k.path)); text != "" {
		return text
	}
	return yamltree.Text(s.lower, k.path...)
}

// asText writes a value as YAML. Where it adds a node affinity to a template for the other parts, that template stays.
func asText(value *yaml.Node, old string) *yaml.Node {
	if yamltree.IsHollow(value) {
		return yamltree.String("")
	}
	start := ""
	if yamltree.Get(value, "nodeAffinity") != nil && keepsTemplate(old) {
		start = strings.TrimRight(old, "\n") + "\n"
		value = yamltree.With(nil, "nodeAffinity", yamltree.Get(value, "nodeAffinity"))
	}
	text := yamltree.String(start + yaml.NewRNode(yamltree.Unambiguous(yamltree.Fresh(value))).MustString())
	text.Style = yaml.LiteralStyle
	return text
}

func keepsTemplate(text string) bool {
	return strings.Contains(text, "{{") && strings.HasPrefix(text, "pod") && !strings.Contains(text, "nodeAffinity")
}

// valueFor returns what a key must hold for a workload to get a placement. Templates in its strings stay templates.
func (s *solver) valueFor(k *key, t *target, want placement.Placement) *yaml.Node {
	held := s.held(k)
	templates := templatesIn(held, yamltree.Get(encoded(t.start), string(k.field)))
	return templates.restore(valueOf(k.field, templates.render(held), t.probed[k], want))
}

// valueOf leaves out what the chart adds by itself, and writes back what setting the key has displaced.
func valueOf(f field, held *yaml.Node, probed, want placement.Placement) *yaml.Node {
	switch f {
	case nodeSelector:
		selector := map[string]string{}
		for label, value := range want.NodeSelector {
			if _, isRendered := probed.NodeSelector[label]; !isRendered || yamltree.Get(held, label) != nil {
				selector[label] = value
			}
		}
		for label, value := range yamltree.Texts(held) {
			if _, isRendered := probed.NodeSelector[label]; !isRendered && want.NodeRules().Implies(labelexpr.In(label, value)) {
				selector[label] = value // the chart makes a required term of it
			}
		}
		return encoded(selector)
	case tolerations:
		own, _ := yamltree.Decode[[]corev1.Toleration](held) // if it holds something else, no probe has got through
		return keepingItems(held, own, lacking(want.Tolerations, lacking(probed.Tolerations, own)))
	case spread:
		return yamltree.WithItems(nil, yamltree.Items(encoded(want.Spread)))
	default: // affinity
		value := held
		wanted := encoded(want.Affinity)
		for i, path := range affinityLists {
			if !isSameAt(path, wanted, held) && (i == 0 || !isSameAt(path, wanted, encoded(probed.Affinity))) {
				value = with(value, path, yamltree.Get(wanted, path...))
			}
		}
		return value
	}
}

// keepingItems returns a list of the wanted tolerations, in which the tolerations that the key held are spelt as they were.
func keepingItems(held *yaml.Node, own, wanted []corev1.Toleration) *yaml.Node {
	var items []*yaml.Node
	for i := range own {
		if len(lacking(own[i:i+1], wanted)) == 0 {
			items = append(items, held.Content[i])
		}
	}
	return yamltree.WithItems(nil, slices.Concat(items, yamltree.Items(encoded(lacking(wanted, own)))))
}
