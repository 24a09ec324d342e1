package report

import (
	"bufio"
	"fmt"
	"strings"

	"placement.fn/set-placement/internal/pattern"
)

// writeMarkdown prints a matrix as a table for a README.
func (m Matrix) writeMarkdown(out *bufio.Writer, _ Run) {
	fmt.Fprint(out, "| Distribution | Result | What fails | Profile that mends it |\n|---|---|---|---|\n")
	for _, row := range m.Rows {
		var lines []string
		for _, c := range causesOf(row.Failures) {
			lines = append(lines, markdownCause(c, len(c.samples) < len(row.Samples)))
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s |\n", row.Distribution, row.result().text, strings.Join(lines, "<br>"), row.remedy(codeSpan))
	}
	fmt.Fprintf(out, "\n%s\n", markdownText(m.Summary))
}

func markdownCause(c *cause, namesSamples bool) string {
	names := make([]string, len(c.workloads))
	for i, name := range c.workloads {
		names[i] = codeSpan(name)
	}
	where := ""
	if namesSamples {
		where = " on " + strings.Join(c.samples, ", ")
	}
	return strings.Join(names, ", ") + where + ": " + markdownText(c.reason)
}

// codeSpan escapes the two characters that would end the span or its cell.
func codeSpan(text string) string {
	return "`" + strings.NewReplacer("`", `\x60`, "|", `\x7c`).Replace(printable(text)) + "`"
}

// proseWord matches a word in which Markdown finds no markup and no link.
var proseWord = pattern.Lazy(`^(\(?[A-Za-z0-9][A-Za-z0-9'-]*:?)?[.,;)]*$`)

// punctuated splits any word into the punctuation before it, the word itself, and the punctuation after it.
var punctuated = pattern.Lazy(`(?s)^(\(?)(.+?)(:?[.,;)]*)$`)

// markdownText puts every other word into a code span, since it may come from a manifest.
func markdownText(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		if !proseWord().MatchString(word) {
			parts := punctuated().FindStringSubmatch(word)
			words[i] = parts[1] + codeSpan(parts[2]) + parts[3]
		}
	}
	return strings.Join(words, " ")
}

// quoted matches a command or a setting that a message has in backquotes, as a word of its own.
var quoted = pattern.Lazy("(?:^| )`([^`]+)`([.,;:)]*)")

// markdownMessage is markdownText for a message, which may have code spans already.
func markdownMessage(message string) string {
	var parts []string
	addProse := func(text string) {
		if text = strings.TrimSpace(text); text != "" {
			parts = append(parts, markdownText(text))
		}
	}
	end := 0
	for _, match := range quoted().FindAllStringSubmatchIndex(message, -1) {
		addProse(message[end:match[0]])
		parts = append(parts, codeSpan(message[match[2]:match[3]])+message[match[4]:match[5]])
		end = match[1]
	}
	addProse(message[end:])
	return strings.Join(parts, " ")
}
