package stream

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/yamltree"
)

// filtered is what is left of a document.
type filtered struct {
	texts   []Parts
	isWhole bool
}

// Filter returns the text with only the objects that keep accepts, which is empty if it accepts none. A document that
// holds nothing else stays as it is written. The objects of any other list become documents. keep is called concurrently.
func (s *Stream) Filter(keep func(*yaml.Node) bool) (Parts, error) {
	docs, err := parallel.Try(s.docs, func(doc *opened) (filtered, error) { return doc.filter(keep) })
	if err != nil {
		return nil, err
	}
	if len(docs) > 0 && !slices.ContainsFunc(docs, func(doc filtered) bool { return !doc.isWhole }) {
		return Parts{s.Text()}, nil
	}
	var texts []Parts
	for _, doc := range docs {
		texts = append(texts, doc.texts...)
	}
	return Join(texts), nil
}

func (open *opened) filter(keep func(*yaml.Node) bool) (filtered, error) {
	whole := filtered{texts: []Parts{{open.text}}, isWhole: true}
	if open.outline.isCRD() {
		return whole, nil
	}
	doc, err := document.Parse(open.text, open.line)
	if err != nil || doc.Value == nil {
		return filtered{}, err
	}
	var kept []*yaml.Node
	isWhole := holdsOnlyObjects(doc.Value)
	objects := yamltree.Walker{Object: func(object *yaml.Node) (*yaml.Node, error) {
		if keep(object) {
			kept = append(kept, object)
		} else {
			isWhole = false
		}
		return object, nil
	}}
	if _, err := objects.Walk(doc.Value, nil); err != nil || isWhole && len(kept) > 0 {
		return whole, err
	}
	var rest filtered
	for _, object := range kept {
		rest.texts = append(rest.texts, Parts{document.Format(yamltree.Fresh(object))})
	}
	return rest, nil
}

// holdsOnlyObjects reports whether n is an object, or a list with nothing in it but objects and such lists.
func holdsOnlyObjects(n *yaml.Node) bool {
	if yamltree.IsObjectList(n) {
		isOtherKey := func(key string) bool {
			return !slices.Contains([]string{"apiVersion", "kind", "metadata", "items"}, key)
		}
		return !slices.ContainsFunc(yamltree.Keys(n), isOtherKey) && holdsOnlyObjects(yamltree.Get(n, "items"))
	}
	return yamltree.IsMap(n) || yamltree.IsList(n) && !slices.ContainsFunc(n.Content, func(item *yaml.Node) bool { return !holdsOnlyObjects(item) })
}
