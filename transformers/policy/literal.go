package policy

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"placement.fn/set-placement/transformers/placement"
)

// quote is the only way for a user's text into a policy. CEL and YAML both read Go's escapes, and the result is one line
// of ASCII, so it cannot end the block that it is in.
func quote(text string) string {
	return strconv.QuoteToASCII(text)
}

func each[T any](list []T, write func(T) string) []string {
	written := make([]string, len(list))
	for i, item := range list {
		written[i] = write(item)
	}
	return written
}

func texts(list []string) string {
	return "[" + strings.Join(each(list, quote), ", ") + "]"
}

func dictionary(entries map[string]string) string {
	entry := func(key string) string { return quote(key) + ": " + quote(entries[key]) }
	return "{" + strings.Join(each(slices.Sorted(maps.Keys(entries)), entry), ", ") + "}"
}

// column writes a list with an item on each line.
func column(items []string) string {
	if len(items) == 0 {
		return "[]"
	}
	return "[\n  " + strings.Join(items, ",\n  ") + ",\n]"
}

// expressions wraps each value in dyn, because Kubernetes wants all the values of a literal to have one type.
func expressions(list []placement.Expression) string {
	return column(each(list, func(e placement.Expression) string {
		return fmt.Sprintf("{'key': dyn(%s), 'operator': dyn('%s'), 'values': dyn(%s), 'side': dyn('%s')}",
			quote(e.Key), e.Operator, texts(e.Values), sideOf(e))
	}))
}

func sideOf(e placement.Expression) string {
	switch {
	case placement.SelectsControlPlane(e):
		return controlPlane
	case placement.IsRole(e):
		return workers
	}
	return ""
}

// taints writes each taint with the operator of its toleration. A taint that stands for any value has a value that only
// Exists tolerates.
func taints(list []placement.Taint) string {
	return column(each(list, func(t placement.Taint) string {
		value := quote(t.Value)
		if t.AnyValue {
			value = "'<any>'"
		}
		return fmt.Sprintf("{'key': %s, 'operator': '%s', 'value': %s, 'effect': '%s'}", quote(t.Key), t.Toleration().Operator, value, t.Effect)
	}))
}
