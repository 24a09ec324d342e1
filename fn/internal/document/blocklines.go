package document

import (
	"bytes"
	"slices"
	"strings"
)

// A blockLine is a line that is neither blank nor a comment.
type blockLine struct {
	number     int
	indent     int
	lineStart  int // in the text
	start, end int // likewise, without the indent and the line break
	above      commentLines
}

// commentLines are the comments between two blockLines.
type commentLines struct {
	start, end int // in the text; equal if there are none

	// They are one paragraph, right above the next line and with its indent. Any other comment may belong to an earlier entry.
	areHead bool
}

func (c commentLines) areUnclear() bool {
	return c.start < c.end && !c.areHead
}

// blockLines also returns the comments after the last line. It returns no lines if a comment could hide a line break from it.
// It appends to lines.
func blockLines(lines []blockLine, text []byte, firstLine int) (_ []blockLine, below commentLines) {
	lines = slices.Grow(lines, bytes.Count(text, []byte("\n"))+1)
	commentIndent := 0
	for at, end, number := 0, 0, firstLine; at < len(text); at, number = end, number+1 {
		end = len(text)
		if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
			end = at + i + 1
		}
		line := bytes.TrimSuffix(bytes.TrimSuffix(text[at:end], []byte("\n")), []byte("\r"))
		indent := 0
		for indent < len(line) && line[indent] == ' ' {
			indent++
		}
		follows := below.end == at && indent == commentIndent
		switch {
		case indent == len(line):
		case line[indent] != '#':
			below.areHead = below.areHead && follows
			lines = append(lines, blockLine{number: number, indent: indent, lineStart: at, start: at + indent, end: at + len(line), above: below})
			below = commentLines{}
		case !isPrintableASCII(line):
			return nil, commentLines{}
		case below.start == below.end:
			below = commentLines{start: at, end: end, areHead: true}
			commentIndent = indent
		default:
			below.areHead = below.areHead && follows
			below.end = end
		}
	}
	below.areHead = false
	return lines, below
}

// textIn returns the comments as a node has them.
func (c commentLines) textIn(text []byte) string {
	var lines []string
	for line := range bytes.Lines(text[c.start:c.end]) {
		lines = append(lines, strings.TrimRight(strings.TrimLeft(string(line), " "), "\r\n"))
	}
	return strings.Join(lines, "\n")
}
