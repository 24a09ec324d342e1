package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/fix"
	"placement.fn/set-placement/transformers/profile"
)

// A CheckRequest asks where some manifests would run.
type CheckRequest struct {
	Manifests
	Fix  bool // write the safe fixes into the config, and judge again
	Diff bool // only show them
}

func (r CheckRequest) validate() error {
	switch {
	case r.Diff && !r.Fix:
		return errors.New("--diff needs --fix")
	case !r.Fix:
		return nil
	case r.Config == "" || r.Config == tree.Stdin:
		return errors.New("--fix needs --config, the file to write the fixes into; make one with `set-placement init --profile none`")
	}
	if err := tree.CanReplace(r.Config); err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	return nil
}

// Check judges each destination of the request's manifests.
func Check(env Env, r CheckRequest) (Result, report.Run, error) {
	if err := r.validate(); err != nil {
		return Result{}, report.Run{}, err
	}
	r.placeByNodes = true // the output to judge is what the config builds by itself
	in, err := readRepository(env, r.Manifests)
	if err != nil {
		return Result{}, report.Run{}, err
	}
	if err := in.defaultToNone("check", "`none`"); err != nil {
		return Result{}, report.Run{}, err
	}
	d, err := in.destination()
	if err != nil {
		return Result{}, report.Run{}, err
	}
	if r.Peak {
		d = d.AtPeak()
	}
	all, broken := in.expand(env)
	if all == nil {
		return Result{}, report.Run{}, broken
	}
	destinations, err := all.destinationsWith(d, d.Plan.WithoutChanges())
	if broken = errors.Join(broken, err); broken != nil && (r.Fix || !in.canJudgeTheRest(destinations)) {
		return Result{}, report.Run{}, broken
	}
	results, diff, err := r.judge(env, in, all, &d, destinations)
	if err != nil {
		return Result{}, report.Run{}, err
	}
	run := report.Run{Home: tree.Name(cmp.Or(r.Config, in.files[0].Path))}
	run.Report = diagnose.ReviewRepository(results, all.reach(), slices.Concat(all.notBuilt(d.Plan.Accept), all.notRendered(), all.unplaced(d))...)
	if run.Tables = check.Tables(results, run.Findings); len(run.Tables) == 0 {
		return Result{}, run, errors.New("there is no cluster to check against: give --live or --nodes, or a --profile that has sample clusters")
	}
	result := Result{Findings: run.Findings, Gate: finding.Gate{Strict: in.Settings.Strict, JudgesPods: true}}
	if broken != nil {
		result.IsBadInput = true
		result.Told = finding.OfError(broken)
		run.Findings = slices.Concat(result.Told, run.Findings)
		result.Findings = run.Findings
	}
	if r.Diff { // stdout is for the diff alone
		result.Told = run.Entries
		result.Answer = [][]byte{diff}
	}
	return result, run, nil
}

// canJudgeTheRest reports whether a verdict is worth giving although a part of the input is broken.
func (in *input) canJudgeTheRest(destinations []check.Destination) bool {
	return in.hasDirectory() && slices.ContainsFunc(destinations, func(d check.Destination) bool { return len(d.Bundle.Workloads) > 0 })
}

// judge returns the results with the safe fixes written into the config, if that is asked for; or else their diff.
func (r CheckRequest) judge(env Env, in *input, all deployments, d *check.Destination, destinations []check.Destination) ([]*check.Result, []byte, error) {
	results := check.Run(destinations...)
	search := fix.ForBundles(results)
	if !r.Fix {
		return results, nil, nil
	}
	safe := search.Safe()
	if len(safe.Rules) == 0 {
		return results, nil, nil
	}
	edit, err := in.configWith(safe.Rules)
	if err != nil || r.Diff {
		return results, report.Diff(tree.Name(edit.Path), edit.Text(), edit.Edited), err
	}
	if d.Plan, err = d.Plan.With(safe); err != nil {
		return nil, nil, err
	}
	if destinations, err = all.destinationsWith(*d, d.Plan.WithoutChanges()); err != nil {
		return nil, nil, err
	}
	results = judge(destinations...)
	if err := save([]*tree.File{edit.File}, []tree.Edit{edit}); err != nil {
		return nil, nil, err
	}
	fmt.Fprintf(env.Stderr, "Rules added to %s: %d.\n", tree.Name(r.Config), len(safe.Rules))
	return results, nil, nil
}

// configWith returns the edit that appends some rules to the config.
func (in *input) configWith(rules []finding.AddedRule) (edit tree.Edit, err error) {
	missingProfile := ""
	if !in.Given("profile") { // a config with rules needs a profile
		missingProfile = profile.None
	}
	edit.File = &tree.File{Stream: stream.Cut(in.configText, 1), Path: in.Config}
	if edit.Edited, err = config.AppendRules(edit.Stream, rules, missingProfile); err != nil {
		err = fmt.Errorf("%s: %w", in.Config, err)
	}
	return edit, err
}
