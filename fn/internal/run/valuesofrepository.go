package run

import (
	"cmp"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/edit"
	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// This file has the second form of values, which places the releases of a repository.

func (r ValuesRequest) validateForRepository() error {
	switch {
	case r.Chart+r.Version+r.Release != "" || len(r.Files) > 0:
		return errors.New("give a chart with --chart and -f, or a repository's files and directories, and not both")
	case r.prints(), slices.Contains(r.Paths, tree.Stdin):
		return errors.New("a repository needs --in-place or --diff, and files or directories")
	}
	return cmp.Or(lists.Map(r.Paths, tree.CanReplace)...)
}

func valuesOfRepository(env Env, r ValuesRequest) (Result, error) {
	if err := r.validateForRepository(); err != nil {
		return Result{}, err
	}
	in, err := readRepository(env, r.Manifests)
	if err != nil {
		return Result{}, err
	}
	err = in.fleet.validate()
	options, optionsErr := in.buildOptions(env)
	if err := cmp.Or(err, optionsErr); err != nil {
		return Result{}, err
	}
	editor, err := edit.NewEditor(tree.RepositoryOf(in.files), options)
	if err != nil {
		return Result{}, err
	}
	all, err := in.fleet.assign(editor.Destinations)
	if err != nil {
		return Result{}, err
	}
	all = all.matched()
	restoring := lists.Count(all, func(a assignment) bool { return a.settings.Plan.Mode == plan.Restore })
	editReleases := placeReleases
	switch {
	case len(all) == 0:
		return Result{}, in.fleet.errNoneMatched()
	case restoring == len(all):
		editReleases = restoreReleases
	case restoring > 0:
		return Result{}, errors.New("the profile original is for all the destinations of a run; give the folders of those that are to be restored")
	}
	if err := cmp.Or(lists.Map(all, func(a assignment) error { return checkForValues(a.settings.Plan) })...); err != nil {
		return Result{}, err
	}
	edits, report, err := editReleases(env, all, editor, r.Write)
	result := valuesResult(in, report, edits)
	result.Gate = all.gate()
	return result, err
}

func restoreReleases(_ Env, all assignments, editor *edit.Editor, isWritten bool) ([]mark.Edit, diagnose.ValuesReport, error) {
	d := all[0].settings
	releases, updates := releasesUnder(all, editor)
	edits, err := editor.Restore(updates)
	outcomes := lists.Map(releases, func(r *placedRelease) diagnose.ReleaseOutcome {
		outcome := r.outcome()
		outcome.KeepsMark = r.settings.Skip && editor.HasMark(r.Release)
		return outcome
	})
	return edits, diagnose.ReviewRestored(d.Plan, append(outcomes, notReached(d.Plan, editor.Unrestored())...), handEdits(edits), isWritten), err
}

func placeReleases(env Env, all assignments, editor *edit.Editor, isWritten bool) (edits []mark.Edit, report diagnose.ValuesReport, err error) {
	releases, updates := releasesUnder(all, editor)
	if err := editor.OpenCharts(); err != nil {
		return nil, report, err
	}
	if err := findValues(env, releases, editor); err != nil {
		return nil, report, err
	}
	if edits, err = editor.Place(updates); err != nil {
		return nil, report, err
	}
	outcome := diagnose.RepositoryOutcome{
		HandEdits: handEdits(edits), NotBuilt: all.notBuilt(), PlainWorkloads: all.plainWorkloads(), IsWritten: isWritten,
	}
	var destinations []check.Destination
	for _, r := range releases {
		if r.outcome().Answer != nil {
			destinations = append(destinations, r.target.With(r.bundle(r.target.Name)))
		}
		outcome.Releases = append(outcome.Releases, r.outcome())
		outcome.Releases = append(outcome.Releases, notReached(r.target.Plan, r.Nested)...)
	}
	for _, a := range all {
		outcome.Releases = append(outcome.Releases, notReached(a.settings.Plan, edit.Generators(a.Destination))...)
	}
	results := check.Run(destinations...)
	for _, some := range check.BySettings(results) {
		first := some[0]
		first.Bundle.Rules = append(first.Bundle.Rules, rulesForReleases(first.Plan, releases, all)...)
	}
	return edits, diagnose.ReviewReleases(all[0].settings.Plan, results, outcome), nil
}

// rulesForReleases returns the indexes of the rules that skip a release, or accept a code for it.
func rulesForReleases(p *plan.Plan, releases []*placedRelease, all assignments) []int {
	var outcomes []diagnose.ReleaseOutcome
	for _, r := range lists.Keep(releases, func(r *placedRelease) bool { return r.target.Plan == p }) {
		outcomes = append(append(outcomes, r.outcome()), notReached(p, r.Nested)...)
	}
	for _, a := range lists.Keep(all, func(a assignment) bool { return a.settings.Plan == p }) {
		outcomes = append(outcomes, notReached(p, edit.Generators(a.Destination))...)
	}
	var rules []int
	for _, o := range outcomes {
		rules = append(rules, lists.Keep(o.Settings.Rules, func(i int) bool { return p.Rules[i].Skip || len(p.Rules[i].Accept) > 0 })...)
	}
	return rules
}

// A placedRelease is the update of one release, with the settings for that release.
type placedRelease struct {
	*edit.Update
	target   check.Destination // the settings of its destination
	settings plan.Match        // the rules that target its own object
}

// releasesUnder returns the releases of some destinations. Each wants its author's values, unless the settings skip it.
// The updates are all the editor's: a release of another destination wants to stay.
func releasesUnder(all assignments, editor *edit.Editor) (releases []*placedRelease, updates []*edit.Update) {
	targets := map[*gitops.Release]check.Destination{}
	for _, a := range all {
		for _, release := range a.Releases {
			targets[release] = a.settings
		}
	}
	updates = editor.Updates()
	for _, update := range updates {
		target, isMatched := targets[update.Release]
		if !isMatched {
			update.Wanted = nil
			continue
		}
		r := &placedRelease{Update: update, target: target, settings: settingsFor(target.Plan, update.Node)}
		if r.settings.Skip {
			r.Wanted = nil
		}
		releases = append(releases, r)
	}
	return releases, updates
}

// settingsFor returns the rules that target an object as a whole.
func settingsFor(p *plan.Plan, node *yaml.Node) plan.Match {
	object, err := workload.ReadObject(node)
	if err != nil {
		return plan.Match{Accept: p.Accept}
	}
	return p.Match(object, "", false)
}

// findValues gives each release the values that it is to have. A release that cannot be rendered stays as it is.
func findValues(env Env, releases []*placedRelease, editor *edit.Editor) error {
	progress := env.progress()
	defer progress.erase()
	count := parallel.Counter(len(releases), progress.counting("Placing releases"))
	_, err := parallel.Try(releases, func(r *placedRelease) (_ struct{}, err error) {
		defer count()
		if r.Obstacle == nil && r.Wanted != nil {
			err = r.Explain(editor.FindValues(r.Update, stageForValues(r.target), r.target.Clusters))
		}
		if r.Obstacle != nil {
			r.Wanted = nil
		}
		return struct{}{}, err
	})
	return err
}

func (r *placedRelease) outcome() diagnose.ReleaseOutcome {
	outcome := diagnose.ReleaseOutcome{File: r.File, Line: r.Line, Settings: r.settings}
	why := r.Refused()
	if r.Wanted == nil {
		why = r.Obstacle
	}
	if why != nil {
		outcome.NotReached = why.What
		outcome.Remedy = why.Remedy
		return outcome
	}
	outcome.Answer = r.Answer
	outcome.IsPending = r.IsPending
	outcome.Patches = r.PatchProblems
	return outcome
}

func notReached(p *plan.Plan, all []edit.UnreachedObject) []diagnose.ReleaseOutcome {
	var outcomes []diagnose.ReleaseOutcome
	for _, u := range all {
		outcomes = append(outcomes, diagnose.ReleaseOutcome{File: u.File, Line: u.Line, NotReached: u.What, Remedy: u.Remedy, Settings: settingsFor(p, u.Node)})
	}
	return outcomes
}

// plainWorkloads counts the workloads that are in no release.
func (all assignments) plainWorkloads() int {
	count := 0
	for _, a := range all {
		objects := manifest.NodesOf(a.Objects)
		for _, f := range a.Files {
			if f.Kind == "" {
				found, _ := f.VisitedObjects() // a broken file that holds no release is no matter for values
				objects = append(objects, found...)
			}
		}
		count += countWorkloads(stageForValues(a.settings), objects)
	}
	return count
}

// bundle returns the release's workloads. All that is said of the workloads gets the release's place, and what the release accepts.
func (r *placedRelease) bundle(name string) *bundle.Bundle {
	locate := func(s *rewrite.Subject) {
		s.Input = r.File
		s.Line = r.Line
		s.Bundle = name
		s.Accept = slices.Concat(s.Accept, r.settings.Accept)
	}
	b := bundle.New(bundle.Input{File: r.File, Results: r.Answer.Results})
	for _, m := range b.Moves {
		locate(&m.Subject)
	}
	for _, g := range b.Gaps {
		locate(&g.Subject)
	}
	for i := range r.Answer.Shortfalls {
		locate(&r.Answer.Shortfalls[i].Subject)
	}
	for i := range r.PatchProblems {
		locate(&r.PatchProblems[i].Subject)
	}
	return b
}
