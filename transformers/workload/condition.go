package workload

import (
	"slices"
	"strings"

	"placement.fn/set-placement/internal/yamltree"
)

// A condition is one of those in a row's when.
type condition struct {
	paths   []string // one of them is to be there,
	values  []string // and, unless there are none, to have one of these values
	negated bool
}

func parseConditions(text string) []condition {
	var conditions []condition
	for _, item := range split(text, ",") {
		paths, values, _ := strings.Cut(item, "=")
		bare := strings.Trim(paths, "! ")
		conditions = append(conditions, condition{split(bare, "|"), split(values, "|"), strings.Contains(paths, "!")})
	}
	return conditions
}

// applies reports whether the conditions of the workload's row hold for it.
func (w Workload) applies() bool {
	for _, c := range parseConditions(w.When) {
		found := slices.ContainsFunc(c.paths, func(path string) bool {
			n := w.near(path)
			return !yamltree.IsNull(n) && (len(c.values) == 0 || slices.ContainsFunc(c.values, func(value string) bool { return strings.EqualFold(value, n.Value) }))
		})
		if found == c.negated {
			return false
		}
	}
	return true
}

// asksFor reports whether a condition of the workload's row wants the path to be there.
func (w Workload) asksFor(path yamltree.Path) bool {
	return slices.ContainsFunc(parseConditions(w.When), func(c condition) bool {
		return !c.negated && slices.ContainsFunc(c.paths, func(dotted string) bool { return slices.Equal(w.At.Along(dotted), path) })
	})
}
