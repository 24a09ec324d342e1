// Package report writes what a run found, with one file for each format.
package report

import (
	"bufio"
	"io"

	"placement.fn/set-placement/transformers/diagnose"
)

// A Run is what the formats of check have to show.
type Run struct {
	diagnose.Report
	Tables  []diagnose.Table
	Verbose bool
	Version string
	Home    string // the file to show a finding at that is about none

	Terminal *Terminal // nil unless the output goes to one
}

// A Format writes a run. out keeps the first error.
type Format func(out *bufio.Writer, run Run)

// Formats returns them by the names that --output takes.
func Formats() map[string]Format {
	return map[string]Format{"table": writeTables, "wide": writeWideTables, "json": writeJSON, "sarif": writeSARIF, "github": writeGitHub}
}

// Write writes the run to w.
func (f Format) Write(w io.Writer, run Run) error {
	out := bufio.NewWriter(w)
	f(out, run)
	return out.Flush()
}

// Shown returns the findings without those that only --verbose shows.
func Shown(findings []diagnose.Finding, verbose bool) []diagnose.Finding {
	var shown []diagnose.Finding
	for _, f := range findings {
		if verbose || f.Severity != diagnose.Info {
			shown = append(shown, f)
		}
	}
	return shown
}

// Errors makes a finding, with no code, of each error that err joins.
func Errors(err error) []diagnose.Finding {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []diagnose.Finding{{Severity: diagnose.Error, Message: err.Error()}}
	}
	var findings []diagnose.Finding
	for _, part := range joined.Unwrap() {
		findings = append(findings, Errors(part)...)
	}
	return findings
}
