package transformers

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
)

// A validator parses settings and collects every mistake in them.
type validator struct {
	real   *cluster.Cluster // that the placement goes by; nil if the settings do not give it
	judged *cluster.Cluster // that the verdict goes by, which is real unless the settings keep their nodes
	errors []error
}

// add notes a mistake once, although a profile's rule is compiled for each of its classes.
func (v *validator) add(err *field.Error) {
	if len(v.errors) == 0 || v.errors[len(v.errors)-1].Error() != err.Error() {
		v.errors = append(v.errors, err)
	}
}

// checkChoice notes a value that is given, and is not one of the choices.
func checkChoice[T ~string](v *validator, path *field.Path, value string, choices []T) {
	if value != "" && !slices.Contains(choices, T(value)) {
		v.add(field.NotSupported(path, value, choices))
	}
}

func checkChoices[T ~string](v *validator, path *field.Path, values []string, choices []T) {
	for i, value := range values {
		checkChoice(v, path.Index(i), value, choices)
	}
}

// valid notes the first fault that one of Kubernetes' checks finds.
func (v *validator) valid(path *field.Path, value string, faults func(string) []string) {
	if found := faults(value); len(found) > 0 {
		v.add(field.Invalid(path, value, found[0]))
	}
}

func (v *validator) check(path *field.Path, value string, err error) {
	if err != nil {
		v.add(field.Invalid(path, value, err.Error()))
	}
}

func (v *validator) needsPool(path *field.Path, stance placement.Stance, poolless bool) {
	if poolless && (stance == placement.Require || stance == placement.Prefer) {
		v.add(field.Invalid(path, string(stance), "there is no pool; name one with `poolSelector`, or choose `allow`"))
	}
}

func (v *validator) taints(path *field.Path, texts []string) []placement.Taint {
	var taints []placement.Taint
	for i, text := range texts {
		if taint, err := placement.ParseTaint(text); err != nil {
			v.add(field.Invalid(path.Index(i), text, err.Error()))
		} else {
			taints = append(taints, taint)
		}
	}
	return taints
}

func (v *validator) poolSelector(path *field.Path, text string) *placement.Expression {
	if text == "" {
		return nil
	}
	const forms = "want one requirement: key, key=value or key in (a,b)"
	list, err := labelexpr.Parse(text)
	switch {
	case err != nil:
		v.add(field.Invalid(path, text, forms+": "+err.Error()))
	case len(list) != 1 || !labelexpr.IsLabelRequest(list[0]):
		v.add(field.Invalid(path, text, forms))
	default:
		return &list[0]
	}
	return nil
}
