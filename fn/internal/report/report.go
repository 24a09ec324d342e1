// Package report writes what a run found, with one file for each format.
package report

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"

	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
)

// A Run is what the formats of check have to show.
type Run struct {
	diagnose.Report
	Style
	Tables []check.Table
	Home   string // the file to show a finding at that is about no file

	Since    *diagnose.Comparison // nil unless the findings are only the new findings
	Failures []finding.Finding    // the first of the Findings: what is broken. They are not among the Entries
	Fails    bool
}

// A Style is how the user wants a run shown.
type Style struct {
	Verbose  bool
	Version  string
	Terminal *Terminal // nil unless the output goes to a terminal
}

// A Format writes a run. out keeps the first error.
type Format func(out *bufio.Writer, run Run)

func formats() map[string]Format {
	return map[string]Format{
		"table": writeTables, "wide": writeWideTables, "json": writeJSON, "sarif": writeSARIF, "github": writeGitHub, "markdown": writeComment,
	}
}

// FormatNames returns the names that --output takes.
func FormatNames() []string {
	return slices.Sorted(maps.Keys(formats()))
}

// CheckFormat fails for a name that --output does not take.
func CheckFormat(name string) error {
	if formats()[name] == nil {
		return fmt.Errorf("--output: want table, wide, json, sarif, github or markdown, found %q", name)
	}
	return nil
}

// OfError returns a run that has nothing to show but why it has failed.
func OfError(err error) Run {
	failures := finding.OfError(err)
	return Run{Report: diagnose.Report{Findings: failures}, Failures: failures, Fails: true}
}

// Write writes the run in the format with a name.
func (run Run) Write(w io.Writer, format string, style Style) error {
	run.Style = style
	return formats()[format].write(w, run)
}

func (f Format) write(w io.Writer, run Run) error {
	out := bufio.NewWriter(w)
	f(out, run)
	return out.Flush()
}

// Shown returns the findings without the info that only --verbose shows.
func Shown(findings []finding.Finding, verbose bool) []finding.Finding {
	var shown []finding.Finding
	for _, f := range findings {
		if verbose || f.Severity != finding.Info {
			shown = append(shown, f)
		}
	}
	return shown
}
