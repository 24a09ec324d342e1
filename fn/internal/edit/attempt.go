package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/fn/internal/tree"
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
	e.lockFilesOfOthers()
	edited, err := e.attempt(updates, assign)
	for errors.Is(err, errTryAgain) {
		edited, err = e.attempt(updates, assign)
	}
	return e.editsFor(edited), err
}

// attempt starts from the authors' texts, chooses a layer for each change, writes the changes, and builds everything again.
func (e *Editor) attempt(updates []*Update, assign assignFunc) (tree.Texts, error) {
	start := e.restoredTexts()
	staying := len(e.stays)
	requests := slices.Concat(e.requestsOfRun(start, updates), e.requestsOfOthers(start))
	if len(e.stays) > staying {
		return nil, errTryAgain
	}

	a := newAssigner(requests, e.locked, e.display)
	layers, isComplete := assign(a)
	if !isComplete {
		return nil, errTryAgain
	}

	edited, failure := e.markedTexts(start, layers)
	if failure != nil {
		e.lock(failure.path, notEditable(e.display(failure.path), failure.err))
		return nil, errTryAgain
	}

	if e.lockFilesThatChangeOtherObjects(edited) {
		return nil, errTryAgain
	}
	unmet := e.unmetRequests(requests, edited)
	switch {
	case len(unmet) == 0:
		return edited, nil
	case a.refuseFor(unmet):
		return nil, errTryAgain
	}
	return nil, fmt.Errorf("%s: line %d: without the values that set-placement wrote, %s is not built any more", unmet[0].File, unmet[0].Line, unmet[0])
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

// requestsOfRun returns a request for each update, from the release as the start texts build it.
func (e *Editor) requestsOfRun(start tree.Texts, updates []*Update) []*request {
	built := e.ofRun.with(start)
	var requests []*request
	for _, u := range updates {
		release := cmp.Or(built.releases[u.Key()], u.Release)
		wanted := u.Wanted
		if u.isKept() {
			wanted = release.Node
			for _, path := range restoredFilesThatChange(e.now.releases[u.Key()], release, start) {
				e.stays[path] = shared
			}
		}
		requests = append(requests, newRequest(release, wanted, u))
	}
	return requests
}

// requestsOfOthers returns a request not to change for each release that the run was not given.
func (e *Editor) requestsOfOthers(start tree.Texts) []*request {
	var requests []*request
	for _, release := range e.releasesOfOthers(start) {
		for _, path := range restoredFilesThatChange(e.ofAll.with(nil).releases[release.Key()], release, start) {
			e.stays[path] = usedByOthers(e.display(path), []string{deployedBy(release, e.display)})
		}
		requests = append(requests, newRequest(release, release.Node, nil))
	}
	return requests
}

// restoredFilesThatChange returns the files of a release that have their originals among the start texts, if those texts build
// the release otherwise than it is built now. now may be nil.
func restoredFilesThatChange(now, restored *gitops.Release, start tree.Texts) []string {
	if now == nil || len(changesTo(now, now.Node, restored.Node)) == 0 {
		return nil
	}
	return slices.DeleteFunc(now.Files(), func(path string) bool {
		_, isRestored := start[path]
		return !isRestored
	})
}

// markedTexts returns the texts with the layers edited, and with their marks.
func (e *Editor) markedTexts(start tree.Texts, layers []*editedLayer) (tree.Texts, *fileError) {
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

// unmetRequests builds the repository with some texts, and returns the requests that they do not meet.
func (e *Editor) unmetRequests(requests []*request, edited tree.Texts) []*request {
	ofRun, ofAll := e.ofRun.with(edited), e.ofAll.with(edited)
	return slices.DeleteFunc(slices.Clone(requests), func(r *request) bool {
		if r.update == nil {
			return r.isBuiltAs(ofAll.releases[r.Key()])
		}
		return r.isBuiltAs(ofRun.releases[r.Key()])
	})
}

func (e *Editor) editsFor(edited tree.Texts) []mark.Edit {
	var edits []mark.Edit
	for _, path := range slices.Sorted(maps.Keys(edited)) {
		edits = append(edits, mark.Edit{Edit: tree.Edit{File: e.given[path], Edited: edited[path]}, Original: e.originals[path]})
	}
	return edits
}
