package build

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/yamltree"
)

// This file finds the edits to a repository's files with which its releases are built with other values.

// An Update is what a release's object is to be built as. Only its values and post-renderers may differ.
type Update struct {
	*Release
	Wanted *yaml.Node

	refusal refusal
	changes []change
}

// A refusal is why an update is not written, and the way out.
type refusal struct {
	why, remedy string
}

var (
	notGiven = refusal{
		"whose values are in a file that is not among those given, or that an overlay which is not among them uses too",
		"Give the directory that has all its files and their overlays, and exclude none of those.",
	}
	shared = refusal{
		"which shares a list or a patch with a release that needs other values",
		"Give its overlay a patch that sets that list, and run this again.",
	}
	appendedTo = refusal{
		"which needs other items in a list that a patch appends to",
		"Delete the operation that appends to its values or postRenderers, and run this again.",
	}
	overridden = refusal{
		"whose values the build sets in a way that no edit of a manifest or a patch changes",
		"Find its values with `set-placement values --chart`, and put them where they take effect.",
	}
	harmful = refusal{
		"since with the edits another release would be built otherwise",
		"Find its values with `set-placement values --chart`, and put them where only it takes them from.",
	}
)

// Refused says why Edit has not written the update, or returns nil.
func (u *Update) Refused() *Unreached {
	if u.refusal == (refusal{}) {
		return nil
	}
	name := u.String()
	if u.Bundle != "" {
		name += " in " + u.Bundle
	}
	return &Unreached{u.Origin, name + ", " + u.refusal.why, u.refusal.remedy}
}

// PostRenderers is where a HelmRelease has them.
var PostRenderers = yamltree.Path{}.Join("spec.postRenderers")

// An editor holds the updates of all the releases of a repository.
type editor struct {
	files   map[string]*repository.File // those that may be edited, by real path
	updates []*Update
	users   map[string][]*Update // by the id of a layer
}

// Edit returns the edits for those updates that it does not refuse. It needs one for each release that Repository has
// found in the files with the option TraceLayers, and builds them again to see that each is as wanted.
func Edit(files []*repository.File, options Options, updates []*Update) ([]repository.Edit, error) {
	e := newEditor(newRepo(files, options).withoutShared(files), updates)
	for {
		edited, isComplete := e.assign()
		if !isComplete {
			continue
		}
		edits, err := editsFor(edited, e.files)
		if err != nil || len(edits) == 0 {
			return nil, err
		}
		if !e.refuseUnlike(rebuild(files, options, edits)) {
			return edits, nil
		}
	}
}

func newEditor(editable map[string]*repository.File, updates []*Update) *editor {
	e := &editor{files: editable, updates: updates, users: map[string][]*Update{}}
	for _, u := range updates {
		for _, l := range u.layers {
			e.users[l.id()] = append(e.users[l.id()], u)
		}
		for _, c := range u.changesFrom(u.Node) {
			u.changes = append(u.changes, c.byItem(u.appendersTo(c))...)
		}
	}
	return e
}

func (u *Update) changesFrom(object *yaml.Node) []change {
	if u.ValuesAt == nil { // it is sealed
		return nil
	}
	changes := changesIn(object, u.Wanted, u.ValuesAt)
	for i := range changes {
		changes[i].isText = u.IsText
	}
	return append(changes, changesIn(object, u.Wanted, PostRenderers)...)
}

// appendersTo returns the operations that the last items of a change's list are from.
func (u *Update) appendersTo(c change) []*layer {
	return slices.DeleteFunc(slices.Clone(u.layers[u.lastToSet(c):]), func(l *layer) bool { return !l.appendsTo(c.path) })
}

func (u *Update) refuse(why refusal) {
	u.refusal = why
	u.Wanted = u.Node
	u.changes = nil
}

// assign gives each change to a layer. If it has to refuse an update, the others must be assigned again.
func (e *editor) assign() (edited []*editedLayer, isComplete bool) {
	byID := map[string]*editedLayer{}
	for _, u := range e.updates {
		for _, c := range u.changes {
			l, why := e.layerFor(u, c)
			if l == nil {
				u.refuse(why)
				return nil, false
			}
			if byID[l.id()] == nil {
				byID[l.id()] = &editedLayer{layer: l, hasNamesake: l.isNew() && e.hasNamesake(u)}
				edited = append(edited, byID[l.id()])
			}
			byID[l.id()].set(l.pathOf(c), u.valueFor(l, c))
		}
	}
	return edited, true
}

// hasNamesake reports whether a manifest in another namespace has the kind and name of a release's.
func (e *editor) hasNamesake(u *Update) bool {
	own := Object{Node: u.layers[0].node}
	return slices.ContainsFunc(e.updates, func(other *Update) bool {
		theirs := Object{Node: other.layers[0].node}
		return theirs.kind() == own.kind() && theirs.name() == own.name() && theirs.namespace() != own.namespace()
	})
}

