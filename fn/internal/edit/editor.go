// Package edit turns wanted manifests, releases and patches into edits of files. It expands the repository again with the edits,
// and returns only edits that build what was wanted.
package edit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/transformers/bundle"
)

// A Scope is what an Editor is for.
type Scope int

// The scopes.
const (
	Releases   Scope = iota // in the files that the run was given
	Everything              // that the run's destinations deploy, in any file of the repository
)

// An Editor changes the sources of a repository. It always starts from what their authors wrote, and returns
// no edit before it has built again all that uses the file.
type Editor struct {
	// Destinations are as they would be built if set-placement had never edited a file.
	Destinations []*gitops.Destination

	scope    Scope
	given    map[string]*tree.File // the run's files, by real path
	editable map[string]*tree.File // likewise, the files that may be edited
	ofRun    *variants             // of the files that the run was given
	ofAll    *variants             // of the whole repository; nil until it is needed. It may be ofRun
	now      *variant              // the run's files as they are
	authors  *variant              // the run's files without what set-placement wrote

	originals map[string]mark.Original // of the files that have a mark
	damaged   map[string]refusal       // the files whose mark cannot be undone
	stays     map[string]refusal       // why a marked file stays as it is. Any other is edited from its original
	locked    map[string]refusal       // why a file is not edited at all
	ignored   map[string]bool          // the files of deployed sources that git ignores

	fleet Fleet // nil if the run has the same settings for every cluster

	dependencies map[string]bool // the folders of the charts that other charts name; nil until it is needed
}

// NewEditor builds a repository.
func NewEditor(repository *tree.Repository, options gitops.Options, scope Scope) (*Editor, error) {
	e := &Editor{
		scope: scope, given: editableAmong(repository.Files), ofRun: newVariants(repository, options, newChartSurvey()),
		originals: map[string]mark.Original{}, damaged: map[string]refusal{},
	}
	e.editable = e.given
	if err := errors.Join(lists.Map(repository.Files, checkMayHoldRelease)...); err != nil {
		return nil, err
	}
	if scope == Everything {
		if err := e.readWholeRepository(); err != nil {
			return nil, err
		}
		e.editable = editableAmong(slices.Concat(e.ofAll.repository.Files, repository.Files))
		maps.DeleteFunc(e.editable, func(path string, _ *tree.File) bool { return isExcluded(repository, path) })
	}
	e.now = e.ofRun.with(nil)
	if scope == Everything {
		e.allowNewFiles()
	}
	e.readMarks()
	e.authors = e.ofRun.with(e.restoredTexts())
	e.Destinations = e.authors.destinations
	e.ignored = e.ignoredFiles()
	if scope == Everything {
		for _, d := range e.Destinations {
			d.Unreached = append(d.Unreached, e.uninstalledUmbrellas(d)...)
		}
	}
	return e, e.authors.err // an old patch of ours may fail on a new base, and is then replaced
}

func editableAmong(files []*tree.File) map[string]*tree.File {
	editable := map[string]*tree.File{}
	for _, f := range files {
		if f.Stream != nil && (f.Kind == "" || f.Kind == bundle.Patches || f.Kind == bundle.Foreign) {
			editable[tree.RealPath(f.Path)] = f
		}
	}
	return editable
}

// isExcluded reports whether the run passes over a file, or over a folder above it.
func isExcluded(repository *tree.Repository, real string) bool {
	for path := real; path != filepath.Dir(path); path = filepath.Dir(path) {
		if repository.ExcludesFile(path) {
			return true
		}
	}
	return false
}

// Updates returns an update for each release and manifest, which wants what its author wrote.
func (e *Editor) Updates() []*Update {
	var updates []*Update
	bySource := map[*Source]*Update{}
	for _, s := range e.authors.sources {
		if s.valuesFile.Path != "" {
			continue
		}
		u := &Update{Source: s, Wanted: s.node, main: s, Entry: bySource[s.inflatedBy]}
		if s.Release != nil {
			u.alternatives = e.placesForValues(s)
			u.takeNextPlace()
		}
		for _, path := range u.files() {
			u.firmRefusal = cmp.Or(u.firmRefusal, e.damaged[path])
		}
		bySource[s] = u
		updates = append(updates, u)
	}
	return updates
}

var mentionsRelease = pattern.Lazy(`(?i)helm|chart|application|kustomization`)

// checkMayHoldRelease fails for a file that does not parse, unless nothing in it speaks of a release or of what deploys a release.
func checkMayHoldRelease(f *tree.File) error {
	if f.Stream == nil || f.Kind == bundle.Templates || !mentionsRelease().Match(f.Text()) {
		return nil
	}
	if err := f.Validate(); err != nil {
		return fmt.Errorf("%s: %w. It may hold a release; if it does not, --exclude it", f.Path, err)
	}
	return nil
}

