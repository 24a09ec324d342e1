package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"placement.fn/set-placement/fn/internal/build"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// This file has the second form of values, which places the releases of a repository.

func (v *valuesRun) runOnRepository(paths []string) error {
	switch {
	case v.chart+v.version != "" || len(v.files) > 0 || v.cmd.Flags().Changed("release"):
		return errors.New("give a chart with --chart and -f, or a repository's files and directories, and not both")
	case !v.write && !v.diff, slices.Contains(paths, repository.Stdin):
		return errors.New("a repository needs --in-place or --diff, and files or directories")
	}
	if err := cmp.Or(v.validate(), v.guardInputs(paths)); err != nil {
		return err
	}
	j, edits, err := v.placeReleases(paths)
	failure := j.conclude(err)
	v.tell(j.review.Entries)
	if err := cmp.Or(v.writeReport(j.review.Findings), failure); err != nil {
		return err
	}
	_, _ = fmt.Fprintln(v.cmd.ErrOrStderr(), j.review.Summary)
	return v.deliver(v.cmd.OutOrStdout(), j.files, edits)
}

func (v *valuesRun) placeReleases(paths []string) (*job, []repository.Edit, error) {
	j, err := v.load(paths)
	if err != nil {
		return j, nil, err
	}
	p, err := j.loader.Plan()
	options, optionsErr := j.buildOptions()
	options.TraceLayers = true
	if err = cmp.Or(err, optionsErr); err == nil {
		err = checkForValues(p)
	}
	if err == nil {
		j.bundles, err = build.Repository(j.files, options)
	}
	if err != nil {
		return j, nil, err
	}
	files := build.Editable(j.files)
	placed, err := j.findValues(p, files)
	if err != nil {
		return j, nil, err
	}
	updates := make([]*build.Update, len(placed))
	for i, release := range placed {
		updates[i] = &release.Update
	}
	edits, err := build.Edit(j.files, options, updates)
	if err != nil {
		return j, nil, err
	}
	j.review = diagnose.ReviewReleases(p, j.outcomes(placed), j.notBuilt(p.Accept)...)
	return j, withFinals(edits, placed, files), nil
}

// findValues places each release of the job, as it is built.
func (j *job) findValues(p *plan.Plan, files map[string]*repository.File) ([]*placedRelease, error) {
	releases := build.ReleasesOf(j.bundles)
	progress := progressOn(j.cmd.ErrOrStderr())
	defer progress.erase()
	count := parallel.Counter(len(releases), progress.counting("Placing releases"))
	return parallel.Try(releases, func(release *build.Release) (*placedRelease, error) {
		defer count()
		unplaced := placedRelease{Update: build.Update{Release: release, Wanted: release.Node}}
		if release.Obstacle != nil {
			return &unplaced, nil
		}
		placed := unplaced
		err := placed.place(&rewrite.Stage{Plan: p}, finalOf(release, files))
		if err == nil {
			return &placed, nil
		}
		return &unplaced, release.Explain(err)
	})
}

func (j *job) outcomes(placed []*placedRelease) []diagnose.ReleaseOutcome {
	var outcomes []diagnose.ReleaseOutcome
	for _, r := range placed {
		outcome := diagnose.ReleaseOutcome{File: r.File, Line: r.Line, Bundle: j.nameAmongSeveral(r.Bundle)}
		if u := cmp.Or(r.Obstacle, r.Refused()); u != nil {
			outcome.NotReached = u.What
			outcome.Remedy = u.Remedy
		} else {
			outcome.Answer = r.answer
			outcome.Patches = r.problems
		}
		outcomes = append(outcomes, outcome)
	}
	for _, b := range j.bundles {
		for _, set := range b.Templated {
			outcomes = append(outcomes, diagnose.ReleaseOutcome{File: set.File, Line: set.Line, NotReached: set.What, Remedy: set.Remedy})
		}
	}
	return outcomes
}

// finalOf returns what the comments in a release's files list as final.
func finalOf(release *build.Release, files map[string]*repository.File) []string {
	var final []string
	for _, path := range release.Files() {
		if f := files[path]; f != nil {
			final = append(final, valuesFile{File: f}.final()...)
		}
	}
	return final
}

// withFinals gives each edited file the comment for the releases that are built from it. A release that was not placed
// keeps what the comment had. JSON has no comments.
func withFinals(edits []repository.Edit, placed []*placedRelease, files map[string]*repository.File) []repository.Edit {
	for i, edit := range edits {
		var final []string
		for _, r := range placed {
			switch {
			case !slices.ContainsFunc(r.Files(), func(path string) bool { return files[path] == edit.File }):
			case r.answer == nil || r.Refused() != nil:
				final = append(final, valuesFile{File: edit.File}.final()...)
			default:
				final = append(final, r.answer.Final...)
			}
		}
		if !json.Valid(edit.Edited) {
			edits[i].Edited = withFinal(edit.Edited, slices.Compact(slices.Sorted(slices.Values(final))))
		}
	}
	return edits
}
