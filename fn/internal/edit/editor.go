// Package edit turns wanted releases and patches into edits of files. It expands the repository again with the edits, and returns
// only edits that build what was wanted.
package edit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/bundle"
)

// An Editor changes the releases of a repository. It always starts from the values that their authors wrote, and returns
// no edit before it has built again all that uses the file.
type Editor struct {
	// Destinations are as they would be built if set-placement had never edited a file. Their charts are not rendered.
	Destinations []*gitops.Destination

	given   map[string]*tree.File // the files that may be edited, by real path
	ofRun   *variants             // of the files that the run was given
	ofAll   *variants             // of the whole repository; nil until there is something to edit. It may be ofRun
	now     *variant              // the run's files as they are
	authors *variant              // the run's files without what set-placement wrote

	originals map[string]mark.Original // of the files that have a mark
	stays     map[string]refusal       // why a marked file stays as it is. Any other is edited from its original
	locked    map[string]refusal       // why a file is not edited at all
	damaged   map[*gitops.Release]bool // a file of the release has a mark that cannot be undone
}

// NewEditor builds a repository. It leaves the charts unread.
func NewEditor(repository *tree.Repository, options gitops.Options) (*Editor, error) {
	e := &Editor{
		given: map[string]*tree.File{}, ofRun: newVariants(repository, options), originals: map[string]mark.Original{},
		stays: map[string]refusal{}, locked: map[string]refusal{}, damaged: map[*gitops.Release]bool{},
	}
	var errs []error
	for _, f := range repository.Files {
		if f.Kind == "" || f.Kind == bundle.Patches || f.Kind == bundle.Foreign && f.Root == "" {
			e.given[tree.RealPath(f.Path)] = f
		}
		errs = append(errs, checkMayHoldRelease(f))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	e.now = e.ofRun.with(nil)
	if err := e.now.Err(); err != nil {
		return nil, err
	}
	e.readMarks()
	e.authors = e.ofRun.with(e.restoredTexts())
	e.Destinations = e.authors.Destinations()
	for _, release := range e.authors.Releases() {
		for _, path := range release.Files() {
			if why, isDamaged := e.locked[path]; isDamaged {
				release.Obstacle = new(why.of(release.Origin, release.String()))
				e.damaged[release] = true
			}
		}
	}
	return e, e.authors.Err()
}

// Updates returns an update for each release, which wants its author's values. A release with a damaged mark wants to stay.
func (e *Editor) Updates() []*Update {
	var updates []*Update
	for _, release := range e.authors.Releases() {
		u := &Update{Release: release}
		if !e.damaged[release] {
			u.Wanted = release.Node
		}
		updates = append(updates, u)
	}
	return updates
}

// OpenCharts finds and reads the chart of each release.
func (e *Editor) OpenCharts() error {
	return cmp.Or(parallel.Map(e.authors.Releases(), e.authors.OpenChart)...)
}

var mentionsRelease = regexp.MustCompile(`(?i)helm|chart|application|kustomization`)

// checkMayHoldRelease fails for a file that does not parse, unless nothing in it speaks of a release or of what deploys a release.
func checkMayHoldRelease(f *tree.File) error {
	if f.Stream == nil || f.Kind == bundle.Templates || !mentionsRelease.Match(f.Text()) {
		return nil
	}
	if err := f.Validate(); err != nil {
		return fmt.Errorf("%s: %w. It may hold a release; if it does not, --exclude it", f.Path, err)
	}
	return nil
}

// readMarks finds the original of each file that was given, or that a release is built from.
func (e *Editor) readMarks() {
	isInUse := map[string]bool{}
	for _, release := range e.now.releases {
		for _, path := range release.Files() {
			isInUse[path] = true
		}
	}
	for _, path := range slices.Concat(slices.Collect(maps.Keys(e.given)), slices.Collect(maps.Keys(isInUse))) {
		text := e.textNow(path)
		if _, isRead := e.originals[path]; isRead || !mark.IsIn(text) {
			continue
		}
		if original, err := mark.Undo(text); err != nil {
			e.locked[path] = notEditable(e.display(path), err)
		} else {
			e.originals[path] = original
		}
	}
}

func (e *Editor) textNow(real string) []byte {
	if f := e.given[real]; f != nil {
		return f.Text()
	}
	return []byte(e.now.Builder.TextOf(real))
}

func (e *Editor) display(real string) string {
	return e.now.Builder.Display(real)
}

// Place returns the edits for the updates that it does not refuse. It needs all the Updates.
func (e *Editor) Place(updates []*Update) ([]mark.Edit, error) {
	hasPending := map[string]bool{} // by the file of a manifest
	for _, u := range updates {
		u.IsPending = !u.isKept() && !u.isMetBy(e.now.releases[u.Key()])
		hasPending[u.Files()[0]] = hasPending[u.Files()[0]] || u.IsPending
	}
	// The releases of one manifest choose their layers together. All other files stay as the user has arranged them.
	isConcerned := map[string]bool{}
	for _, u := range updates {
		if hasPending[u.Files()[0]] {
			for _, path := range u.Files() {
				isConcerned[path] = true
			}
		} else if !u.isKept() {
			u.Wanted = e.now.releases[u.Key()].Node
		}
	}
	if len(isConcerned) == 0 {
		return nil, nil
	}
	for path := range e.originals {
		if !isConcerned[path] {
			e.stays[path] = shared
		}
	}
	return e.edit(updates, (*assigner).assign)
}

// Restore returns the edits that give each marked file its original back. It refuses the updates of the releases that would
// still not be as their authors wrote them.
func (e *Editor) Restore(updates []*Update) ([]mark.Edit, error) {
	if len(e.originals) == 0 {
		return nil, nil
	}
	for _, u := range updates {
		u.IsPending = !u.isKept() && len(changesTo(u.Release, u.Wanted, e.now.releases[u.Key()].Node)) > 0
	}
	return e.edit(updates, func(a *assigner) ([]*editedLayer, bool) {
		isComplete := true
		for _, r := range a.requests {
			if len(r.changes) == 0 {
				continue
			}
			for _, path := range r.Files() {
				r.update.refusal = cmp.Or(r.update.refusal, e.stays[path])
			}
			r.update.refusal = cmp.Or(r.update.refusal, overridden)
			isComplete = false
		}
		return nil, isComplete
	})
}
