package manifest

import (
	"cmp"
	"reflect"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// Decode reads a node into a struct, and never fails: a repository may have ${VAR} in any field, and one odd field must not
// lose the object. A field of the wrong shape stays empty, and so does an item of a list, which keeps its index.
//
// A field's key is its name with a small first letter, unless it has the tag `key`. A string takes any scalar, a bool is true
// as Kubernetes reads it, a pointer to a struct is nil unless there is a map, and a *yaml.Node takes the node itself.
func Decode[T any](n *yaml.Node) T {
	var value T
	decode(n, reflect.ValueOf(&value).Elem())
	return value
}

func decode(n *yaml.Node, into reflect.Value) {
	if n == nil {
		return
	}
	switch target := into.Addr().Interface().(type) {
	case **yaml.Node:
		*target = n
	case *string:
		*target = yamltree.Text(n)
	case *bool:
		*target = yamltree.IsTrue(n)
	case *map[string]string:
		*target = yamltree.Texts(n)
	default:
		decodeComposite(n, into)
	}
}

func decodeComposite(n *yaml.Node, into reflect.Value) {
	switch kind := into.Kind(); {
	case kind == reflect.Pointer && yamltree.IsMap(n):
		into.Set(reflect.New(into.Type().Elem()))
		decode(n, into.Elem())
	case kind == reflect.Slice && yamltree.IsList(n):
		into.Set(reflect.MakeSlice(into.Type(), len(n.Content), len(n.Content)))
		for i, item := range n.Content {
			decode(item, into.Index(i))
		}
	case kind == reflect.Struct:
		for i := range into.NumField() {
			field := into.Type().Field(i)
			key := cmp.Or(field.Tag.Get("key"), strings.ToLower(field.Name[:1])+field.Name[1:])
			decode(yamltree.Get(n, key), into.Field(i))
		}
	}
}
