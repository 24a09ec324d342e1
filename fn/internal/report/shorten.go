package report

import (
	"slices"
	"strings"
	"unicode/utf8"

	"placement.fn/set-placement/internal/pattern"
)

const ellipsis = "…"

// nameWord matches a word of a name, with the separators after it.
var nameWord = pattern.Lazy(`[^-/. =]+[-/. =]*|[-/. =]+`)

// shortened cuts the names that are wider than width. Each first loses the words that it shares with the most others.
// Names that would then read the same stay whole.
func (c column) shortened(width int) column {
	if c.width() <= width {
		return c
	}
	uses := map[string]int{}
	for _, name := range c {
		for _, word := range nameWord().FindAllString(name.text, -1) {
			uses[word]++
		}
	}
	short := slices.Clone(c)
	standsFor := map[string]string{}
	isAmbiguous := map[string]bool{}
	for i, name := range c {
		text := shorten(name.text, width, uses)
		if other, taken := standsFor[text]; taken && other != name.text {
			isAmbiguous[text] = true
		}
		standsFor[text] = name.text
		short[i].text = text
	}
	for i := range short {
		if isAmbiguous[short[i].text] {
			short[i] = c[i]
		}
	}
	return short
}

func shorten(name string, width int, uses map[string]int) string {
	words := nameWord().FindAllString(name, -1)
	order := cuttingOrder(words, uses)
	for len(order) > 1 && utf8.RuneCountInString(name) > width {
		words[order[0]] = ellipsis
		order = order[1:]
		name = strings.Join(slices.CompactFunc(slices.Clone(words), func(a, b string) bool { return a == ellipsis && b == ellipsis }), "")
	}
	if runes := []rune(name); len(runes) > width {
		head := width / 3
		return string(runes[:head]) + ellipsis + string(runes[len(runes)-(width-head-1):])
	}
	return name
}

// cuttingOrder returns the indexes of the words: the shared words, then the first word, which is a workload's kind, and then
// the words that no other name has.
func cuttingOrder(words []string, uses map[string]int) []int {
	var shared, own []int
	for i := 1; i < len(words); i++ {
		if uses[words[i]] > 1 {
			shared = append(shared, i)
		} else {
			own = append(own, i)
		}
	}
	slices.SortStableFunc(shared, func(a, b int) int { return uses[words[b]] - uses[words[a]] })
	switch {
	case len(words) == 0:
		return nil
	case len(own) > 0:
		return slices.Concat(shared, []int{0}, own)
	}
	// With no word of its own, the name is told apart by its rarest ones.
	rarest := slices.IndexFunc(shared, func(i int) bool { return uses[words[i]] < uses[words[0]] })
	if rarest < 0 {
		rarest = len(shared)
	}
	return slices.Insert(shared, rarest, 0)
}
