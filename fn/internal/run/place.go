package run

import (
	"cmp"
	"errors"
	"slices"

	"placement.fn/set-placement/fn/internal/edit"
	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/editreport"
	"placement.fn/set-placement/transformers/plan"
)

// A PlaceRequest asks for the edits with which each destination of a repository deploys its rewrite.
type PlaceRequest struct {
	Manifests
	Delivery
}

// Place edits the releases and the manifests of a repository.
func Place(env Env, r PlaceRequest) (Result, error) {
	return r.edit(env, edit.Everything)
}

func (r PlaceRequest) validate() error {
	if r.prints() || slices.Contains(r.Paths, tree.Stdin) {
		return errors.New("a repository needs --in-place or --diff, and files or directories")
	}
	return cmp.Or(lists.Map(r.Paths, tree.CanReplace)...)
}

// A repositoryEdit is one run of place, or of values on a repository.
type repositoryEdit struct {
	editor    *edit.Editor
	scope     edit.Scope
	all       assignments
	updates   []*edit.Update // all the editor's
	sources   []*source      // the updates that the run is for
	isWritten bool
}

func (r PlaceRequest) edit(env Env, scope edit.Scope) (Result, error) {
	if err := r.validate(); err != nil {
		return Result{}, err
	}
	in, err := readRepository(env, r.Manifests)
	if err != nil {
		return Result{}, err
	}
	in.fleet.restoreTheRest(loadFleet(env, in.Sources, in.settings, configFile{}).members[0])
	err = in.fleet.validate()
	options, optionsErr := in.buildOptions(env)
	if err := cmp.Or(err, optionsErr); err != nil {
		return Result{}, err
	}
	e := &repositoryEdit{scope: scope, isWritten: r.Write}
	if e.editor, err = edit.NewEditor(tree.RepositoryOf(in.files), options, scope); err != nil {
		return Result{}, err
	}
	if e.all, err = in.fleet.assign(e.editor.Destinations); err != nil {
		return Result{}, err
	}
	matched := e.all.matched()
	restoring := lists.Count(matched, func(a assignment) bool { return a.settings.Plan.Mode == plan.Restore })
	work := e.place
	switch {
	case len(matched) == 0:
		return Result{}, in.fleet.errNoneMatched()
	case restoring == len(matched):
		work = e.restore
	case restoring > 0:
		return Result{}, errors.New("the profile original is for all the destinations of a run; give the folders of those that are to be restored")
	}
	if err := cmp.Or(lists.Map(matched, func(a assignment) error { return checkForValues(a.settings.Plan) })...); err != nil {
		return Result{}, err
	}
	e.chooseSources()
	if restoring == 0 && !in.fleet.isUniform() {
		e.editor.SpareClustersOutOfReach(e.updates, in.fleet)
	}
	edits, report, err := work(env)
	result := valuesResult(in, report, edits)
	result.Gate = e.all.gate()
	return result, err
}

func (e *repositoryEdit) restore(Env) ([]mark.Edit, editreport.ValuesReport, error) {
	p := e.all.matched()[0].settings.Plan
	edits, err := e.editor.Restore(e.updates)
	outcomes := lists.Map(e.sources, func(s *source) editreport.SourceOutcome {
		outcome := s.outcome()
		outcome.KeepsMark = s.settings.Skip && e.editor.HasMark(s.Update)
		return outcome
	})
	restored := editreport.RestoredOutcome{
		Sources: append(outcomes, notReached(p, e.editor.Unrestored())...), HandEdits: handEdits(edits),
		Files: len(edits), OnlyReleases: e.scope == edit.Releases, IsWritten: e.isWritten,
	}
	return edits, editreport.ReviewRestored(p, restored), err
}

func (e *repositoryEdit) place(env Env) (edits []mark.Edit, report editreport.ValuesReport, err error) {
	manifests, err := e.rewriteManifests()
	if err != nil {
		return nil, report, err
	}
	if edits, err = e.editor.Place(e.updates, func(open []*edit.Update) error { return e.findValues(env, open) }); err != nil {
		return nil, report, err
	}
	outcome, destinations := e.outcome(manifests)
	outcome.HandEdits = handEdits(edits)
	review := editreport.ReviewPlaced
	if e.scope == edit.Releases {
		review = editreport.ReviewReleases
	}
	return edits, review(e.all.matched()[0].settings.Plan, check.Run(destinations...), outcome), nil
}

// findValues gives the releases among some updates the values that they are to have. A release that cannot be rendered stays as it is.
func (e *repositoryEdit) findValues(env Env, updates []*edit.Update) error {
	isOpen := map[*edit.Update]bool{}
	for _, u := range updates {
		isOpen[u] = true
	}
	releases := lists.Keep(e.sources, func(s *source) bool { return isOpen[s.Update] && s.Release != nil })
	progress := env.progress()
	defer progress.erase()
	count := parallel.Counter(len(releases), progress.counting("Placing releases"))
	_, err := parallel.Try(releases, func(s *source) (struct{}, error) {
		defer count()
		err := e.editor.OpenChart(s.Update)
		if err == nil && s.Release.Obstacle == nil {
			err = s.Release.Explain(e.editor.FindValues(s.Update, stageForValues(s.target), s.target.Clusters))
		}
		if s.Release.Obstacle != nil {
			s.Wanted = nil
		}
		return struct{}{}, err
	})
	return err
}
