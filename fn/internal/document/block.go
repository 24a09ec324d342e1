package document

import (
	"math"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
)

// blockRun edits a block collection line by line. Comments on lines of their own stay, even inside what goes.
func (s *splicer) blockRun(n *yaml.Node, r run) {
	indent := s.column(s.entryStart(n, 0))
	gained := &yaml.Node{Kind: n.Kind, Content: r.added}
	added := s.layout(n).block(gained, indent)
	if r.first == r.next {
		s.insert(n, r.first, indent, added)
		return
	}

	start := s.entryStart(n, r.first)
	to := s.nextLine(s.entryEnd(n, r.next-1))
	maxIndent := math.MaxInt
	above := lastValue(gained)
	if added == "" && r.first > 0 {
		above = lastValue(valueOf(n, r.first-1))
	}
	if isBlockScalar(above) { // which would swallow deeper comments
		to = s.afterDeeperComments(to, indent)
		maxIndent = indent
	}
	comments := s.comments(start, to, maxIndent)
	if added == "" && comments == "" && s.keepsBlankLines(above) && s.lineStart(start) == s.nextLine(s.end(above)) {
		to = s.lineStart(s.skipSpace(to))
	}
	switch {
	case s.startsLine(start):
		s.edit(s.lineStart(start), to, added+comments)
	case added != "": // the entry shares its line with a dash
		s.edit(start, to, added[indent:]+comments)
	case comments == "" && r.next < entries(n) && s.entryStart(n, r.next) == to+indent:
		s.edit(start, to+indent, "")
	default:
		s.edit(start, to, s.eol+comments)
	}
}

// keepsBlankLines reports whether n is a scalar, as after |+, that would take in the blank lines below it.
func (s *splicer) keepsBlankLines(n *yaml.Node) bool {
	if !isBlockScalar(n) {
		return false
	}
	header, _, _ := strings.Cut(string(s.slice(s.body(n), s.nextLine(s.body(n)))), "#")
	return strings.Contains(header, "+")
}

// insert puts lines before an entry of n, and before the comments that introduce it.
func (s *splicer) insert(n *yaml.Node, entry, indent int, lines string) {
	if entry > 0 {
		at := s.nextLine(s.entryEnd(n, entry-1))
		// A block scalar at the very end would gain the line break that the text lacks.
		if last := lastValue(valueOf(n, entry-1)); at >= len(s.text) && s.padded && isBlockScalar(last) {
			if n.Kind == yaml.MappingNode {
				s.insert(n, entry-1, indent, lines)
				return
			}
			s.stripLastLineBreak(last)
		}
		at = s.firstClaimed(at, s.afterDeeperComments(at, indent))
		s.edit(at, at, lines)
		return
	}
	at := s.entryStart(n, 0)
	if !s.startsLine(at) {
		s.edit(at, at, lines[indent:]+lines[:indent])
		return
	}
	for at = s.lineStart(at); at > 0 && s.isComment(s.lineStart(at-1)); {
		at = s.lineStart(at - 1)
	}
	at = s.firstClaimed(at, at)
	s.edit(at, at, lines)
}

// blockHeader matches the start of a block scalar, with the digit for its indentation on either side of the chomping sign.
var blockHeader = pattern.Lazy(`^[|>]\d?([-+]?)`)

// stripLastLineBreak gives a block scalar the header |- or >-, unless its value ends in a line break.
func (s *splicer) stripLastLineBreak(n *yaml.Node) {
	start := s.body(n)
	if found := blockHeader().FindSubmatchIndex(s.slice(start, s.nextLine(start))); found != nil && !strings.HasSuffix(n.Value, "\n") {
		s.edit(start+found[2], start+found[3], "-")
	}
}

// afterDeeperComments moves past the comment lines that their indentation ties to the entry above.
func (s *splicer) afterDeeperComments(at, indent int) int {
	for line := at; line < len(s.text); line = s.nextLine(line) {
		if s.skipSpace(line) >= s.nextLine(line) {
			continue
		}
		if !s.isComment(line) || len(s.indentation(line)) <= indent {
			break
		}
		at = s.nextLine(line)
	}
	return at
}

// commentBeforeValue matches the rest of a key's line if its value is below, which may be after the header of a block scalar.
var commentBeforeValue = pattern.Lazy(`^(?:[ \t]*[|>][-+0-9]*)?([ \t]*#[^\r\n]*)`)

// replaceInBlock writes want as the value of a block entry. A comment at the end of the line stays there.
func (s *splicer) replaceInBlock(want *yaml.Node, in parentEntry) {
	from := s.valueStart(in.parent, in.entry)
	to := s.entryEnd(in.parent, in.entry)
	indent := s.column(s.entryStart(in.parent, in.entry))
	if want.Style&yaml.LiteralStyle != 0 { // what follows on the line, or below, could end up inside it
		want = new(*want)
		want.Style = yaml.DoubleQuotedStyle
	}
	inline, below := s.layout(in.parent).value(want, in.parent.Kind, indent)
	below += s.comments(from, to, math.MaxInt)
	if to >= s.nextLine(from) {
		if found := commentBeforeValue().FindSubmatch(s.slice(from, s.nextLine(from))); found != nil {
			inline += string(found[1])
		}
	}
	s.edit(from, to, inline)
	s.edit(s.nextLine(to), s.nextLine(to), below)
}
