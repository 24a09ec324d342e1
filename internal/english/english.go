// Package english joins and counts words.
package english

import (
	"fmt"
	"slices"
	"strings"
)

// Enumerate writes "a", "a and b" or "a, b and c".
func Enumerate(list []string) string {
	if last := len(list) - 1; last > 0 {
		return strings.Join(list[:last], ", ") + " and " + list[last]
	}
	return strings.Join(list, "")
}

// Plural picks the form for n.
func Plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Counted writes "1 node" or "2 nodes".
func Counted(n int, noun string) string {
	return fmt.Sprintf("%d %s", n, Plural(n, noun, noun+"s"))
}

// Capital starts a text with a capital letter.
func Capital(text string) string {
	return strings.ToUpper(text[:1]) + text[1:]
}

// FirstFew returns at most so many names, of which the last counts the rest if there are more.
func FirstFew(names []string, most int) []string {
	if len(names) <= most {
		return names
	}
	return append(slices.Clip(names[:most-1]), fmt.Sprintf("%d more", len(names)-most+1))
}
