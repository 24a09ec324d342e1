package build

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/bundle"
)

// An Editor changes the releases of a repository. It always starts from the values that their authors wrote, and returns
// no edit before it has built again all that uses the file.
type Editor struct {
	// Bundles are as they would be built if set-placement had never edited a file.
	Bundles []*Bundle

	given     map[string]*repository.File // the files that may be edited, by real path
	ofRun     *variants
	ofAll     *variants // of the whole repository; nil until it is needed, and if the run has all its files
	now       *variant
	authors   *variant
	originals map[string]mark.Original // of the files that have a mark
	// A marked file is edited from its original, unless it has a reason to stay as it is.
	stays  map[string]refusal
	locked map[string]refusal // why a file is not edited at all
}

// NewEditor builds some files. It leaves the charts unread.
func NewEditor(files []*repository.File, options Options) (*Editor, error) {
	e := &Editor{
		given: map[string]*repository.File{}, ofRun: newVariants(files, options),
		originals: map[string]mark.Original{}, stays: map[string]refusal{}, locked: map[string]refusal{},
	}
	var errs []error
	for _, f := range files {
		if f.Kind == "" || f.Kind == bundle.Patches || f.Kind == bundle.Foreign && f.Root == "" {
			e.given[repository.RealPath(f.Path)] = f
		}
		errs = append(errs, checkMayHoldRelease(f))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	e.now = e.ofRun.with(nil)
	if err := errorOf(e.now.bundles); err != nil {
		return nil, err
	}
	e.readMarks()
	all := texts{}
	for path, original := range e.originals {
		all[path] = original.Text
	}
	e.authors = e.ofRun.with(all)
	e.Bundles = e.authors.bundles
	for _, release := range ReleasesOf(e.Bundles) {
		for _, path := range release.Files() {
			if why, isDamaged := e.locked[path]; isDamaged {
				release.Obstacle = &Unreached{release.Origin, release.String() + ", " + why.why, why.remedy}
				release.HasDamagedMark = true
			}
		}
	}
	return e, errorOf(e.Bundles)
}

var mentionsRelease = regexp.MustCompile(`(?i)helm|chart|application|kustomization`)

// checkMayHoldRelease fails for a file that does not parse, unless nothing in it speaks of a release or of what deploys one.
func checkMayHoldRelease(f *repository.File) error {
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

// OpenCharts finds and reads the chart of each release.
func (e *Editor) OpenCharts() error {
	return cmp.Or(parallel.Map(ReleasesOf(e.Bundles), e.authors.repo.open)...)
}

// TextsOf returns the texts, as they are now, of the files that a release is built from.
func (e *Editor) TextsOf(release *Release) [][]byte {
	var all [][]byte
	for _, path := range slices.Compact(release.Files()) {
		all = append(all, e.textNow(path))
	}
	return all
}

func (e *Editor) textNow(real string) []byte {
	if f := e.given[real]; f != nil {
		return f.Text()
	}
	return []byte(e.now.repo.textOf(real))
}

func (e *Editor) display(real string) string {
	return e.now.repo.display(real)
}

func (e *Editor) lock(real string, why refusal) {
	e.locked[real] = cmp.Or(e.locked[real], why)
	if _, isMarked := e.originals[real]; isMarked {
		e.stays[real] = why
	}
}

// lockFilesOfOthers locks each file that the run was not given, or that a bundle uses which cannot be built.
func (e *Editor) lockFilesOfOthers() {
	paths := slices.Collect(maps.Keys(e.originals))
	for _, release := range e.now.releases {
		paths = append(paths, release.Files()...)
	}
	all := cmp.Or(e.ofAll, e.ofRun).with(nil)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if e.given[path] == nil {
			e.lock(path, notGiven(e.display(path)))
		} else if users := all.unbuiltUsersOf(path); len(users) > 0 {
			e.lock(path, usedByUnbuilt(e.display(path), users))
		}
	}
}

// lockFilesThatChangeOtherObjects locks the edited files of each bundle in which more than releases would be built
// otherwise, as through `replacements`. It reports whether there were any.
func (e *Editor) lockFilesThatChangeOtherObjects(edited texts) (hasLocked bool) {
	all := cmp.Or(e.ofAll, e.ofRun)
	after := map[string]*Bundle{}
	for _, b := range all.with(edited).bundles {
		after[b.Name] = b
	}
	for _, b := range all.with(nil).bundles {
		paths := slices.DeleteFunc(slices.Collect(maps.Keys(edited)), func(path string) bool { return !b.used[path] })
		if len(paths) == 0 || after[b.Name] == nil || after[b.Name].err != nil {
			continue
		}
		if changed := firstChangedObject(b, after[b.Name]); changed != "" {
			for _, path := range paths {
				e.lock(path, changesObject(e.display(path), changed, b.Name))
			}
			hasLocked = true
		}
	}
	return hasLocked
}

// Place returns the edits for the updates that it does not refuse. It needs an update for each release of the Bundles.
func (e *Editor) Place(updates []*Update) ([]mark.Edit, error) {
	hasPending := map[string]bool{} // by the file of a manifest
	for _, u := range updates {
		u.IsPending = !u.isKept() && !u.isMetBy(e.now.releases[u.key()])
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
			u.Wanted = e.now.releases[u.key()].Node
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
		u.IsPending = !u.isKept() && len(u.changesTo(u.Wanted, e.now.releases[u.key()].Node)) > 0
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

// edit tries until all is built as wanted. Each try that fails refuses an update, locks a file or makes a file stay as it
// is, so the tries end.
func (e *Editor) edit(updates []*Update, assign func(*assigner) ([]*editedLayer, bool)) ([]mark.Edit, error) {
	all, err := e.now.repo.wholeRepository(e.ofRun.files)
	if err != nil {
		return nil, err
	}
	if all != nil {
		e.ofAll = newVariants(all, e.ofRun.options)
	}
	e.lockFilesOfOthers()
	for {
		start := e.restoredTexts()
		requests, isReady := e.requestsFrom(start, updates)
		if !isReady {
			continue
		}
		a := newAssigner(requests, e.locked, e.display)
		layers, isComplete := assign(a)
		if !isComplete {
			continue
		}
		edited, failure := e.markedTexts(start, layers)
		if failure != nil {
			e.lock(failure.path, notEditable(e.display(failure.path), failure.err))
			continue
		}
		if e.lockFilesThatChangeOtherObjects(edited) {
			continue
		}
		switch wrong := e.builtOtherwise(requests, edited); {
		case len(wrong) == 0:
			return e.editsFor(edited), nil
		case !a.refuseFor(wrong):
			return nil, fmt.Errorf("%s: line %d: without the values that set-placement wrote, %s is not built any more", wrong[0].File, wrong[0].Line, wrong[0])
		}
	}
}

// restoredTexts returns the originals of the marked files that need not stay.
func (e *Editor) restoredTexts() texts {
	restored := texts{}
	for path, original := range e.originals {
		if _, stays := e.stays[path]; !stays {
			restored[path] = original.Text
		}
	}
	return restored
}

// requestsFrom returns a request for each release of the repository, as some texts build it. A release that must not change
// may need a file to stay as it is: then there are no requests yet.
func (e *Editor) requestsFrom(start texts, updates []*Update) (requests []*request, isReady bool) {
	built, staying := e.ofRun.with(start), len(e.stays)
	keep := func(release, now *Release, u *Update, why func(file string) refusal) {
		requests = append(requests, newRequest(release, release.Node, u))
		if now == nil || len(now.changesTo(now.Node, release.Node)) == 0 {
			return
		}
		for _, path := range now.Files() {
			if _, isRestored := start[path]; isRestored {
				e.stays[path] = why(e.display(path))
			}
		}
	}
	for _, u := range updates {
		release := cmp.Or(built.releases[u.key()], u.Release)
		if u.isKept() {
			keep(release, e.now.releases[u.key()], u, func(string) refusal { return shared })
		} else {
			requests = append(requests, newRequest(release, u.Wanted, u))
		}
	}
	if e.ofAll != nil {
		for _, release := range e.notGivenAmong(e.ofAll.with(start), built) {
			why := func(file string) refusal { return usedByOthers(file, []string{release.deployedBy(e.display)}) }
			keep(release, e.ofAll.with(nil).releases[release.key()], nil, why)
		}
	}
	return requests, len(e.stays) == staying
}

// markedTexts returns the texts with the layers edited, and with their marks.
func (e *Editor) markedTexts(start texts, layers []*editedLayer) (texts, *fileError) {
	edited, failure := editedTexts(layers, func(path string) []byte {
		if text, isRestored := start[path]; isRestored {
			return text
		}
		return e.textNow(path)
	})
	if failure != nil {
		return nil, failure
	}
	all := maps.Clone(start)
	for _, path := range slices.Sorted(maps.Keys(edited)) {
		original, err := mark.OriginalOf(e.given[path])
		if err == nil {
			all[path], err = mark.Write(path, original, edited[path])
		}
		if err != nil {
			return nil, &fileError{path, err}
		}
	}
	maps.DeleteFunc(all, func(path string, text []byte) bool { return bytes.Equal(text, e.textNow(path)) })
	return all, nil
}

// builtOtherwise builds the repository with some texts, and returns the requests that they do not meet.
func (e *Editor) builtOtherwise(requests []*request, edited texts) []*request {
	ofRun, ofAll := e.ofRun.with(edited), cmp.Or(e.ofAll, e.ofRun).with(edited)
	return slices.DeleteFunc(slices.Clone(requests), func(r *request) bool {
		if r.update == nil {
			return r.isBuiltAs(ofAll.releases[r.key()])
		}
		return r.isBuiltAs(ofRun.releases[r.key()])
	})
}

func (e *Editor) editsFor(edited texts) []mark.Edit {
	var edits []mark.Edit
	for _, path := range slices.Sorted(maps.Keys(edited)) {
		edits = append(edits, mark.Edit{Edit: repository.Edit{File: e.given[path], Edited: edited[path]}, Original: e.originals[path]})
	}
	return edits
}

// Unrestored says why each marked file that was given, and that no release is built from, keeps its mark.
func (e *Editor) Unrestored() []UnreachedObject {
	var all []UnreachedObject
	for _, path := range slices.Sorted(maps.Keys(e.given)) {
		why := e.stays[path]
		if _, isRead := e.originals[path]; !isRead && mark.IsIn(e.textNow(path)) {
			why = e.locked[path]
		}
		isUsed := slices.ContainsFunc(ReleasesOf(e.now.bundles), func(r *Release) bool { return slices.Contains(r.Files(), path) })
		if why != (refusal{}) && !isUsed {
			name := e.given[path].Path
			all = append(all, UnreachedObject{Unreached{Origin{name, 1}, "the file " + name + ", " + why.why, why.remedy}, yamltree.Map()})
		}
	}
	return all
}

// HasMark reports whether a release is built from a file that has a mark.
func (e *Editor) HasMark(release *Release) bool {
	return slices.ContainsFunc(e.TextsOf(release), mark.IsIn)
}
