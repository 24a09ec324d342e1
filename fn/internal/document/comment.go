package document

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// A comment on a line of its own stays when its entry is removed. If the entry is later restored with that comment, it
// claims the line: the line is moved to the entry, so that the comment is not there twice.

func (s *splicer) isComment(lineStart int) bool {
	if s.isJSON || s.char(lineStart+len(s.indentation(lineStart))) != '#' {
		return false
	}
	if s.inScalar == nil {
		s.inScalar = map[int]bool{}
		s.markScalars(s.doc.root)
	}
	return !s.inScalar[s.lineOf(lineStart)]
}

func (s *splicer) markScalars(n *yaml.Node) {
	if n.Kind == yaml.ScalarNode && strings.Contains(n.Value, "#") {
		last := s.lineOf(s.end(n) - 1)
		for line := s.lineOf(s.body(n)) + 1; line <= last; line++ {
			s.inScalar[line] = true
		}
	}
	for _, child := range n.Content {
		s.markScalars(child)
	}
}

// isGap reports whether a line is blank or a comment.
func (s *splicer) isGap(line int) bool {
	return line >= 0 && line < len(s.lines)-1 && (s.skipSpace(s.lines[line]) >= s.lines[line+1] || s.isComment(s.lines[line]))
}

// comments returns the unclaimed lines between from and to that hold only a comment, indented by no more than maxIndent.
func (s *splicer) comments(from, to, maxIndent int) string {
	var kept strings.Builder
	for line := s.lineOf(from); line < len(s.lines)-1 && s.lines[line] < to; line++ {
		if at := s.lines[line]; at >= from && s.isComment(at) && !s.claimed[line] {
			kept.Write(s.text[at+max(len(s.indentation(at))-maxIndent, 0) : s.lines[line+1]])
		}
	}
	return kept.String()
}

// ownComments returns the paragraphs that adjoin a new node. Paragraphs further off stay where they are in any case.
func ownComments(n *yaml.Node) (above, below string) {
	if n.Line > 0 {
		return "", ""
	}
	paragraphs := strings.Split(n.HeadComment, "\n\n")
	below, _, _ = strings.Cut(n.FootComment, "\n\n")
	return strings.TrimSpace(paragraphs[len(paragraphs)-1]), strings.TrimSpace(below)
}

// claimComments takes the comments of the entries that the block collection n gains from among the comments that n has
// left over. An entry that is gained further down may have left its comment here too, indented as it was.
func (s *splicer) claimComments(n *yaml.Node, wanted []*yaml.Node, partners []int) {
	var own, deeper []string
	for i, node := range wanted {
		if partner := partners[i/width(n)]; partner < 0 {
			own = appendComments(own, node)
		} else if node != n.Content[partner*width(n)+i%width(n)] {
			deeper = appendComments(deeper, node)
		}
	}
	if len(own)+len(deeper) == 0 || !isBlock(n) {
		return
	}
	spare := s.spareComments(n, partners)
	for _, comment := range own {
		s.claim(comment, spare)
	}
	spare = slices.DeleteFunc(spare, func(line int) bool { return len(s.indentation(s.lines[line])) < n.Column })
	for _, comment := range deeper {
		s.claim(comment, spare)
	}
}

func appendComments(comments []string, n *yaml.Node) []string {
	above, below := ownComments(n)
	for _, comment := range []string{above, below} {
		if comment != "" {
			comments = append(comments, comment)
		}
	}
	for _, child := range n.Content {
		comments = appendComments(comments, child)
	}
	return comments
}

// spareComments returns the lines of the comments in and around n that are not inside an entry which stays.
func (s *splicer) spareComments(n *yaml.Node, staying []int) []int {
	first := s.lineOf(s.entryStart(n, 0))
	last := s.lineOf(s.end(n))
	for s.isGap(first - 1) {
		first--
	}
	for s.isGap(last + 1) {
		last++
	}
	var spare []int
	for line := first; line <= last; line++ {
		inside := func(entry int) bool {
			return entry >= 0 && s.entryStart(n, entry) < s.lines[line] && s.lines[line] < s.entryEnd(n, entry)
		}
		if s.isComment(s.lines[line]) && !slices.ContainsFunc(staying, inside) {
			spare = append(spare, line)
		}
	}
	return spare
}

func (s *splicer) claim(comment string, spare []int) {
	texts := strings.Split(comment, "\n")
	says := func(line int, text string) bool {
		return !s.claimed[line] && strings.TrimSpace(string(s.text[s.lines[line]:s.lines[line+1]])) == strings.TrimSpace(text)
	}
	for i := range len(spare) - len(texts) + 1 {
		lines := spare[i : i+len(texts)]
		if lines[len(lines)-1]-lines[0] >= len(lines) || !slices.EqualFunc(lines, texts, says) {
			continue
		}
		for _, line := range lines {
			s.claimed[line] = true
		}
		from := s.lines[lines[0]]
		to := s.lines[lines[0]+len(lines)]
		s.written[comment] = string(s.text[from:to])
		s.edit(from, to, "")
		return
	}
}

// firstClaimed returns the start of the first claimed line in the gap that starts at from, and else otherwise.
func (s *splicer) firstClaimed(from, otherwise int) int {
	for line := s.lineOf(from); s.isGap(line); line++ {
		if s.claimed[line] {
			return s.lines[line]
		}
	}
	return otherwise
}

// comment returns the lines of a comment: the claimed lines as they were, or else new lines at the indent.
func (s *splicer) comment(text string, indent int) string {
	if lines, claimed := s.written[text]; claimed {
		return lines
	}
	var lines strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); isCommentText(line) {
			lines.WriteString(strings.Repeat(" ", indent) + line + s.eol)
		}
	}
	return lines.String()
}

// lineComment writes what follows a new node on its line.
func lineComment(n *yaml.Node) string {
	switch text := strings.TrimLeft(n.LineComment, " \t"); {
	case n.Line > 0 || !isCommentText(text):
		return ""
	case text == n.LineComment:
		return " " + text
	}
	return n.LineComment
}

// isCommentText reports whether a line would be read as a comment and nothing else.
func isCommentText(line string) bool {
	return strings.HasPrefix(line, "#") && !strings.ContainsFunc(line, func(r rune) bool { return r != '\t' && needsEscape(r) })
}
