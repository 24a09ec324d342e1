package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/run"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/transformers/finding"
)

// output holds the flags that say what becomes of a result.
type output struct {
	cmd *cobra.Command
	run.Delivery
	exitCode bool
	verbose  bool
	report   string // a file; may be empty
	format   string
}

func (o *output) addDiffFlags(instead string) {
	o.cmd.Flags().BoolVar(&o.Diff, "diff", false, "print a unified diff, instead of "+instead)
	o.cmd.Flags().BoolVar(&o.exitCode, "exit-code", false, "with --diff, exit with 1 if anything would change")
}

func (o *output) addFormatFlag() {
	o.cmd.Flags().StringVarP(&o.format, "output", "o", "table", "the `FORMAT`: table, wide, json, sarif, github or markdown")
	complete(o.cmd, "output", report.FormatNames)
}

func (o *output) validate() error {
	if o.exitCode && !o.Diff {
		return errors.New("--exit-code needs --diff")
	}
	return nil
}

// style returns how a verdict is shown.
func (o *output) style() report.Style {
	return report.Style{Verbose: o.verbose, Version: o.cmd.Root().Version, Terminal: terminal(o.cmd.OutOrStdout())}
}

// deliver is the one place that writes what a command has found, and decides its exit status. show prints a verdict, and may
// be nil. Files are written last, so that a run which fails has changed none.
func (o *output) deliver(result run.Result, failure error, show func() error) error {
	if failure != nil {
		result.Findings = finding.OfError(failure)
		result.Told = result.Findings
	}
	if !result.RunnerTells {
		o.tell(report.Shown(result.Told, o.verbose))
	}
	if err := errors.Join(o.writeReport(result.Findings), o.print(result.Answer...)); err != nil {
		return err
	}
	if failure != nil {
		return statusBadInput
	}
	if show != nil {
		if err := show(); err != nil {
			return fmt.Errorf("stdout: %w", tree.WithoutPath(err))
		}
	}
	if result.IsBadInput {
		return statusBadInput
	}
	if result.Fails() {
		return statusFindings
	}
	if err := o.deliverChanges(result); err != nil {
		return err
	}
	if o.exitCode && (len(result.Edits) > 0 || result.Incomplete) {
		return statusFindings
	}
	return nil
}

func (o *output) deliverChanges(result run.Result) error {
	o.tellInfo(result.Notes)
	printed := result.Output
	if o.Diff {
		for _, edit := range result.Edits {
			printed = append(printed, report.Diff(tree.Name(edit.Path), edit.Text(), edit.Edited))
		}
	}
	if err := o.print(printed...); err != nil {
		return err
	}
	if o.Write && result.Save != nil {
		if err := result.Save(); err != nil {
			return err
		}
		o.tellInfo(result.Saved)
	}
	if result.Summary != "" {
		fmt.Fprintln(o.cmd.ErrOrStderr(), result.Summary)
	}
	return nil
}

// tell writes findings to stderr, whose failure there is no way to tell of.
func (o *output) tell(findings []finding.Finding) {
	_, _ = o.cmd.ErrOrStderr().Write(report.Text(findings))
}

// tellInfo shows findings that --verbose has not shown already.
func (o *output) tellInfo(findings []finding.Finding) {
	if !o.verbose {
		o.tell(findings)
	}
}

func (o *output) print(parts ...[]byte) error {
	for _, part := range parts {
		if _, err := o.cmd.OutOrStdout().Write(part); err != nil {
			return fmt.Errorf("stdout: %w", tree.WithoutPath(err))
		}
	}
	return nil
}

func (o *output) writeReport(findings []finding.Finding) error {
	if o.report == "" {
		return nil
	}
	if err := os.WriteFile(o.report, report.Text(findings), 0o666); err != nil {
		return fmt.Errorf("--report: %s: %w", o.report, tree.WithoutPath(err))
	}
	return nil
}

// printText ends a command whose whole result is one text.
func printText(cmd *cobra.Command, text []byte, err error) error {
	if err != nil {
		return err
	}
	return (&output{cmd: cmd}).print(text)
}
