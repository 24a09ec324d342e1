package document

import (
	"bytes"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// An annotator corrects what the parser has noted on the nodes: their lines, and their comments.
type annotator struct {
	*Document
	lines [][]byte              // once they are needed
	feet  map[string]*yaml.Node // the nodes that have a comment below them, by its last paragraph
}

// annotate gives n and all below it the line numbers of the file, and the comments that a reader takes to be theirs.
func (a *annotator) annotate(n *yaml.Node) {
	if n.LineComment != "" {
		n.LineComment = a.gapBefore(n) + n.LineComment
	}
	a.attachComments(n)
	n.Line += a.firstLine - 1
	for _, child := range n.Content {
		a.annotate(child)
	}
}

// line returns a line of the text. The first line has the number 1.
func (a *annotator) line(number int) []byte {
	if a.lines == nil {
		a.lines = bytes.Split(a.text, []byte("\n"))
	}
	return bytes.TrimRight(a.lines[min(number, len(a.lines))-1], "\r")
}

// attachComments gives an entry the comment that stands right above it. If that is indented less than the entry, the
// parser has given it to the entry before.
func (a *annotator) attachComments(n *yaml.Node) {
	if len(a.feet) > 0 && n.HeadComment == "" && a.startsLine(n) {
		comment := a.commentAbove(n.Line)
		if before := a.feet[comment]; before != nil {
			n.HeadComment = comment
			before.FootComment = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(before.FootComment), comment))
			delete(a.feet, comment)
		}
	}
	if n.FootComment != "" {
		if a.feet == nil {
			a.feet = map[string]*yaml.Node{}
		}
		paragraphs := strings.Split(strings.TrimSpace(n.FootComment), "\n\n")
		a.feet[paragraphs[len(paragraphs)-1]] = n
	}
}

// startsLine reports whether n is the first key of its line, or a list item.
func (a *annotator) startsLine(n *yaml.Node) bool {
	line := a.line(n.Line)
	before := string(bytes.TrimSpace(line[:min(n.Column-1, len(line))]))
	return before == "-" || before == "" && n.Kind == yaml.ScalarNode
}

// commentAbove returns the comment lines that end right above a line, and are indented no more than it is.
func (a *annotator) commentAbove(number int) string {
	indent := func(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " ")) }
	var lines []string
	for above := number - 1; above > 0; above-- {
		text := string(bytes.TrimLeft(a.line(above), " "))
		if !strings.HasPrefix(text, "#") || indent(a.line(above)) > indent(a.line(number)) {
			break
		}
		lines = append(lines, text)
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}

// gapBefore returns the white space before the comment on n's line, if that is more than the usual one space.
func (a *annotator) gapBefore(n *yaml.Node) string {
	code, found := bytes.CutSuffix(a.line(n.Line), []byte(n.LineComment))
	if gap := string(code[len(bytes.TrimRight(code, " \t")):]); found && gap != " " {
		return gap
	}
	return ""
}
