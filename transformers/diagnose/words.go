package diagnose

import (
	"fmt"
	"slices"
	"strings"
)

// enumerate writes "a", "a and b" or "a, b and c".
func enumerate(list []string) string {
	if last := len(list) - 1; last > 0 {
		return strings.Join(list[:last], ", ") + " and " + list[last]
	}
	return strings.Join(list, "")
}

// plural picks the form for n.
func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// counted writes "1 node" or "2 nodes".
func counted(n int, noun string) string {
	return fmt.Sprintf("%d %s", n, plural(n, noun, noun+"s"))
}

func capital(text string) string {
	return strings.ToUpper(text[:1]) + text[1:]
}

// firstFew returns at most so many names, of which the last counts the rest if there are more.
func firstFew(names []string, most int) []string {
	if len(names) <= most {
		return names
	}
	return append(slices.Clip(names[:most-1]), fmt.Sprintf("%d more", len(names)-most+1))
}