// readMarks finds the original of each file that a build uses, and of each other file that was given. But the values
// of some other chart count only if their file was named.
func (e *Editor) readMarks() {
	paths := slices.Collect(maps.Keys(e.now.rootsOf))
	for path, f := range e.given {
		if f.Kind != bundle.Foreign || f.Root == "" {
			paths = append(paths, path)
		}
	}
	for _, root := range e.now.Roots {
		if root.Err != nil {
			paths = slices.AppendSeq(paths, maps.Keys(root.Used))
		}
	}
	for _, path := range lists.Unique(paths) {
		text := e.textNow(path)
		if !mark.IsIn(text) {
			continue
		}
		if original, err := mark.Undo(text); err != nil {
			e.damaged[path] = notEditable(e.display(path), err)
		} else {
			e.originals[path] = original
		}
	}
}

func (e *Editor) textNow(real string) []byte {
	if f := e.editable[real]; f != nil {
		return f.Text()
	}
	return []byte(e.now.Builder.TextOf(real))
}

func (e *Editor) display(real string) string {
	return e.now.Builder.Display(real)
}

// Place returns the edits for the updates that it does not refuse. It needs all the Updates. find says what some of them want.
// It is called again for the releases whose values have to go into another file or field.
func (e *Editor) Place(updates []*Update, find func([]*Update) error) ([]mark.Edit, error) {
	for open := updates; ; {
		if err := find(lists.Keep(open, func(u *Update) bool { return u.Wanted != nil && u.firmRefusal == refusal{} })); err != nil {
			return nil, err
		}
		edits, err := e.placeAsWanted(updates)
		if err != nil {
			return nil, err
		}
		open = lists.Keep(updates, func(u *Update) bool {
			return u.refusal != refusal{} && u.firmRefusal == refusal{} && len(u.alternatives) > 0
		})
		for _, u := range open {
			u.takeNextPlace()
		}
		if len(open) == 0 && lists.Count(updates, (*Update).yieldToPatches) == 0 {
			return edits, nil
		}
	}
}

// startOver forgets what earlier attempts have ruled out.
func (e *Editor) startOver(updates []*Update) {
	e.stays = map[string]refusal{}
	e.locked = maps.Clone(e.damaged)
	for _, u := range updates {
		u.refusal = refusal{}
		if u.Wanted != nil {
			u.refusal = u.firmRefusal
		}
		u.needsOperations = false
	}
}

func (e *Editor) placeAsWanted(updates []*Update) ([]mark.Edit, error) {
	e.startOver(updates)
	hasPending := map[string]bool{} // by the file of a manifest
	for _, u := range updates {
		u.IsPending = !u.isKept() && !u.isMetIn(e.now)
		hasPending[u.manifestFile()] = hasPending[u.manifestFile()] || u.IsPending
	}
	// The sources of one manifest choose their layers together. All other files stay as the user has arranged them.
	isConcerned := map[string]bool{}
	for _, u := range updates {
		u.isSettled = !hasPending[u.manifestFile()]
		if !u.isSettled {
			for _, path := range u.files() {
				isConcerned[path] = true
			}
		}
	}
	for _, path := range e.filesWithStalePatches() {
		isConcerned[path] = true
	}
	if len(isConcerned) == 0 {
		return nil, e.now.err
	}
	for path := range e.originals {
		if !isConcerned[path] && e.now.err == nil {
			e.stays[path] = shared
		}
	}
	return e.edit(updates, (*assigner).assign)
}

// Restore returns the edits that give each marked file its original back. It refuses the updates of the sources that would
// still not be as their authors wrote them.
func (e *Editor) Restore(updates []*Update) ([]mark.Edit, error) {
	e.startOver(updates)
	if len(e.originals) == 0 {
		return nil, nil
	}
	for _, u := range updates {
		u.IsPending = !u.isKept() && slices.ContainsFunc(u.main.withValuesFiles(), e.isEdited)
	}
	return e.edit(updates, func(a *assigner) ([]*editedLayer, bool) {
		isComplete := true
		for _, r := range a.requests {
			if len(r.changes) == 0 {
				continue
			}
			for _, path := range r.files() {
				r.update.refusal = cmp.Or(r.update.refusal, e.stays[path])
			}
			r.update.refusal = cmp.Or(r.update.refusal, overridden)
			isComplete = false
		}
		return nil, isComplete
	})
}

// isEdited reports whether one of the authors' sources is built otherwise now.
func (e *Editor) isEdited(s *Source) bool {
	now := e.now.byKey[s.key]
	return now == nil || len(s.changesTo(s.node, now.node)) > 0
}
