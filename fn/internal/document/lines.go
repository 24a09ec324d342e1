package document

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// editLiteral changes just the lines that differ in a literal block scalar, and reports whether it could.
func (s *splicer) editLiteral(n, want *yaml.Node) bool {
	outline := func(text string) [2]string { // what the scalar's header depends on
		lead := len(text) - len(strings.TrimLeft(text, space))
		return [2]string{text[:lead], text[len(strings.TrimRight(text, "\n")):]}
	}
	if n.Style&yaml.LiteralStyle == 0 || want.Tag != n.Tag || strings.TrimSpace(n.Value) == "" ||
		outline(n.Value) != outline(want.Value) || strings.ContainsAny(n.Value, oddBreaks) ||
		strings.ContainsFunc(want.Value, func(r rune) bool { return r != '\n' && r != '\t' && needsEscape(r) }) {
		return false
	}
	before, after := strings.TrimSuffix(n.Value, "\n")+"\n", strings.TrimSuffix(want.Value, "\n")+"\n"
	first := s.lineOf(s.body(n)) + 1
	lineAt := func(offset int) int {
		return s.lines[min(first+strings.Count(before[:offset], "\n"), len(s.lines)-1)]
	}
	lead := outline(before)[0]
	inValue := len(lead) - strings.LastIndexByte(lead, '\n') - 1
	indent := max(len(s.indentation(lineAt(len(lead))))-inValue, 0)
	for _, change := range udiff.Lines(before, after) {
		s.edit(lineAt(change.Start), lineAt(change.End), s.literal(change.New, indent))
	}
	return true
}

// editQuoted does the same for a double-quoted string whose line breaks are all written as \n, as JSON and YAML
// encoders write them.
func (s *splicer) editQuoted(n, want *yaml.Node) bool {
	if n.Style&yaml.DoubleQuotedStyle == 0 || want.Tag != n.Tag || !strings.Contains(n.Value, "\n") {
		return false
	}
	starts := []int{s.body(n) + 1}
	end := s.end(n) - 1 // of the value's lines, in the text
	for at := starts[0]; at < end; at++ {
		if s.char(at) == '\\' {
			at++
			if s.char(at) == 'n' {
				starts = append(starts, at+1)
			}
		}
	}
	if len(starts)-1 != strings.Count(n.Value, "\n") {
		return false
	}
	inText := func(offset int) int {
		if offset == len(n.Value) {
			return end
		}
		return starts[strings.Count(n.Value[:offset], "\n")]
	}
	for _, change := range udiff.Lines(n.Value, want.Value) {
		quoted := scalar(&yaml.Node{Tag: yaml.NodeTagString, Style: yaml.DoubleQuotedStyle, Value: change.New}, s.isJSON, false)
		s.edit(inText(change.Start), inText(change.End), quoted[1:len(quoted)-1])
	}
	return true
}
