package report

import (
	"fmt"
	"strconv"
	"strings"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
)

// Text returns a line for each finding.
func Text(findings []finding.Finding) []byte {
	var lines []byte
	for _, f := range findings {
		lines = append(lines, line(f)+"\n"...)
	}
	return lines
}

var textLines = pattern.Lazy(`^((info|warning|error)( [a-z-]+)?: .*\n)*$`)

// IsText reports whether Text could have written the text.
func IsText(text []byte) bool {
	return textLines().Match(text)
}

// line is as in "warning no-node: ... (web.yaml:5)" or "error: ...".
func line(f finding.Finding) string {
	text := strings.TrimSpace(string(f.Severity)+" "+string(f.Code)) + ": " + problem.Text(f)
	if f.Resource != nil && f.Line > 0 {
		text += fmt.Sprintf(" (%s:%d)", f.File, f.Line)
	}
	return printable(text)
}

// printable escapes what a terminal would act on, so that a name in a manifest can't forge a line or move the cursor.
func printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return safe.String()
}
