package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/profile"
)

type matrix struct {
	*options
	on     []string
	output string
}

// A distribution is a profile's name, and its samples.
type distribution struct {
	name    string
	samples []*cluster.Cluster
}

func matrixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "matrix [flags] [FILE|DIR ...]",
		Short: "Show on which distributions a bundle runs as it is published",
		Long: `matrix judges a bundle, as it is, on the sample clusters of every distribution.
It prints a row for each, with what fails there and a profile that was run and mends it.

With a profile it rewrites the bundle first, and judges that one output on them all.
It exits with 1 if a pod would not run on one of them, or a workload could not be judged.`,
		Example: `  set-placement matrix deploy/
  set-placement matrix --on kind,k0s,eks -o markdown deploy/
  set-placement matrix --profile portable deploy/`,
	}
	cmd.Flags().SortFlags = false
	m := &matrix{options: &options{cmd: cmd}}
	cmd.Flags().StringSliceVar(&m.on, "on", nil, "keep to the distributions with these `NAMES`, separated by commas")
	cmd.Flags().StringVarP(&m.output, "output", "o", "table", "the `FORMAT`: table or markdown")
	cmd.Flags().StringVar(&m.config, "config", "", "read the settings from a SetPlacement or ConfigMap in `FILE`")
	m.settings = config.AddFlags(cmd.Flags())
	for flag, setting := range m.settings.Names() {
		complete(cmd, flag, func() []string { return config.Choices(setting) })
	}
	complete(cmd, "on", allDistributions)
	complete(cmd, "output", func() []string { return []string{"markdown", "table"} })
	m.addBuildFlags()
	m.runOnManifests(m.run)
	return cmd
}

func (m *matrix) run(paths []string) error {
	format := report.MatrixFormats()[m.output]
	if format == nil {
		return fmt.Errorf("--output: want table or markdown, found %q", m.output)
	}
	distributions, err := findDistributions(m.on)
	if err != nil {
		return err
	}
	j, err := m.load(paths)
	if err != nil {
		return err
	}
	if !j.loader.Given("profile") {
		if changes := j.loader.Changes(); len(changes) > 0 {
			return fmt.Errorf("%s: without a profile, matrix changes nothing; give one, such as none", strings.Join(changes, ", "))
		}
		j.loader.Settings.Profile = profile.None
	}
	j.takeSealedAsManifests()
	if err := j.findAndRenderBundles(); err != nil {
		return err
	}
	verdict, err := j.verdictWith(j.loader.Settings.Profile, samplesOf(distributions))
	if err != nil {
		return err
	}
	unjudged := slices.Concat(j.notBuilt(j.loader.Settings.Accept), verdict.Unjudged)
	j.review.Findings = diagnose.FindingsOf(slices.Concat(unjudged, verdict.Ignored))
	m.tell(j.review.Findings)
	table := report.Matrix{Summary: verdict.Summary, Terminal: terminal(m.cmd.OutOrStdout())}
	for _, d := range distributions {
		row := j.matrixRow(d, verdict.Failures)
		row.HasUnjudged = len(unjudged) > 0
		table.Rows = append(table.Rows, row)
	}
	if err := format.Write(m.cmd.OutOrStdout(), table); err != nil {
		return fmt.Errorf("stdout: %w", repository.WithoutPath(err))
	}
	if slices.ContainsFunc(verdict.Failures, func(f diagnose.Failure) bool { return !f.Accepted }) ||
		slices.ContainsFunc(unjudged, func(p diagnose.Problem) bool { return p.Severity != diagnose.Info }) {
		return statusFindings
	}
	return j.conclude(nil)
}

func allDistributions() []string {
	portable, _ := profile.Find(profile.Portable)
	return portable.Distributions
}

// findDistributions returns all of them if no name is given. It also takes any other profile that has samples.
func findDistributions(names []string) ([]distribution, error) {
	if len(names) == 0 {
		names = allDistributions()
	}
	var found []distribution
	for i, name := range names {
		p, err := transformers.Settings{Profile: name}.Compile()
		if err != nil || len(p.Samples) == 0 {
			return nil, fmt.Errorf("--on: want some of %s, found %q", strings.Join(allDistributions(), ", "), name)
		}
		if !slices.Contains(names[:i], name) {
			found = append(found, distribution{name, p.Samples})
		}
	}
	return found, nil
}

// samplesOf has once those that several distributions share.
func samplesOf(distributions []distribution) []*cluster.Cluster {
	var samples []*cluster.Cluster
	for _, d := range distributions {
		for _, sample := range d.samples {
			if !slices.ContainsFunc(samples, func(other *cluster.Cluster) bool { return other.Name == sample.Name }) {
				samples = append(samples, sample)
			}
		}
	}
	return samples
}

// verdictWith places the job's manifests with a profile and its other settings, and judges them on some samples.
func (j *job) verdictWith(name string, samples []*cluster.Cluster) (diagnose.Verdict, error) {
	trial := *j
	trial.loader.Settings.Profile = name
	if err := trial.prepare(); err != nil {
		return diagnose.Verdict{}, err
	}
	parts, err := trial.parts(trial.stage.Plan)
	if err != nil {
		return diagnose.Verdict{}, err
	}
	return diagnose.VerdictOn(parts, samples), nil
}

// matrixRow picks a distribution's failures, and tries its own profile on them and then the portable one. A profile counts
// only if it makes nothing else fail.
func (j *job) matrixRow(d distribution, all []diagnose.Failure) report.MatrixRow {
	row := report.MatrixRow{Distribution: d.name}
	for _, sample := range d.samples {
		row.Samples = append(row.Samples, sample.Name)
	}
	row.Failures = slices.DeleteFunc(slices.Clone(all), func(f diagnose.Failure) bool { return !slices.Contains(row.Samples, f.Sample) })
	failing := report.FailingWorkloads(row.Failures)
	for _, name := range []string{d.name, profile.Portable} {
		if row.Mended == len(failing) {
			break
		}
		verdict, err := j.verdictWith(name, d.samples)
		if err != nil { // the other settings do not go with this profile
			continue
		}
		left := verdict.Failures
		if mended := len(failing) - len(report.FailingWorkloads(left)); mended > row.Mended && !isWorse(left, row.Failures) {
			row.Profile = name
			row.Mended = mended
		}
	}
	return row
}

// isWorse reports whether a workload fails on a sample where it did not, or has lost its last node there.
func isWorse(after, before []diagnose.Failure) bool {
	type place struct{ workload, sample string }
	codes := map[place]diagnose.Code{}
	for _, f := range before {
		codes[place{f.Workload, f.Sample}] = f.Code
	}
	return slices.ContainsFunc(after, func(f diagnose.Failure) bool {
		was, failed := codes[place{f.Workload, f.Sample}]
		return !failed || f.Code == diagnose.NoNode && was != diagnose.NoNode
	})
}
