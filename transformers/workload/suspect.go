package workload

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/placement"
)

// A Suspect is a key that the API does not have where it stands, and that seems to be meant as placement.
type Suspect struct {
	Path  string // from the pod spec
	Meant string // where it may belong; empty if there is no telling
}

// Suspects returns the suspect keys of a pod spec, in Kubernetes' own kinds only.
func (w Workload) Suspects() []Suspect {
	if !w.object.IsNative() {
		return nil
	}
	var suspects []Suspect
	spec := w.spec()
	for key, value := range yamltree.Entries(spec) {
		if slices.Contains(fieldNames, key) {
			suspects = append(suspects, unknownKeys(value, placementTypes()[reflect.TypeFor[placement.Placement]()][key], key)...)
		} else if podSpecFields[key] == unknownField {
			if meant := meantBy(key, value, spec); meant != "" {
				suspects = append(suspects, Suspect{key, meant})
			}
		}
	}
	for _, container := range yamltree.Items(yamltree.Get(spec, "containers")) {
		for _, key := range fieldNames {
			if !yamltree.IsHollow(yamltree.Get(container, key)) {
				suspects = append(suspects, Suspect{"containers." + key, key})
			}
		}
	}
	return suspects
}

// isSuspect reports whether Suspects has the field, so that it needs no other finding.
func (w Workload) isSuspect(field cluster.Unmodelled) bool {
	return slices.ContainsFunc(w.Suspects(), func(s Suspect) bool { return s.Path == field.Field })
}

// meantBy returns the field that an unknown key of a pod spec stands for, or "".
func meantBy(key string, value, spec *yaml.Node) string {
	if slices.Contains([]string{"nodeAffinity", "podAffinity", "podAntiAffinity"}, key) {
		return "affinity." + key
	}
	if name := nearest(key, append([]string{"nodeName", "priorityClassName", "runtimeClassName"}, fieldNames...)); name != "" {
		return name
	}
	if selector := yamltree.Get(spec, "nodeSelector"); selector != nil && yamltree.IsHollow(selector) && value.Kind == yaml.ScalarNode {
		return "nodeSelector." + key
	}
	return ""
}

// placementTypes has, for each struct in a placement, the types of its fields by their names in a manifest.
var placementTypes = sync.OnceValue(func() map[reflect.Type]map[string]reflect.Type {
	types := map[reflect.Type]map[string]reflect.Type{}
	var add func(t reflect.Type) reflect.Type
	add = func(t reflect.Type) reflect.Type {
		for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
			t = t.Elem()
		}
		if t.Kind() == reflect.Struct && types[t] == nil {
			types[t] = map[string]reflect.Type{}
			for field := range t.Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				types[t][name] = add(field.Type)
			}
		}
		return t
	}
	add(reflect.TypeFor[placement.Placement]())
	return types
})

// unknownKeys returns the keys below n that its type does not have.
func unknownKeys(n *yaml.Node, t reflect.Type, path string) []Suspect {
	fields := placementTypes()[t]
	if fields == nil || isPlaceholder(n) {
		return nil
	}
	var suspects []Suspect
	for _, item := range yamltree.Items(n) {
		suspects = append(suspects, unknownKeys(item, t, path)...)
	}
	for key, value := range yamltree.Entries(n) {
		if fields[key] == nil {
			var names []string
			for name := range fields {
				names = append(names, name)
			}
			suspects = append(suspects, Suspect{path + "." + key, nearest(key, names)})
		} else if value.Kind != yaml.ScalarNode {
			suspects = append(suspects, unknownKeys(value, fields[key], path+"."+key)...)
		}
	}
	return suspects
}

// nearest returns the first name that is at most two letters from the key, whatever their case, or "".
func nearest(key string, names []string) string {
	for _, name := range slices.Sorted(slices.Values(names)) {
		if isWithin(2, strings.ToLower(key), strings.ToLower(name)) {
			return name
		}
	}
	return ""
}

// isWithin reports whether so many letters, added, dropped or changed, make a into b.
func isWithin(edits int, a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return len(a)+len(b) <= edits
	}
	return edits > 0 && (isWithin(edits-1, a[1:], b) || isWithin(edits-1, a, b[1:]) || isWithin(edits-1, a[1:], b[1:]))
}