// layerFor returns the weakest layer in which a change takes effect and suits all who use it. A new patch comes last.
func (e *editor) layerFor(u *Update, c change) (*layer, refusal) {
	if c.appended() == nil && len(u.appendersTo(c)) > 0 {
		return nil, appendedTo
	}
	candidates := u.layers[u.lastToSet(c):]
	why := notGiven
	for _, isNew := range []bool{false, true} {
		for _, l := range candidates {
			if l.isNew() != isNew || e.files[l.file] == nil || !l.canHold(c) {
				continue
			}
			if e.suitsAll(l, u, c) {
				return l, refusal{}
			}
			why = shared
		}
	}
	if candidates[0].file == "" {
		why = overridden
	}
	return nil, why
}

// lastToSet returns the index of the layer that decides what is at a change's path.
func (u *Update) lastToSet(c change) int {
	last := len(u.layers) - 1
	for !u.layers[last].sets(c) {
		last--
	}
	return last
}

// suitsAll reports whether each other release that is built from a layer needs the same edit, or overrides it.
func (e *editor) suitsAll(l *layer, u *Update, c change) bool {
	for _, other := range e.users[l.id()] {
		if other.Node == u.Node { // itself, or another source of its Application
			continue
		}
		if !l.sets(c) && other.layers[0].id() != u.layers[0].id() { // a patch for many releases gains no key
			return false
		}
		index := slices.IndexFunc(other.layers, func(theirs *layer) bool { return theirs.id() == l.id() })
		isOverridden := other.lastToSet(c) > index
		if !isOverridden && !e.needs(other, l, c.path, u.valueFor(l, c)) {
			return false
		}
	}
	return true
}

// needs reports whether a release, or another source of its Application, would write a value into a layer too.
func (e *editor) needs(u *Update, l *layer, path yamltree.Path, value *yaml.Node) bool {
	for _, source := range e.users[l.id()] {
		isSame := func(c change) bool {
			return slices.Equal(c.path, path) && yamltree.Equal(source.valueFor(l, c), value)
		}
		if source.Node == u.Node && slices.ContainsFunc(source.changes, isSame) {
			return true
		}
	}
	return false
}

// valueFor returns what a layer is to have for a change, or nil for nothing. For new operations, it is the items to append.
func (u *Update) valueFor(l *layer, c change) *yaml.Node {
	isInAnother := func(other *layer) bool { return other.order < l.order && other.valueOf(c) != nil }
	switch {
	case l.kind == newOperations:
		return yamltree.WithItems(nil, c.appended())
	case c.after == nil && l.kind != operation && slices.ContainsFunc(u.layers, isInAnother):
		return yamltree.Null("null")
	}
	return c.madeIn(l.valueOf(c))
}

// refuseUnlike refuses the updates that are not built as wanted, and reports whether there were any. If only releases
// with no changes differ, it refuses the updates of their namesakes, or else all.
func (e *editor) refuseUnlike(rebuilt []*Bundle) bool {
	objects := map[string]*yaml.Node{}
	for _, b := range rebuilt {
		for _, release := range b.Releases {
			objects[release.key()] = release.Node
		}
	}
	unlike := slices.DeleteFunc(slices.Clone(e.updates), func(u *Update) bool { return u.isBuiltAs(objects[u.key()]) })
	if len(unlike) == 0 {
		return false
	}
	namesakes := slices.DeleteFunc(slices.Clone(e.updates), func(u *Update) bool {
		return !slices.ContainsFunc(unlike, func(other *Update) bool { return other.name() == u.name() })
	})
	return refuseChanged(unlike, overridden) || refuseChanged(namesakes, harmful) || refuseChanged(e.updates, harmful)
}

// refuseChanged refuses those updates that have changes, and reports whether any had.
func refuseChanged(updates []*Update, why refusal) (hasRefused bool) {
	for _, u := range updates {
		if len(u.changes) > 0 {
			u.refuse(why)
			hasRefused = true
		}
	}
	return hasRefused
}

func (u *Update) isBuiltAs(object *yaml.Node) bool {
	if object == nil {
		return false
	}
	for _, difference := range u.changesFrom(object) {
		isEmpty := func(n *yaml.Node) bool { return n == nil || yamltree.IsMap(n) && yamltree.IsHollow(n) }
		isMade := func(c change) bool { return slices.Equal(c.path, difference.path) && c.isIn(object) }
		if (!isEmpty(difference.before) || !isEmpty(difference.after)) && !slices.ContainsFunc(u.changes, isMade) {
			return false
		}
	}
	return true
}

// Files returns the real paths of those that a release is built from, its manifest's first.
func (r *Release) Files() []string {
	var paths []string
	for _, l := range r.layers {
		paths = append(paths, l.file)
	}
	return paths
}
