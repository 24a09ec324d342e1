package stream

import (
	"bytes"
	"slices"
)

const byteOrderMark = "\ufeff"

// maxPieces is the most documents that a file may have, and the most items that a list is cut into.
const maxPieces = 1_000_000

// maxUnindented bounds the memory that the offsets of one document's lines take.
const maxUnindented = 10_000

// A piece is a part of a text. What lies between pieces, such as document markers, is never touched.
type piece struct {
	text   []byte
	offset int // in the text that it was cut from
	line   int // the number of its first line in the file

	// unindented has the offsets, in the text that it was cut from, of its lines that are neither indented nor empty, and of some
	// others. It may be nil.
	unindented []int
}

// A cutter takes pieces from a text, front to back.
type cutter struct {
	whole         piece
	counted, line int
}

func (c *cutter) cut(from, to int) piece {
	c.line += bytes.Count(c.whole.text[c.counted:from], []byte("\n"))
	c.counted = from
	return piece{text: c.whole.text[from:to:to], offset: from, line: c.whole.line + c.line}
}

func lineEnd(text []byte, at int) int {
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

// afterIndentedLines returns the start of the first line after an offset that is not indented, or the end of the text.
func (p piece) afterIndentedLines(at int) int {
	if p.unindented == nil {
		return nextUnindented(p.text, at)
	}
	if i, _ := slices.BinarySearch(p.unindented, p.offset+at+1); i < len(p.unindented) {
		return min(p.unindented[i]-p.offset, len(p.text))
	}
	return len(p.text)
}

// isBlank reports whether text, a line or the rest of a line, holds at most a comment.
func isBlank(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r\n")
	return len(text) == 0 || text[0] == '#' && !hasOddBreak(text)
}

// hasOddBreak reports whether the parser would break a line somewhere that this package doesn't.
func hasOddBreak(text []byte) bool {
	if returns := bytes.Count(text, []byte("\r")); returns > 0 && returns != bytes.Count(text, []byte("\r\n")) {
		return true
	}
	return bytes.Contains(text, []byte("\u0085")) || bytes.Contains(text, []byte("\u2028")) || bytes.Contains(text, []byte("\u2029"))
}

func isMarker(line []byte) bool {
	return (bytes.HasPrefix(line, []byte("---")) || bytes.HasPrefix(line, []byte("..."))) &&
		(len(line) == 3 || bytes.IndexByte([]byte(" \t\r\n"), line[3]) >= 0)
}

// documents returns the documents of a text that are more than comments. A marker at the start of a line ends a
// document even inside a scalar, so no parsing is needed. Each value of concatenated JSON is a document.
func documents(whole piece) []piece {
	var found []piece
	c := cutter{whole: whole}
	text := whole.text
	start := 0
	filled := false
	hasTags := false
	var unindented []int
	finish := func(end int) {
		if !filled {
			return
		}
		if values := jsonValues(text[start:end]); len(values) > 1 {
			for _, value := range values {
				found = append(found, c.cut(start+value.from, start+value.to))
			}
		} else {
			doc := c.cut(start, end)
			if len(unindented) < maxUnindented {
				doc.unindented = unindented
			}
			found = append(found, doc)
		}
		unindented = nil
	}
	for at := 0; at < len(text) && len(found) <= maxPieces; {
		if filled && text[at] == ' ' { // by far the most lines
			at = nextUnindented(text, at)
			continue
		}
		end := lineEnd(text, at)
		if len(unindented) < maxUnindented {
			unindented = append(unindented, at)
		}
		// Files that were joined with cat may each bring a byte order mark.
		line := bytes.TrimPrefix(text[at:end], []byte(byteOrderMark))
		switch {
		case isMarker(line) && hasTags: // the document needs its directives
			filled = true
			hasTags = false
		case isMarker(line) && isBlank(line[3:]):
			finish(at)
			start = end
			filled = false
		case isMarker(line):
			finish(at)
			start = end - len(line)
			filled = true
		case filled:
		case bytes.HasPrefix(line, []byte("%TAG ")):
			filled = true
			hasTags = true
		case bytes.HasPrefix(line, []byte("%YAML ")):
			start = end
		default:
			filled = !isBlank(line)
			if len(line) < end-at {
				start = end - len(line)
			}
		}
		at = end
	}
	finish(len(text))
	return found
}
