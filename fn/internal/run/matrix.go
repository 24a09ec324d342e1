package run

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/profile"
)

// A MatrixRequest asks on which distributions some manifests run.
type MatrixRequest struct {
	Manifests
	On         []string // the distributions; all, if it is empty
	IsDetailed bool     // with a finding for each failure, and each workload on each sample
}

// A distribution is a profile's name, and its samples.
type distribution struct {
	name    string
	samples []*cluster.Cluster
}

// A matrix judges what an input deploys under one profile after another.
type matrix struct {
	in  *input
	all deployments
}

// Matrix judges the manifests on the samples of each distribution.
func Matrix(env Env, r MatrixRequest) (Result, report.Matrix, error) {
	distributions, err := findDistributions(r.On)
	if err != nil {
		return Result{}, report.Matrix{}, err
	}
	m, broken := loadMatrix(env, r.Manifests)
	if m.all == nil {
		return Result{}, report.Matrix{}, broken
	}
	assigned, err := m.in.fleet.assign(m.all)
	if err != nil {
		return Result{}, report.Matrix{}, errors.Join(err, broken)
	}
	destinations, err := assigned.asDeployed()
	if broken = errors.Join(broken, err); broken != nil && !m.in.canJudgeTheRest(destinations) {
		return Result{}, report.Matrix{}, broken
	}
	results := runOn(samplesOf(distributions), destinations)
	verdict := diagnose.VerdictOf(results)
	unjudged := slices.Concat(assigned.notBuilt(), verdict.Unjudged)
	others := slices.Concat(unjudged, verdict.Warnings, assigned.unplaced())
	var table report.Matrix
	if r.IsDetailed {
		table.Report = diagnose.ReviewFailures(results, others)
		table.Tables = check.Tables(results, table.Findings)
	}
	table.Home = tree.Name(m.in.files[0].Path)
	table.Unchecked = verdict.Unchecked
	table.Summary = verdict.Summary
	for _, d := range distributions {
		row := m.row(d, verdict.Failures)
		row.HasUnjudged = len(unjudged) > 0 || broken != nil
		table.Rows = append(table.Rows, row)
	}
	if broken != nil {
		table.Failures = finding.OfError(broken)
	}
	table.Findings = slices.Concat(table.Failures, table.Findings)
	findings := slices.Concat(table.Failures, problem.FindingsOf(others)) // the rows tell of the workloads that fail
	result := Result{Findings: findings, Told: findings, Gate: assigned.gate()}
	hasFailure := slices.ContainsFunc(verdict.Failures, func(f diagnose.SampleFailure) bool { return !f.Accepted })
	result.Unsound = hasFailure || finding.Gate{Strict: true}.StopsAny(problem.FindingsOf(unjudged))
	result.IsBadInput = broken != nil
	return result, table, nil
}

func loadMatrix(env Env, manifests Manifests) (m matrix, err error) {
	if m.in, err = readRepository(env, manifests); err != nil {
		return m, err
	}
	if err := m.in.fleet.defaultToNone("matrix"); err != nil {
		return m, err
	}
	if slices.ContainsFunc(m.in.fleet.members, lacksNodesForAuto) {
		return m, errors.New("profile: `auto` needs nodes, and matrix reads no cluster; name another profile, such as `portable`")
	}
	if err := m.in.validate(); err != nil {
		return m, err
	}
	m.in.takeSealedAsManifests()
	m.all, err = m.in.expand(env)
	return m, err
}

func lacksNodesForAuto(m *member) bool {
	return m.Settings.Profile == profile.Auto && len(m.Settings.Nodes) == 0 && m.Target.Snapshot == ""
}

// Distributions returns the names of all that a matrix has.
func Distributions() []string {
	portable, _ := profile.Find(profile.Portable)
	return portable.Distributions
}

// findDistributions returns all the distributions if no name is given. It also takes any other profile that has samples.
func findDistributions(names []string) ([]distribution, error) {
	if len(names) == 0 {
		names = Distributions()
	}
	var found []distribution
	for i, name := range names {
		d, err := transformers.Settings{Profile: name}.Compile()
		if err != nil || len(d.Clusters) == 0 {
			return nil, fmt.Errorf("--on: want some of %s, found %q", strings.Join(Distributions(), ", "), name)
		}
		if !slices.Contains(names[:i], name) {
			found = append(found, distribution{name, d.Clusters})
		}
	}
	return found, nil
}

// samplesOf has once the samples that several distributions share.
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

// verdictWith places the manifests with a profile and the run's other settings, and judges them on some samples.
func (m matrix) verdictWith(name string, samples []*cluster.Cluster) (diagnose.Verdict, error) {
	assigned, err := m.in.fleet.withProfile(name).assign(m.all)
	if err != nil {
		return diagnose.Verdict{}, err
	}
	destinations, err := assigned.asRewritten()
	if err != nil {
		return diagnose.Verdict{}, err
	}
	return diagnose.VerdictOf(runOn(samples, destinations)), nil
}

func runOn(samples []*cluster.Cluster, destinations []check.Destination) []*check.Result {
	for i := range destinations {
		destinations[i].Clusters = samples
	}
	return check.Run(destinations...)
}

// row picks a distribution's failures, and tries its own profile on them and then the profile portable. A profile counts
// only if it makes nothing else fail.
func (m matrix) row(d distribution, all []diagnose.SampleFailure) report.MatrixRow {
	row := report.MatrixRow{Distribution: d.name}
	for _, sample := range d.samples {
		row.Samples = append(row.Samples, sample.Name)
	}
	row.Failures = slices.DeleteFunc(slices.Clone(all), func(f diagnose.SampleFailure) bool { return !slices.Contains(row.Samples, f.Sample) })
	failing := report.FailingWorkloads(row.Failures)
	for _, name := range []string{d.name, profile.Portable} {
		if row.Mended == len(failing) {
			break
		}
		verdict, err := m.verdictWith(name, d.samples)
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
func isWorse(after, before []diagnose.SampleFailure) bool {
	type place struct{ workload, sample string }
	codes := map[place]finding.Code{}
	for _, f := range before {
		codes[place{f.Workload, f.Sample}] = f.Code
	}
	return slices.ContainsFunc(after, func(f diagnose.SampleFailure) bool {
		was, failed := codes[place{f.Workload, f.Sample}]
		return !failed || f.Code == finding.NoNode && was != finding.NoNode
	})
}
