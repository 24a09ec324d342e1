package report

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
)

// This file writes a run as a comment for a pull request.

// Bounds in bytes. GitHub takes a comment of up to 65,536 characters.
const (
	findingsSize = 36_000
	tableSize    = 18_000
	messageSize  = 1_200 // before it is escaped, which makes it at most six times as long
	cellSize     = 300
)

func writeComment(out *bufio.Writer, run Run) {
	fmt.Fprintf(out, "### set-placement: %s\n", run.headline())
	findings := slices.Concat(run.Failures, Shown(run.Entries, run.Verbose))
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return urgencyOf(b) - urgencyOf(a) })
	if len(findings) > 0 {
		fmt.Fprintln(out)
		writeWithin(out, findingsSize, lists.Map(findings, commentLine), "finding")
	}
	if run.Since != nil && len(run.Since.Moves) > 0 {
		rows := movesTable(run.Since.Moves)
		fmt.Fprintf(out, "\n| %s |\n|%s\n", strings.Join(rows[0], " | "), strings.Repeat("---|", len(rows[0])))
		writeWithin(out, tableSize, lists.Map(rows[1:], commentRow), "workload")
	}
	if run.Summary != "" {
		fmt.Fprintf(out, "\n%s\n", markdownMessage(cutSummary(run.Summary)))
	}
}

func (run Run) headline() string {
	count := len(run.Failures) + len(Shown(run.Findings[len(run.Failures):], false))
	noun, since := "finding", ""
	if run.Since != nil {
		noun, since = "new finding", " since "+codeSpan(cut(run.Since.Revision, cellSize))
	}
	switch {
	case run.Fails:
		return "fails, with " + english.Counted(count, noun) + since
	case count > 0:
		return english.Counted(count, noun) + since
	}
	return "no " + noun + since
}

func urgencyOf(f finding.Finding) int {
	switch {
	case f.Severity == finding.Error:
		return 3
	case f.WillNotSchedule():
		return 2
	case f.Severity == finding.Warning:
		return 1
	}
	return 0
}

func commentLine(f finding.Finding) string {
	head := strings.TrimSpace(string(f.Severity) + " " + string(f.Code))
	text := fmt.Sprintf("- **%s:** %s", head, markdownMessage(cut(printable(problem.Text(f)), messageSize)))
	if f.Resource != nil && f.Line > 0 {
		text += " (" + codeSpan(fmt.Sprintf("%s:%d", cut(printable(f.File), cellSize), f.Line)) + ")"
	}
	return text
}

func commentRow(cells []string) string {
	return "| " + strings.Join(lists.Map(cells, func(text string) string { return markdownText(cut(printable(text), cellSize)) }), " | ") + " |"
}

// writeWithin writes the first lines that fit in some bytes, and counts the other lines.
func writeWithin(out *bufio.Writer, size int, lines []string, noun string) {
	for i, line := range lines {
		if size -= len(line) + 1; size < 0 {
			fmt.Fprintf(out, "\nNot shown: %s. `-o json` has all.\n", english.Counted(len(lines)-i, "more "+noun))
			return
		}
		fmt.Fprintln(out, line)
	}
}

// cut ends a text that is longer than some bytes with an ellipsis.
func cut(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}

// cutSummary keeps the end of a summary too, which has the counts.
func cutSummary(summary string) string {
	const tail = 400
	if summary = printable(summary); len(summary) <= messageSize+tail {
		return summary
	}
	return cut(summary, messageSize) + " " + strings.ToValidUTF8(summary[len(summary)-tail:], "")
}
