package policy

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"placement.fn/set-placement/transformers/plan"
)

// number matches the texts that CEL's int takes without an error, with room to add 1.
const number = "^[-+]?[0-9]{1,18}$"

// condition returns CEL for whether the target picks the object.
func condition(t plan.Target) string {
	var parts []string
	if t.Namespace != "" {
		parts = append(parts, "request.namespace.matches("+quote("^(?:"+t.Namespace+")$")+")")
	}
	parts = append(parts, requirements("variables.labels", t.Labels)...)
	parts = append(parts, requirements("variables.annotations", t.Annotations)...)
	if len(parts) == 0 {
		return "true"
	}
	return strings.Join(parts, " &&\n")
}

// requirements returns CEL for each requirement that the selector has of a map.
func requirements(of string, selector labels.Selector) []string {
	list, _ := selector.Requirements()
	return each(list, func(r labels.Requirement) string {
		values := r.Values().List()
		has := quote(r.Key()) + " in " + of
		value := of + "[" + quote(r.Key()) + "]"
		isOneOf := fmt.Sprintf("%s && %s in %s", has, value, texts(values))
		switch r.Operator() {
		case selection.Exists:
			return has
		case selection.DoesNotExist:
			return "!(" + has + ")"
		case selection.NotIn, selection.NotEquals:
			return "!(" + isOneOf + ")"
		case selection.GreaterThan, selection.LessThan:
			sign := map[selection.Operator]string{selection.GreaterThan: ">", selection.LessThan: "<"}[r.Operator()]
			return fmt.Sprintf("%s && %s.matches(%s) && int(%[2]s) %[4]s int(%s)", has, value, quote(number), sign, quote(values[0]))
		}
		return isOneOf
	})
}
