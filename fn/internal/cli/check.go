package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/transformers/diagnose"
)

type check struct {
	*options
	output    string
	fix, diff bool
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [flags] [FILE|DIR ...]",
		Short: "Show where each workload would run, and change nothing",
		Long: `check shows on which nodes each workload may run, and how many of its replicas fit.

It asks the real cluster if you give --live or --nodes, and else the profile's sample clusters.
With a profile it shows before and after; without one, the manifests as they are.

A directory stands for what it builds: each kustomization, with its Flux and Argo CD releases.

It ends by saying what it did not check, and exits with 1 if pods would stay Pending.`,
		Example: `  set-placement check --live driver.yaml
  set-placement check --profile k0s driver.yaml
  kustomize build . | set-placement check --live -o json
  set-placement check --live --fix --config placement.yaml driver.yaml
  set-placement check --config placement.yaml --exclude 'testdata' -o github .`,
	}
	c := &check{options: addRunFlags(cmd)}
	addOutputFlag(cmd, &c.output)
	cmd.Flags().BoolVar(&c.fix, "fix", false, "write the safe fixes into the file of --config, and report as on a new run")
	cmd.Flags().BoolVar(&c.diff, "diff", false, "with --fix, print them as a unified diff and write nothing")
	c.addBuildFlags()
	c.runOnManifests(c.run)
	return cmd
}

func (c *check) run(paths []string) error {
	j, tables, err := c.judge(paths)
	if err != nil {
		return errors.Join(err, c.writeReport(report.Errors(err)))
	}
	if err := c.writeReport(j.review.Findings); err != nil {
		return err
	}
	run := report.Run{
		Report: j.review, Tables: tables, Verbose: c.verbose, Version: c.cmd.Root().Version,
		Home: repository.Name(cmp.Or(c.config, j.files[0].Path)), Terminal: terminal(c.cmd.OutOrStdout()),
	}
	if c.diff { // stdout is for the diff alone
		c.tell(j.review.Entries)
	} else if err := report.Formats()[c.output].Write(c.cmd.OutOrStdout(), run); err != nil {
		return fmt.Errorf("stdout: %w", repository.WithoutPath(err))
	}
	if slices.ContainsFunc(j.review.Findings, diagnose.Finding.WillNotSchedule) {
		return statusFindings
	}
	return j.conclude(nil)
}

func (c *check) judge(paths []string) (*job, []diagnose.Table, error) {
	if err := errors.Join(checkOutput(c.output), c.validateFix()); err != nil {
		return nil, nil, err
	}
	j, err := c.load(paths)
	if err != nil {
		return nil, nil, err
	}
	if !j.loader.Given("profile") {
		if changes := j.loader.Changes(); len(changes) > 0 {
			return nil, nil, fmt.Errorf("%s: without a profile, check changes nothing; give one, such as `none`", strings.Join(changes, ", "))
		}
		j.loader.Settings.Profile = "none"
	}
	if err := j.prepare(); err != nil {
		return nil, nil, err
	}
	if err := j.findAndRenderBundles(); err != nil {
		return nil, nil, err
	}
	if err := j.placeAndCheck(); err != nil {
		return nil, nil, err
	}
	if c.fix {
		if err := c.applyFixes(j); err != nil {
			return nil, nil, err
		}
	}
	tables := j.review.Tables()
	if len(tables) == 0 {
		return nil, nil, errors.New("there is no cluster to check against: give --live or --nodes, or a --profile that has sample clusters")
	}
	return j, tables, nil
}

func (j *job) placeAndCheck() error {
	parts, err := j.parts(j.stage.Plan)
	if err != nil {
		return err
	}
	j.review = diagnose.ReviewParts(parts, append(j.notBuilt(j.stage.Plan.Accept), j.notRendered()...)...)
	return nil
}

func addOutputFlag(cmd *cobra.Command, output *string) {
	cmd.Flags().StringVarP(output, "output", "o", "table", "the `FORMAT`: table, wide, json, sarif or github")
	complete(cmd, "output", func() []string { return slices.Sorted(maps.Keys(report.Formats())) })
}

func checkOutput(output string) error {
	if report.Formats()[output] == nil {
		return fmt.Errorf("--output: want table, wide, json, sarif or github, found %q", output)
	}
	return nil
}
