package workload

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A condition is one item of a row's when.
type condition struct {
	paths   []string // it holds if any of them is there
	values  []string // if there are any, the path must also have one of them
	negated bool
}

func parseConditions(text string) []condition {
	var conditions []condition
	for _, item := range split(text, ",") {
		paths, values, _ := strings.Cut(item, "=")
		conditions = append(conditions, condition{
			paths:   split(strings.Trim(paths, "! "), "|"),
			values:  split(values, "|"),
			negated: strings.Contains(paths, "!"),
		})
	}
	return conditions
}

// accepts reports whether n, which is at one of the condition's paths, is there and has one of its values.
func (c condition) accepts(n *yaml.Node) bool {
	if yamltree.IsNull(n) {
		return false
	}
	return len(c.values) == 0 || slices.ContainsFunc(c.values, func(value string) bool { return strings.EqualFold(value, n.Value) })
}

// applies reports whether the conditions of the workload's row hold for it.
func (w Workload) applies() bool {
	for _, c := range w.conditions {
		found := slices.ContainsFunc(c.paths, func(path string) bool { return c.accepts(w.nearWithDots(path)) })
		if found == c.negated {
			return false
		}
	}
	return true
}

// nearWithDots is near for a path whose keys may hold dots, as an annotation's does.
func (w Workload) nearWithDots(dotted string) *yaml.Node {
	path := w.At.Along(dotted)
	shared := path
	for !w.At.HasPrefix(shared) {
		shared = shared.Parent()
	}
	return getWithDots(shared.In(w.object.Node), path[len(shared):].Keys())
}

func getWithDots(n *yaml.Node, keys []string) *yaml.Node {
	if n == nil || len(keys) == 0 {
		return n
	}
	for i := range keys {
		if found := getWithDots(yamltree.Get(n, strings.Join(keys[:i+1], ".")), keys[i+1:]); found != nil {
			return found
		}
	}
	return nil
}

// asksFor reports whether a condition of the workload's row wants the path to be there.
func (w Workload) asksFor(path yamltree.Path) bool {
	isSame := func(dotted string) bool { return slices.Equal(w.At.Along(dotted), path) }
	return slices.ContainsFunc(w.conditions, func(c condition) bool { return !c.negated && slices.ContainsFunc(c.paths, isSame) })
}
