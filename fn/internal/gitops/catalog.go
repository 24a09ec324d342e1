package gitops

import (
	"cmp"
	"slices"

	"placement.fn/set-placement/fn/internal/manifest"
)

// A Catalog has the objects that other objects may refer to. A later object replaces an earlier object. The zero value is empty.
type Catalog []*objectIndex

type objectIndex struct {
	byKind map[string][]manifest.Object
	byName map[Reference][]manifest.Object // without the namespace
}

func newObjectIndex() *objectIndex {
	return &objectIndex{map[string][]manifest.Object{}, map[Reference][]manifest.Object{}}
}

func (x *objectIndex) add(o manifest.Object) {
	name := Reference{Kind: o.Kind(), Name: o.Name()}
	x.byKind[name.Kind] = append(x.byKind[name.Kind], o)
	x.byName[name] = append(x.byName[name], o)
}

// CatalogOf returns the catalog of some objects.
func CatalogOf(objects []manifest.Object) Catalog {
	index := newObjectIndex()
	for _, o := range objects {
		index.add(o)
	}
	return Catalog{index}
}

// With returns the catalog with some later objects.
func (c Catalog) With(objects []manifest.Object) Catalog {
	return slices.Concat(c, CatalogOf(objects))
}

// OfKind returns the objects of a kind, in any API group.
func (c Catalog) OfKind(kind string) []manifest.Object {
	var objects []manifest.Object
	for _, index := range c {
		objects = append(objects, index.byKind[kind]...)
	}
	return objects
}

// A Reference names an object. Without a namespace, that is in the namespace of the object that refers to it.
type Reference struct {
	Kind, Name, Namespace string
}

// FindAll returns each version of the object that the reference names, the latest last.
func (r Reference) FindAll(from manifest.Object, c Catalog) []manifest.Object {
	namespace := cmp.Or(r.Namespace, from.Namespace())
	var found []manifest.Object
	for _, index := range c {
		for _, o := range index.byName[Reference{Kind: r.Kind, Name: r.Name}] {
			if own := o.Namespace(); own == namespace || own == "" || namespace == "" {
				found = append(found, o)
			}
		}
	}
	return found
}

// Find returns the latest version of the object that the reference names. Its Node is nil if there is no such object.
func (r Reference) Find(from manifest.Object, c Catalog) manifest.Object {
	if found := r.FindAll(from, c); len(found) > 0 {
		return found[len(found)-1]
	}
	return manifest.Object{}
}
