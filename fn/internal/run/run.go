// Package run has the use cases, with one file for each command. Each takes a request, loads the destinations, and returns a
// Result for the command line to deliver.
package run

import (
	"context"
	"io"
	"os"

	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
)

// Env is what a command may use of its process.
type Env struct {
	Context context.Context // with the process.Scope that owns the run's children
	Stdin   io.Reader
	Stderr  io.Writer // for notes that cannot wait for the result

	// These are nil unless they are terminals, where a login plugin may prompt and progress is shown.
	Keyboard *os.File
	Screen   io.Writer
}

func (e Env) scope() *process.Scope {
	return process.ScopeOf(e.Context)
}

// A Result is what a command has to deliver. A command that returns an error may return a Result too.
type Result struct {
	Findings []finding.Finding // all of them
	Gate     finding.Gate
	// Unsound fails the run whatever its findings, as a failure in a matrix does.
	Unsound bool
	// IsBadInput says that a part of the input is broken, and that the rest was judged.
	IsBadInput bool

	// For stderr:
	Told  []finding.Finding // of which info is shown only with --verbose
	Notes []finding.Finding // info that is shown in any case
	// RunnerTells says that the function runner shows the findings, and any error, from Answer.
	RunnerTells bool

	Answer [][]byte // for stdout, even if the run fails

	// These are delivered only if the run passes, in this order.
	Output  [][]byte // for stdout
	Edits   []tree.Edit
	Save    func() error      // writes the Edits; nil if the command has none
	Saved   []finding.Finding // info that is shown once they are written
	Summary string
	// Incomplete says that --exit-code fails although there may be no edit.
	Incomplete bool
}

// Fails reports whether the run has found what it was to guard against.
func (r Result) Fails() bool {
	return r.Unsound || r.Gate.StopsAny(r.Findings)
}

// resultOf returns a result that tells of a report on stderr.
func resultOf(report diagnose.Report, s *settings) Result {
	return Result{Findings: report.Findings, Told: report.Entries, Gate: finding.Gate{Strict: s.Settings.Strict}}
}

// withEdits returns the result with edits of some of the run's files.
func (r Result) withEdits(files []*tree.File, edits []tree.Edit) Result {
	r.Edits = edits
	r.Save = func() error { return save(files, edits) }
	return r
}

func save(files []*tree.File, edits []tree.Edit) error {
	tree.RemoveDrafts(files)
	return tree.Replace(edits)
}
