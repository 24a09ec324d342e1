package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

type valuesRun struct {
	*options
	delivery
	chart, version, release string
	files                   []string
}

func valuesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "values [flags] --chart CHART [-f FILE]... | (--in-place | --diff) FILE|DIR ...",
		Short: "Place a Helm chart through its own values",
		Long: `values finds by trial the values that make a chart render what a rewrite would give,
and prints the last -f file with them, or new values if there is none. A pipe is
never printed. A comment marks what was written, and --profile original takes it back.

Given a repository, it does that for each Flux HelmRelease, Argo CD Application and
k3s HelmChart, in the file and the field where its values are.

It runs your helm, renders the answer again, and names each workload that no value
reaches. It prints nothing of a render, and uses the network only with --pull.`,
		Example: `  set-placement values --profile k0s --chart ./chart -f values.yaml --in-place
  set-placement values --profile k0s --pull --in-place .
  set-placement values --config placement.yaml --pull --chart vendor/driver --chart-version 1.2.0`,
	}
	v := &valuesRun{}
	cmd.Flags().StringVar(&v.chart, "chart", "", "the `CHART`: a folder or an archive, or with --pull whatever helm can fetch")
	cmd.Flags().StringArrayVarP(&v.files, "values", "f", nil, "a `FILE` of your values; repeatable; the last that is no pipe is edited")
	cmd.Flags().StringVar(&v.release, "release", "release", "the `NAME` of the release")
	cmd.Flags().StringVar(&v.version, "chart-version", "", "with --pull, the `VERSION` to fetch")
	cmd.Flags().BoolVar(&v.write, "in-place", false, "write the last -f file, or the releases' files")
	v.addFlags(cmd, "the values")
	v.options = addRunFlags(cmd)
	v.addBuildFlags()
	cmd.Flags().StringArrayVar(&v.exclude, "exclude", nil, "pass over the files and directories that match `GLOB`; repeatable")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if len(paths) > 0 {
			return v.runOnRepository(paths)
		}
		return v.run()
	}
	return cmd
}

// finish reports on a job, and delivers its edits unless it has failed.
func (v *valuesRun) finish(j *job, review diagnose.ValuesReport, edits []mark.Edit, err error) error {
	j.review = review.Report
	failure := j.conclude(err)
	v.tell(j.review.Entries)
	if !v.verbose {
		_, _ = v.cmd.ErrOrStderr().Write(report.Text(review.Untried))
	}
	if err := cmp.Or(v.writeReport(j.review.Findings), failure); err != nil {
		return err
	}
	var (
		files        []*repository.File
		shown, saved []repository.Edit
	)
	for _, edit := range edits {
		files = append(files, edit.File)
		shown = append(shown, edit.Edit)
		saved = append(saved, edit.ToSave())
	}
	if err := (delivery{diff: v.diff}).deliver(v.cmd.OutOrStdout(), nil, shown); err != nil {
		return err
	}
	if err := (delivery{write: v.write}).deliver(nil, slices.Concat(files, j.files), saved); err != nil {
		return err
	}
	if review.Summary != "" {
		_, _ = fmt.Fprintln(v.cmd.ErrOrStderr(), review.Summary)
	}
	if v.exitCode && (len(edits) > 0 || review.IsIncomplete) {
		return statusFindings
	}
	return nil
}

func checkForValues(p *plan.Plan) error {
	if p.Embedded {
		return errors.New("values hold no embedded manifests; leave out `embedded`")
	}
	return nil
}

// stageForValues returns a stage that writes no record into what a chart renders: the mark is in the values.
func stageForValues(p *plan.Plan) *rewrite.Stage {
	withoutRecord := *p
	withoutRecord.Reversible = false
	return &rewrite.Stage{Plan: &withoutRecord}
}
