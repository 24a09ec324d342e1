package mark

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// A layout gives some lines the author's quotes, brackets and comments, where restoring their values has not.
type layout struct {
	Lines      string     `yaml:"lines"`           // their fingerprint
	Count      int        `yaml:"count,omitempty"` // how many they are
	Occurrence int        `yaml:"nth,omitempty"`   // how many equal runs of lines come before them
	Edits      []textEdit `yaml:"edits"`
}

// A textEdit replaces some bytes, counted from the start of a layout's lines.
type textEdit struct {
	At   int        `yaml:"at"`
	Cut  int        `yaml:"cut,omitempty"`
	Text quotedText `yaml:"put,omitempty"`
}

// A quotedText is written in quotes. The YAML library would write an indented line as a block, and lose spaces.
type quotedText string

func (t quotedText) MarshalYAML() (any, error) {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: string(t), Style: yaml.DoubleQuotedStyle}, nil
}

// layoutsBetween returns the layouts that turn a text into the author's. They hold only the characters that differ, since
// the rest of a line may be a password.
func layoutsBetween(text, author string) []layout {
	var layouts []layout
	for _, edit := range changedLines(text, author) {
		lines := text[edit.Start:edit.End]
		l := layout{Lines: fingerprint(lines), Count: len(slices.Collect(strings.Lines(lines)))}
		l.Occurrence = slices.Index(l.occurrencesIn(text), edit.Start)
		for _, e := range udiff.Strings(lines, edit.New) {
			l.Edits = append(l.Edits, textEdit{e.Start, e.End - e.Start, quotedText(e.New)})
		}
		layouts = append(layouts, l)
	}
	return layouts
}

// changedLines returns edits of whole lines. An insertion takes in the line before it, by which it can be found again.
func changedLines(text, author string) []udiff.Edit {
	var edits []udiff.Edit
	for _, edit := range udiff.Lines(text, author) {
		last := len(edits) - 1
		if edit.Start == edit.End && edit.Start > 0 && (last < 0 || edits[last].End < edit.Start) {
			edit.Start = strings.LastIndexByte(text[:edit.End-1], '\n') + 1
			edit.New = text[edit.Start:edit.End] + edit.New
		}
		if last >= 0 && edits[last].End == edit.Start {
			edits[last].End = edit.End
			edits[last].New += edit.New
		} else {
			edits = append(edits, edit)
		}
	}
	return edits
}

// occurrencesIn returns the offset of each run of lines that has the layout's fingerprint.
func (l layout) occurrencesIn(text string) []int {
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	var offsets []int
	for i := 0; l.Count >= 0 && l.Count < len(starts)-i; i++ {
		if fingerprint(text[starts[i]:starts[i+l.Count]]) == l.Lines {
			offsets = append(offsets, starts[i])
		}
	}
	return offsets
}

// withLayouts applies the layouts whose lines the text still has. It returns the text as it is if they would change a value.
func withLayouts(text string, layouts []layout) string {
	var edits []udiff.Edit
	for _, l := range layouts {
		offsets := l.occurrencesIn(text)
		if l.Occurrence < 0 || l.Occurrence >= len(offsets) {
			continue
		}
		for _, e := range l.Edits {
			start := offsets[l.Occurrence] + e.At
			edits = append(edits, udiff.Edit{Start: start, End: start + e.Cut, New: string(e.Text)})
		}
	}
	if len(edits) == 0 {
		return text
	}
	laidOut, err := udiff.Apply(text, edits)
	before, beforeErr := parseDocument(text)
	after, afterErr := parseDocument(laidOut)
	if err != nil || beforeErr != nil || afterErr != nil || !compare(before.Value, after.Value).isSame() {
		return text
	}
	return laidOut
}
