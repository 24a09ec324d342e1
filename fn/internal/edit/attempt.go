package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
)

// This file looks for edits with which the whole repository is built as wanted.

// An assignFunc chooses the layers to edit. If it refuses an update instead, it is not complete.
type assignFunc func(*assigner) (layers []*editedLayer, isComplete bool)

// errTryAgain ends an attempt that has ruled something out: it has refused an update, locked a file, or made a marked file
// stay as it is. There are only so many updates and files, so the attempts end.
var errTryAgain = errors.New("the edits must be chosen again")

// edit makes attempts until an attempt has nothing to rule out.
func (e *Editor) edit(updates []*Update, assign assignFunc) ([]mark.Edit, error) {
	if err := e.readWholeRepository(); err != nil {
		return nil, err
	}
	e.lockFiles()
	edited, err := e.attempt(updates, assign)
	for errors.Is(err, errTryAgain) {
		edited, err = e.attempt(updates, assign)
	}
	return e.editsFor(edited), err
}

// attempt starts from the authors' texts, chooses a layer for each change, writes the changes, and builds everything again.
func (e *Editor) attempt(updates []*Update, assign assignFunc) (tree.Texts, error) {
	texts := e.restoredTexts()
	if e.keepMarksOfUnchanged(texts, updates) {
		return nil, errTryAgain
	}
	var (
		requests []*request
		written  []string
	)
	for _, isInStep := range stepsFor(updates) {
		step := e.requestsFor(texts, updates, isInStep)
		layers, isComplete := assign(newAssigner(step, e.locked, e.display))
		if !isComplete {
			return nil, errTryAgain
		}
		edited, failure := editedTexts(layers, func(path string) []byte { return e.textAmong(texts, path) })
		if failure != nil {
			return nil, e.lockFor(failure)
		}
		maps.Copy(texts, edited)
		written = slices.AppendSeq(written, maps.Keys(edited))
		requests = append(requests, step...)
	}
	if failure := e.markFiles(texts, written); failure != nil {
		return nil, e.lockFor(failure)
	}
	maps.DeleteFunc(texts, func(path string, text []byte) bool { return bytes.Equal(text, e.textNow(path)) })
	if e.lockNewFilesThatDeployMore(texts) || e.lockFilesThatChangeOtherObjects(texts, updates) {
		return nil, errTryAgain
	}
	unmet := e.unmetRequests(requests, texts)
	switch {
	case len(unmet) == 0:
		return texts, e.ofRun.with(texts).err
	case e.refuseFor(unmet, requests):
		return nil, errTryAgain
	}
	return nil, fmt.Errorf("%s: line %d: without what set-placement wrote, %s is not built any more", unmet[0].File, unmet[0].Line, unmet[0])
}

// stepsFor returns the sources to edit in each step. What helmCharts render needs patches only where their new values do not reach.
func stepsFor(updates []*Update) []func(*Source) bool {
	if !slices.ContainsFunc(updates, (*Update).IsInflated) {
		return []func(*Source) bool{func(*Source) bool { return true }}
	}
	return []func(*Source) bool{
		func(s *Source) bool { return s.Release != nil },
		func(s *Source) bool { return s.Release == nil },
	}
}

func (e *Editor) textAmong(texts tree.Texts, real string) []byte {
	if text, isThere := texts[real]; isThere {
		return text
	}
	return e.textNow(real)
}

func (e *Editor) lockFor(failure *fileError) error {
	e.lock(failure.path, notEditable(e.display(failure.path), failure.err))
	return errTryAgain
}

// restoredTexts returns the originals of the marked files that need not stay.
func (e *Editor) restoredTexts() tree.Texts {
	restored := tree.Texts{}
	for path, original := range e.originals {
		if _, stays := e.stays[path]; !stays {
			restored[path] = original.Text
		}
	}
	return restored
}

// keepMarksOfUnchanged has each marked file stay whose original would change a source that is to stay, or that the run was not
// given. It reports whether it has found such a file.
func (e *Editor) keepMarksOfUnchanged(restored tree.Texts, updates []*Update) bool {
	if len(restored) == 0 {
		return false
	}
	staying := len(e.stays)
	keep := func(now, built *Source, why func(path string) refusal) {
		if now == nil || built == nil || len(now.changesTo(now.node, built.node)) == 0 {
			return
		}
		for _, path := range now.files() {
			if _, isRestored := restored[path]; isRestored {
				e.stays[path] = why(path)
			}
		}
	}
	built := e.ofRun.with(restored)
	for _, u := range lists.Keep(updates, (*Update).isKept) {
		for _, s := range u.main.withValuesFiles() {
			keep(e.now.byKey[s.key], built.byKey[s.key], func(path string) refusal { return e.whyItStays(u, path) })
		}
	}
	now := e.ofAll.with(nil)
	for _, s := range e.sourcesOfOthers(restored) {
		keep(now.byKey[s.key], s, func(path string) refusal { return usedByOthers(e.display(path), []string{deployedBy(s, e.display)}) })
	}
	return len(e.stays) > staying
}

func (e *Editor) whyItStays(kept *Update, path string) refusal {
	if e.scope == Releases && kept.Release == nil {
		return refusal{"since " + e.display(path) + " also places " + kept.String(), "Use `set-placement place`."}
	}
	return shared
}

// requestsFor returns a request for some sources, as some texts build them: what the updates want, and that the rest does not change.
func (e *Editor) requestsFor(texts tree.Texts, updates []*Update, isWanted func(*Source) bool) []*request {
	variant := e.ofRun.with(texts)
	var requests []*request
	for _, u := range updates {
		for _, s := range lists.Keep(u.main.withValuesFiles(), isWanted) {
			built := cmp.Or(variant.byKey[s.key], s)
			wanted := u.wantedOf(s)
			switch {
			case u.isKept():
				wanted = built.node
			case u.isSettled:
				if now := e.now.byKey[s.key].node; u.Entry != nil || len(s.changesTo(wanted, now)) > 0 { // else keep the order of the keys, which a build sorts
					wanted = now
				}
			case u.Entry != nil:
				wanted = u.inflatedAsWanted(built.node)
			}
			requests = append(requests, newRequest(built, wanted, u))
		}
	}
	for _, s := range lists.Keep(e.sourcesOfOthers(texts), isWanted) {
		requests = append(requests, newRequest(s, s.node, nil))
	}
	return requests
}

// markFiles gives some of the texts their marks.
func (e *Editor) markFiles(texts tree.Texts, paths []string) *fileError {
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		original, err := mark.OriginalOf(e.editable[path])
		if err == nil {
			texts[path], err = mark.Write(path, original, texts[path])
		}
		if err != nil {
			return &fileError{path, err}
		}
	}
	return nil
}

// unmetRequests builds the repository with some texts, and returns the requests that they do not meet.
func (e *Editor) unmetRequests(requests []*request, edited tree.Texts) []*request {
	ofRun, ofAll := e.ofRun.with(edited), e.ofAll.with(edited)
	return slices.DeleteFunc(slices.Clone(requests), func(r *request) bool {
		if r.update == nil {
			return r.isBuiltAs(ofAll.byKey[r.key])
		}
		return r.isBuiltAs(ofRun.byKey[r.key])
	})
}

func (e *Editor) editsFor(edited tree.Texts) []mark.Edit {
	var edits []mark.Edit
	for _, path := range slices.Sorted(maps.Keys(edited)) {
		edits = append(edits, mark.Edit{Edit: tree.Edit{File: e.editable[path], Edited: edited[path]}, Original: e.originals[path]})
	}
	return edits
}
