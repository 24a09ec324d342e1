package report

import (
	"bufio"
	"fmt"
	"strings"

	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
)

// maxAnnotations is how many errors, and how many warnings, GitHub shows of one step.
const maxAnnotations = 10

// writeGitHub writes workflow commands. Where one for each finding would be too many, it writes one for each cause.
func writeGitHub(out *bufio.Writer, run Run) {
	findings, summary := run.Findings, run.Summary
	if areTooMany(findings) {
		findings = run.Entries
	}
	if areTooMany(findings) {
		summary = fmt.Sprintf("Only the first %d errors and warnings are shown beside the code; the log has all. %s", maxAnnotations, summary)
	}
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	levels := map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Info: "notice"}
	for _, f := range Shown(findings, run.Verbose) {
		where := ""
		if f.File != "" {
			path, line := run.locate(f)
			where = fmt.Sprintf("file=%s,line=%d,", property.Replace(printable(path)), line)
		}
		fmt.Fprintf(out, "::%s %stitle=%s::%s\n", levels[f.Severity], where, property.Replace(string(f.Code)), message.Replace(printable(problem.Text(f))))
	}
	fmt.Fprintf(out, "::notice title=set-placement::%s\n", message.Replace(printable(summary)))
}

func areTooMany(findings []finding.Finding) bool {
	counts := map[finding.Severity]int{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	return max(counts[finding.Error], counts[finding.Warning]) > maxAnnotations
}
