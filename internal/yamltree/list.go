package yamltree

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// IsObjectList reports whether n is a List, a PodList or the like. A list that SOPS has encrypted is a single object.
func IsObjectList(n *yaml.Node) bool {
	return Get(n, "items") != nil && strings.HasSuffix(yaml.NewRNode(n).GetKind(), "List") && Get(n, "sops") == nil
}

// ItemKind returns the kind of the items of a typed list, such as Pod for a PodList. For anything else it is "".
func ItemKind(list *yaml.Node) string {
	kind, isList := strings.CutSuffix(Text(list, "kind"), "List")
	if !isList || kind == "Resource" {
		return ""
	}
	return kind
}

// A Walker visits the Kubernetes objects in a tree, however deep they are in Lists and sequences.
type Walker struct {
	// Object returns what is to take the object's place, which may be the object itself.
	Object func(*yaml.Node) (*yaml.Node, error)
	// List, if it is not nil, is given each List before its items.
	List func(*yaml.Node) error
}

// Walk returns n with each object replaced, which is n itself if none is. list is the List that n was cut from, or nil.
func (w Walker) Walk(n, list *yaml.Node) (*yaml.Node, error) {
	switch {
	case IsList(n):
		return w.sequence(n, list)
	case IsObjectList(n):
		return w.list(n)
	case IsMap(n):
		return w.object(n, list)
	}
	return n, nil
}

func (w Walker) sequence(n, list *yaml.Node) (*yaml.Node, error) {
	changed := n
	for i, item := range n.Content {
		want, err := w.Walk(item, list)
		if err != nil {
			return nil, err
		}
		if want == item {
			continue
		}
		if changed == n {
			changed = clone(n)
		}
		changed.Content[i] = want
	}
	return changed, nil
}

func (w Walker) list(n *yaml.Node) (*yaml.Node, error) {
	if keys := Keys(n); slices.Contains(keys[slices.Index(keys, "items")+1:], "items") {
		return nil, Errorf(KeyNode(n, "items"), `duplicate key "items"; put --- between the two lists`)
	}
	if w.List != nil {
		if err := w.List(n); err != nil {
			return nil, err
		}
	}
	items, err := w.Walk(Get(n, "items"), n)
	if err != nil {
		return nil, err
	}
	return With(n, "items", items), nil
}

// object visits n. The API server leaves the kind out of the items of a typed list, so for the visit they get the list's.
func (w Walker) object(n, list *yaml.Node) (*yaml.Node, error) {
	kind := ItemKind(list)
	if kind == "" || Get(n, "kind") != nil || Get(n, "apiVersion") != nil {
		return w.Object(n)
	}
	added := []*yaml.Node{String("apiVersion"), String(Text(list, "apiVersion")), String("kind"), String(kind)}
	typed := *n
	typed.Content = slices.Concat(added, n.Content)
	want, err := w.Object(&typed)
	if err != nil || want == &typed {
		return n, err
	}
	bare := clone(want)
	bare.Content = slices.DeleteFunc(bare.Content, func(c *yaml.Node) bool { return slices.Contains(added, c) })
	return bare, nil
}
