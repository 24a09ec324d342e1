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
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/profile"
)

// A CheckRequest asks where some manifests would run.
type CheckRequest struct {
	Manifests
	Fix   bool   // write the safe fixes into the config, and judge again
	Diff  bool   // only show them
	Since string // a revision; only what is new since then is reported. May be empty
}

func (r CheckRequest) validate() error {
	switch {
	case r.Diff && !r.Fix:
		return errors.New("--diff needs --fix")
	case r.Fix && r.Since != "":
		return errors.New("--fix mends old findings too; give it without --since")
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
	judge := r.judgeAll
	if r.Since != "" {
		judge = r.judgeSince
	}
	v, run, err := judge(env, in)
	if err != nil {
		return Result{}, report.Run{}, err
	}
	run.Home = tree.Name(cmp.Or(v.Config, v.fleet.config.name, v.files[0].Path))
	if run.Tables = check.Tables(v.results, run.Findings); len(run.Tables) == 0 {
		return Result{}, run, errors.Join(v.errNoCluster(), v.failures.err())
	}
	result := v.result(&run)
	if r.Diff { // stdout is for the diff alone
		result.Told = run.Entries
		result.Answer = [][]byte{v.diff}
		result.Incomplete = len(v.diff) > 0
	}
	return result, run, nil
}

// judgeAll reports every finding of the input.
func (r CheckRequest) judgeAll(env Env, in *input) (*verdict, report.Run, error) {
	v, err := r.judge(env, in)
	if err != nil {
		return nil, report.Run{}, err
	}
	return v, report.Run{Report: diagnose.ReviewRepository(v.results, v.reach, v.problems...)}, nil
}

// judgeSince reports the findings that the input did not have at a revision.
func (r CheckRequest) judgeSince(env Env, in *input) (v *verdict, run report.Run, err error) {
	at, err := in.checkOut(r.Since)
	if err != nil {
		return nil, run, err
	}
	if v, err = r.judge(env, in); err != nil {
		return nil, run, err
	}
	now := v.state()
	baseline, err := r.baseline(env, at, v)
	run.Report, run.Since = diagnose.ReviewSince(now, baseline)
	return v, run, err
}

// A verdict is what becomes of the workloads of one state of a repository.
type verdict struct {
	*input
	assigned assignments
	results  []*check.Result
	reach    diagnose.Reach
	problems []problem.Problem // of the repository, and not of a workload
	failures failures          // the parts of the input that were not judged
	diff     []byte            // of the config, with the safe fixes
}

// result puts the errors of what is broken before a run's findings.
func (v *verdict) result(run *report.Run) Result {
	result := Result{Gate: v.assigned.gate(), IsBadInput: len(v.failures) > 0}
	result.Gate.JudgesPods = true
	if result.IsBadInput {
		result.Told = finding.OfError(v.failures.err())
	}
	result.Findings = slices.Concat(result.Told, run.Findings)
	run.Failures = result.Told
	run.Findings = result.Findings
	run.Fails = result.IsBadInput || result.Fails()
	return result
}

func (v *verdict) errNoCluster() error {
	if len(v.assigned.matched()) == 0 {
		return v.fleet.errNoneMatched()
	}
	return errors.New("there is no cluster to check against: give --live or --nodes, or a --profile that has sample clusters")
}

// judge expands an input, applies each bundle to its cluster, and looks for fixes.
func (r CheckRequest) judge(env Env, in *input) (*verdict, error) {
	v, err := r.expand(env, in)
	if err != nil {
		return nil, err
	}
	destinations := v.place()
	if len(v.failures) > 0 && r.Since == "" && (r.Fix || !in.canJudgeTheRest(destinations)) {
		return nil, v.failures.err()
	}
	v.play(destinations)
	return v, r.findFixes(env, v)
}

// expand returns a verdict that has its destinations with their settings, and no results yet.
func (r CheckRequest) expand(env Env, in *input) (*verdict, error) {
	if err := in.fleet.defaultToNone("check"); err != nil {
		return nil, err
	}
	if r.Peak {
		in.fleet.atPeak()
	}
	if err := in.validate(); err != nil {
		return nil, err
	}
	if r.Fix && len(in.fleet.members) > 1 {
		return nil, fmt.Errorf("--fix: %s has several SetPlacements; add the rules that `check` shows by hand", in.fleet.config.name)
	}
	all, broken := in.expand(env)
	if all == nil {
		return nil, broken
	}
	assigned, err := in.fleet.assign(all)
	if err != nil {
		return nil, errors.Join(err, broken)
	}
	v := &verdict{input: in, assigned: assigned}
	for i, a := range assigned {
		v.failures = append(v.failures, failuresOf(&assigned[i], a.Err)...)
	}
	return v, nil
}

// place returns the destinations with their bundles.
func (v *verdict) place() []check.Destination {
	destinations, err := v.assigned.asDeployed()
	v.failures = append(v.failures, failuresOf(nil, err)...)
	return destinations
}

// play applies each bundle to its cluster.
func (v *verdict) play(destinations []check.Destination) {
	v.results = check.Run(destinations...)
	counted := v.assigned.counted().deployments()
	v.reach = counted.reach()
	v.problems = slices.Concat(v.assigned.notBuilt(), counted.notRendered(), v.assigned.unplaced(), v.assigned.conflictingNodes())
	if slices.Contains(v.folders(), ".") && len(v.failures) == 0 {
		v.problems = append(v.problems, v.fleet.idleSettings(v.assigned.deployments())...)
	}
}

// canJudgeTheRest reports whether a verdict is worth giving although a part of the input is broken.
func (in *input) canJudgeTheRest(destinations []check.Destination) bool {
	return in.hasDirectory() && slices.ContainsFunc(destinations, func(d check.Destination) bool { return len(d.Bundle.Workloads) > 0 })
}

// findFixes gives each workload its fix. If that is asked for, it writes the safe fixes into the config and judges again, or keeps their diff.
func (r CheckRequest) findFixes(env Env, v *verdict) error {
	var safe finding.Addition
	for _, results := range check.BySettings(v.results) {
		if search := fix.ForBundles(results); r.Fix {
			safe.Rules = append(safe.Rules, search.Safe().Rules...)
		}
	}
	if len(safe.Rules) == 0 {
		return nil
	}
	edit, err := v.configWith(safe.Rules)
	if err != nil || r.Diff {
		v.diff = report.Diff(tree.Name(edit.Path), edit.Text(), edit.Edited)
		return err
	}
	fixed, err := v.assigned.matched()[0].settings.Plan.With(safe)
	if err != nil {
		return err
	}
	for i, a := range v.assigned {
		if a.isMatched {
			v.assigned[i].settings.Plan = fixed
		}
	}
	destinations, err := v.assigned.asDeployed()
	if err != nil {
		return err
	}
	v.play(destinations)
	fix.ForBundles(v.results)
	if err := save([]*tree.File{edit.File}, []tree.Edit{edit}); err != nil {
		return err
	}
	fmt.Fprintf(env.Stderr, "Rules added to %s: %d.\n", tree.Name(r.Config), len(safe.Rules))
	return nil
}

// configWith returns the edit that appends some rules to the config.
func (in *input) configWith(rules []finding.AddedRule) (edit tree.Edit, err error) {
	missingProfile := ""
	if !in.fleet.members[0].Given("profile") { // a config with rules needs a profile
		missingProfile = profile.None
	}
	edit.File = &tree.File{Stream: stream.Cut(in.fleet.config.text, 1), Path: in.Config}
	if edit.Edited, err = config.AppendRules(edit.Stream, rules, missingProfile); err != nil {
		err = fmt.Errorf("%s: %w", in.Config, err)
	}
	return edit, err
}
