package cli

import (
	"cmp"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/build"
	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/workload"
)

// This file has the second form of values, which places the releases of a repository.

func (v *valuesRun) runOnRepository(paths []string) error {
	switch {
	case v.chart+v.version != "" || len(v.files) > 0 || v.cmd.Flags().Changed("release"):
		return errors.New("give a chart with --chart and -f, or a repository's files and directories, and not both")
	case !v.write && !v.diff, slices.Contains(paths, repository.Stdin):
		return errors.New("a repository needs --in-place or --diff, and files or directories")
	}
	for _, path := range paths {
		if err := repository.CanReplace(path); err != nil {
			return err
		}
	}
	if err := cmp.Or(v.validate(), v.guardInputs(paths)); err != nil {
		return err
	}
	j, err := v.load(paths)
	if err != nil {
		return v.finish(j, diagnose.ValuesReport{}, nil, err)
	}
	edits, review, err := v.editReleases(j)
	return v.finish(j, review, edits, err)
}

func (v *valuesRun) editReleases(j *job) (edits []mark.Edit, review diagnose.ValuesReport, err error) {
	p, err := j.loader.Plan()
	options, optionsErr := j.buildOptions()
	if err = cmp.Or(err, optionsErr); err == nil {
		err = checkForValues(p)
	}
	if err != nil {
		return nil, review, err
	}
	editor, err := build.NewEditor(j.files, options)
	if err != nil {
		return nil, review, err
	}
	j.bundles = editor.Bundles
	releases, updates := releasesUnder(p, j.bundles)
	if p.Mode == plan.Restore {
		edits, err = editor.Restore(updates)
		outcomes := slices.Concat(j.outcomes(releases), notReached(p, editor.Unrestored()))
		return edits, diagnose.ReviewRestored(p, outcomes, handEdits(edits), v.write), err
	}
	if err := editor.OpenCharts(); err != nil {
		return nil, review, err
	}
	if err := j.findValues(p, releases, editor); err != nil {
		return nil, review, err
	}
	if edits, err = editor.Place(updates); err != nil {
		return nil, review, err
	}
	outcome := diagnose.RepositoryOutcome{
		Releases: j.outcomes(releases), HandEdits: handEdits(edits), NotBuilt: j.notBuilt(p.Accept),
		PlainWorkloads: plainWorkloads(p, j.bundles), IsWritten: v.write,
	}
	for _, b := range j.bundles {
		outcome.Releases = append(outcome.Releases, notReached(p, b.ApplicationSets())...)
	}
	return edits, diagnose.ReviewReleases(p, outcome), nil
}

// releasesUnder returns the releases of some bundles. Each wants its author's values, unless the settings skip it.
func releasesUnder(p *plan.Plan, bundles []*build.Bundle) (releases []*placedRelease, updates []*build.Update) {
	for _, release := range build.ReleasesOf(bundles) {
		r := &placedRelease{Update: build.Update{Release: release, Wanted: release.Node}, settings: settingsFor(p, release.Node)}
		if r.settings.Skip || release.HasDamagedMark {
			r.Wanted = nil
		}
		releases = append(releases, r)
		updates = append(updates, &r.Update)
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
func (j *job) findValues(p *plan.Plan, releases []*placedRelease, editor *build.Editor) error {
	progress := progressOn(j.cmd.ErrOrStderr())
	defer progress.erase()
	count := parallel.Counter(len(releases), progress.counting("Placing releases"))
	_, err := parallel.Try(releases, func(r *placedRelease) (_ struct{}, err error) {
		defer count()
		if r.Obstacle == nil && r.Wanted != nil {
			err = r.Explain(r.place(stageForValues(p), finalIn(editor.TextsOf(r.Release)...)))
		}
		if r.Obstacle != nil {
			r.Wanted = nil
		}
		return struct{}{}, err
	})
	return err
}

func (j *job) outcomes(releases []*placedRelease) []diagnose.ReleaseOutcome {
	var outcomes []diagnose.ReleaseOutcome
	for _, r := range releases {
		outcome := diagnose.ReleaseOutcome{File: r.File, Line: r.Line, Bundle: j.nameAmongSeveral(r.Bundle), Settings: r.settings}
		why := r.Refused()
		if r.Wanted == nil {
			why = r.Obstacle
		}
		if why != nil {
			outcome.NotReached = why.What
			outcome.Remedy = why.Remedy
		} else {
			outcome.Answer = r.answer
			outcome.IsPending = r.IsPending
			outcome.Patches = r.problems
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

func notReached(p *plan.Plan, all []build.UnreachedObject) []diagnose.ReleaseOutcome {
	var outcomes []diagnose.ReleaseOutcome
	for _, u := range all {
		outcomes = append(outcomes, diagnose.ReleaseOutcome{File: u.File, Line: u.Line, NotReached: u.What, Remedy: u.Remedy, Settings: settingsFor(p, u.Node)})
	}
	return outcomes
}

// plainWorkloads counts the workloads of some bundles that are in no release.
func plainWorkloads(p *plan.Plan, bundles []*build.Bundle) int {
	stage := stageForValues(p)
	count := 0
	for _, b := range bundles {
		var objects []*yaml.Node
		for _, o := range b.Objects {
			objects = append(objects, o.Node)
		}
		for _, f := range b.Files {
			if f.Kind == "" {
				found, _ := f.VisitedObjects() // a broken file that holds no release is no matter for values
				objects = append(objects, found...)
			}
		}
		for _, object := range objects {
			if object == nil {
				continue
			}
			if _, result, _ := stage.Object(object); result != nil {
				count += len(result.Moves)
			}
		}
	}
	return count
}
