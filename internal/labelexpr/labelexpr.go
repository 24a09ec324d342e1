// Package labelexpr reads, writes and matches requirements on labels. Unlike Kubernetes' own matchers it takes any text
// as a key or value, so that a placeholder is just an unknown label.
package labelexpr

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

// An Expression is one requirement on the labels of a node or a pod.
type Expression = corev1.NodeSelectorRequirement

// Parse reads the syntax of `kubectl -l`.
func Parse(text string) ([]Expression, error) {
	requirements, err := labels.ParseToRequirements(text)
	if err != nil {
		return nil, err
	}
	operators := map[selection.Operator]corev1.NodeSelectorOperator{
		selection.In: corev1.NodeSelectorOpIn, selection.Equals: corev1.NodeSelectorOpIn, selection.DoubleEquals: corev1.NodeSelectorOpIn,
		selection.NotIn: corev1.NodeSelectorOpNotIn, selection.NotEquals: corev1.NodeSelectorOpNotIn,
		selection.Exists: corev1.NodeSelectorOpExists, selection.DoesNotExist: corev1.NodeSelectorOpDoesNotExist,
		selection.GreaterThan: corev1.NodeSelectorOpGt, selection.LessThan: corev1.NodeSelectorOpLt,
	}
	var list []Expression
	for _, r := range requirements {
		list = append(list, Expression{Key: r.Key(), Operator: operators[r.Operator()], Values: r.Values().List()})
	}
	return list, nil
}

// Format writes expressions in the syntax of `kubectl -l`.
func Format(list ...Expression) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = format(e)
	}
	return strings.Join(texts, ",")
}

func format(e Expression) string {
	signs := map[corev1.NodeSelectorOperator]string{
		corev1.NodeSelectorOpIn: "=", corev1.NodeSelectorOpNotIn: "!=", corev1.NodeSelectorOpGt: ">", corev1.NodeSelectorOpLt: "<",
	}
	switch sign := signs[e.Operator]; {
	case e.Operator == corev1.NodeSelectorOpExists:
		return e.Key
	case e.Operator == corev1.NodeSelectorOpDoesNotExist:
		return "!" + e.Key
	case sign != "" && len(e.Values) == 1 && e.Values[0] == "":
		return e.Key + sign + `""`
	case sign != "" && len(e.Values) == 1:
		return e.Key + sign + e.Values[0]
	}
	return e.Key + " " + strings.ToLower(string(e.Operator)) + " (" + strings.Join(e.Values, ",") + ")"
}

// Matches reports whether labels satisfy every expression.
func Matches(labels map[string]string, list ...Expression) bool {
	for i := range list {
		if value, present := labels[list[i].Key]; !Holds(list[i], value, present) {
			return false
		}
	}
	return true
}

// Holds reports whether e is true of a label with this value, or of a missing label.
func Holds(e Expression, value string, present bool) bool {
	switch e.Operator {
	case corev1.NodeSelectorOpExists:
		return present
	case corev1.NodeSelectorOpDoesNotExist:
		return !present
	case corev1.NodeSelectorOpIn:
		return present && slices.Contains(e.Values, value)
	case corev1.NodeSelectorOpNotIn:
		return !present || !slices.Contains(e.Values, value)
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		have, err := strconv.ParseInt(value, 10, 64)
		bound, boundErr := strconv.ParseInt(strings.Join(e.Values, ","), 10, 64)
		return err == nil && boundErr == nil && have != bound && (have > bound) == (e.Operator == corev1.NodeSelectorOpGt)
	}
	return false
}

// Outcomes says what a node that satisfies rules may make of e. Only the rules on e's key matter, and it is enough to try
// a missing label, each value that they name, its neighbours if it is a number, and a value that they don't name.
func Outcomes(given []Expression, e Expression) (canHold, canFail bool) {
	var rules []Expression
	for i := range given {
		if given[i].Key == e.Key {
			rules = append(rules, given[i])
		}
	}
	try := func(value string, present bool) {
		if !slices.ContainsFunc(rules, func(rule Expression) bool { return !Holds(rule, value, present) }) {
			held := Holds(e, value, present)
			canHold = canHold || held
			canFail = canFail || !held
		}
	}
	try("", false)
	try("\x00", true)
	for _, rule := range slices.Concat(rules, []Expression{e}) {
		for _, value := range rule.Values {
			try(value, true)
			if n, err := strconv.ParseInt(value, 10, 64); err == nil {
				try(strconv.FormatInt(n-1, 10), true)
				try(strconv.FormatInt(n+1, 10), true)
			}
		}
	}
	return canHold, canFail
}

// CanHold reports whether a node can satisfy both rules and e.
func CanHold(rules []Expression, e Expression) bool {
	canHold, _ := Outcomes(rules, e)
	return canHold
}

// FirstValue returns a value for the label that satisfies an Exists or In expression.
func FirstValue(e Expression) string {
	if len(e.Values) == 0 {
		return ""
	}
	return e.Values[0]
}

// IsLabelRequest reports whether e asks for a label, as against its absence or a bound.
func IsLabelRequest(e Expression) bool {
	return e.Operator == corev1.NodeSelectorOpIn || e.Operator == corev1.NodeSelectorOpExists
}

// Implies reports whether all labels that satisfy rules satisfy e too.
func Implies(rules []Expression, e Expression) bool {
	_, canFail := Outcomes(rules, e)
	return !canFail
}

// In returns the expression for a label with one of the values.
func In(key string, values ...string) Expression {
	return Expression{Key: key, Operator: corev1.NodeSelectorOpIn, Values: values}
}

// Exists returns the expression for a label with any value.
func Exists(key string) Expression {
	return Expression{Key: key, Operator: corev1.NodeSelectorOpExists}
}

// Negate turns an Exists or In expression into its opposite.
func Negate(e Expression) Expression {
	if e.Operator == corev1.NodeSelectorOpExists {
		return Expression{Key: e.Key, Operator: corev1.NodeSelectorOpDoesNotExist}
	}
	return Expression{Key: e.Key, Operator: corev1.NodeSelectorOpNotIn, Values: e.Values}
}

// OfSelector returns an expression for each entry of a nodeSelector or of matchLabels, by key.
func OfSelector(selector map[string]string) []Expression {
	var list []Expression
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		list = append(list, In(key, selector[key]))
	}
	return list
}

// Alternatives returns a term for each way to satisfy a nodeSelector and required terms, with the nodeSelector folded into
// each. Empty terms match no node, so they are no alternative.
func Alternatives(selector map[string]string, required []corev1.NodeSelectorTerm) []corev1.NodeSelectorTerm {
	always := OfSelector(selector)
	if len(required) == 0 {
		return []corev1.NodeSelectorTerm{{MatchExpressions: always}}
	}
	var terms []corev1.NodeSelectorTerm
	for _, term := range required {
		if len(term.MatchExpressions)+len(term.MatchFields) > 0 {
			term.MatchExpressions = slices.Concat(always, term.MatchExpressions)
			terms = append(terms, term)
		}
	}
	return terms
}

// Key returns a text that is the same for equal lists, and for no others.
func Key(list []Expression) string {
	var key strings.Builder
	for _, e := range list {
		key.WriteString(e.Key)
		key.WriteByte(0)
		key.WriteString(string(e.Operator))
		for _, value := range e.Values {
			key.WriteByte(0)
			key.WriteString(value)
		}
		key.WriteByte(1)
	}
	return key.String()
}
