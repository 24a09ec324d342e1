// Package lists has the few operations on slices that package slices lacks. None modifies its argument.
package lists

// Map returns what a function makes of each item.
func Map[In, Out any](list []In, of func(In) Out) []Out {
	out := make([]Out, len(list))
	for i, item := range list {
		out[i] = of(item)
	}
	return out
}

// Keep returns the items that are wanted.
func Keep[T any](list []T, isWanted func(T) bool) []T {
	var kept []T
	for _, item := range list {
		if isWanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Count returns how many items are wanted.
func Count[T any](list []T, isWanted func(T) bool) int {
	count := 0
	for _, item := range list {
		if isWanted(item) {
			count++
		}
	}
	return count
}

// Unique returns the first of each item, in order.
func Unique[T comparable](list []T) []T {
	seen := map[T]bool{}
	return Keep(list, func(item T) bool {
		isNew := !seen[item]
		seen[item] = true
		return isNew
	})
}

// Indexes returns the index of each item.
func Indexes[T any](items []T) []int {
	indexes := make([]int, len(items))
	for i := range items {
		indexes[i] = i
	}
	return indexes
}
