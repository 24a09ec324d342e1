package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
)

// ANSI styles.
const (
	plain  = ""
	bold   = "1"
	dim    = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

const (
	gutter     = 2
	pipeWidth  = 120 // for tables that don't go to a terminal
	pipeHeight = 40
)

// A Terminal is what there is to know of one.
type Terminal struct {
	Width, Height int // 0 if it doesn't say
	Colour        bool
}

// A screen lays text out for a person.
type screen struct {
	out           *bufio.Writer
	width, height int
	isTerminal    bool
	colour        bool
}

type cell struct {
	text, style string
}

// A column is a table's cells from top to bottom.
type column []cell

func newScreen(out *bufio.Writer, t *Terminal) screen {
	if t == nil {
		return screen{out: out, width: pipeWidth, height: pipeHeight}
	}
	return screen{out: out, width: cmp.Or(t.Width, pipeWidth), height: cmp.Or(t.Height, pipeHeight), isTerminal: true, colour: t.Colour}
}

func (s screen) styled(c cell) string {
	if !s.colour || c.style == plain || c.text == "" {
		return c.text
	}
	return "\x1b[" + c.style + "m" + c.text + "\x1b[0m"
}

func (c column) width() int {
	width := 0
	for _, cell := range c {
		width = max(width, utf8.RuneCountInString(cell.text))
	}
	return width
}

func totalWidth(columns []column) int {
	total := -gutter
	for _, c := range columns {
		total += c.width() + gutter
	}
	return total
}

// table prints columns after names, which must not be mistaken for the hidden ones.
func (s screen) table(names column, columns []column, hidden ...cell) {
	for _, part := range s.layOut(names, columns, hidden) {
		s.rows(part)
	}
}

// layOut makes room by shortening the names, on a terminal. The columns that still don't fit go into further tables, each
// with the names again.
func (s screen) layOut(names column, columns []column, hidden column) [][]column {
	const least = 28
	room := max(s.width-totalWidth(columns)-gutter, min(least, s.width/2), len("WORKLOAD"))
	if s.isTerminal {
		names = slices.Concat(names, hidden).shortened(room)[:len(names)]
		room = names.width()
	}
	room = min(room, names.width())
	var parts [][]column
	for len(columns) > 0 {
		count, used := 0, room
		for ; count < len(columns) && (count == 0 || used+gutter+columns[count].width() <= s.width); count++ {
			used += gutter + columns[count].width()
		}
		parts = append(parts, append([]column{names}, columns[:count]...))
		columns = columns[count:]
	}
	return parts
}

func (s screen) rows(columns []column) {
	widths := make([]int, len(columns))
	for i, c := range columns {
		widths[i] = c.width()
	}
	for row := range columns[0] {
		var text strings.Builder
		for i, c := range columns {
			text.WriteString(s.styled(c[row]) + strings.Repeat(" ", widths[i]+gutter-utf8.RuneCountInString(c[row].text)))
		}
		fmt.Fprintln(s.out, strings.TrimRight(text.String(), " "))
	}
	fmt.Fprintln(s.out)
}

func (s screen) findings(run Run) {
	for _, f := range Shown(run.Entries, run.Verbose) {
		s.entry(f)
	}
}

func (s screen) summary(run Run) {
	verb, rest, _ := strings.Cut(printable(run.Summary), " ")
	s.paragraph(cell{verb, bold}, rest)
}

func (s screen) entry(f finding.Finding) {
	fix := f.Fix
	f.Fix = nil
	head, message, _ := strings.Cut(line(f), ": ")
	s.paragraph(cell{head + ":", map[finding.Severity]string{finding.Error: red, finding.Warning: yellow, finding.Info: dim}[f.Severity]}, message)
	if fix == nil {
		return
	}
	fmt.Fprintln(s.out, "  "+problem.FixHeading(fix))
	for _, text := range problem.FixLines(fix) {
		fmt.Fprintln(s.out, "    "+text)
	}
}

// paragraph prints one line or, on a terminal, wraps it between words. A command in backquotes is never broken.
func (s screen) paragraph(head cell, text string) {
	fmt.Fprint(s.out, s.styled(head))
	used, word := len(head.text), ""
	for part := range strings.SplitSeq(text, " ") {
		word += " " + part
		if strings.Count(word, "`")%2 == 1 {
			continue
		}
		if length := utf8.RuneCountInString(word); s.isTerminal && used+length > s.width {
			word, used = "\n "+word, 1+length
		} else {
			used += length
		}
		fmt.Fprint(s.out, word)
		word = ""
	}
	fmt.Fprintln(s.out, word)
}
