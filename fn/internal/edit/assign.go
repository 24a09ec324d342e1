package edit

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/yamltree"
)

// This file chooses the manifest or patch that each change of a release is written into.

// A request asks for the edits with which a release is built as wanted.
type request struct {
	*gitops.Release // as it is built from the texts that are to be edited
	layers          []*layer
	update          *Update // nil for a release that the run was not given, which must not change
	wanted          *yaml.Node
	changes         []fieldChange
}

func newRequest(release *gitops.Release, wanted *yaml.Node, update *Update) *request {
	r := &request{Release: release, layers: layersOf(release), update: update, wanted: wanted}
	for _, c := range changesTo(release, wanted, release.Node) {
		r.addChange(c)
	}
	return r
}

// addChange splits a change into parts where an operation sets only a part of what changes, so that each part has one layer.
func (r *request) addChange(c fieldChange) {
	later := r.layers[r.lastToSet(c):]
	isSetInside := slices.ContainsFunc(later, func(l *layer) bool { return l.setsPartOf(c) })
	isShifted := slices.ContainsFunc(later, func(l *layer) bool { return l.shiftsItemsOf(c) })
	if parts := c.parts(); isSetInside && !isShifted && len(parts) > 0 {
		for _, part := range parts {
			r.addChange(part)
		}
		return
	}
	r.changes = append(r.changes, c.byItem(r.appendersTo(c))...)
}

// changesTo returns the changes that give a build of the release the values and post-renderers of another build.
func changesTo(r *gitops.Release, wanted, object *yaml.Node) []fieldChange {
	if r.ValuesAt == nil { // it is sealed
		return nil
	}
	changes := changesIn(object, wanted, r.ValuesAt)
	for i := range changes {
		changes[i].isText = r.IsText
	}
	if r.PostRenderers != nil {
		changes = append(changes, changesIn(object, wanted, r.PostRenderers.At)...)
	}
	return changes
}

// appendersTo returns the operations that the last items of a change's list are from.
func (r *request) appendersTo(c fieldChange) []*layer {
	return slices.DeleteFunc(slices.Clone(r.layers[r.lastToSet(c):]), func(l *layer) bool { return !l.appendsTo(c.path) })
}

// lastToSet returns the index of the layer that decides what is at a change's path.
func (r *request) lastToSet(c fieldChange) int {
	last := len(r.layers) - 1
	for !r.layers[last].sets(c) {
		last--
	}
	return last
}

// An assigner holds the requests of all the releases of a repository.
type assigner struct {
	requests []*request
	users    map[string][]*request // by the id of a layer
	locked   map[string]refusal    // why each of some files may not be edited
	display  func(real string) string
}

func newAssigner(requests []*request, locked map[string]refusal, display func(real string) string) *assigner {
	a := &assigner{requests: requests, users: map[string][]*request{}, locked: locked, display: display}
	for _, r := range requests {
		for _, l := range r.layers {
			a.users[l.id()] = append(a.users[l.id()], r)
		}
	}
	return a
}

// assign gives each change to a layer. If it has to refuse an update, the other updates must be assigned again.
func (a *assigner) assign() (edited []*editedLayer, isComplete bool) {
	byID := map[string]*editedLayer{}
	for _, r := range a.requests {
		for _, c := range r.changes {
			l, why := a.layerFor(r, c)
			if l == nil {
				r.update.refusal = why
				return nil, false
			}
			if byID[l.id()] == nil {
				byID[l.id()] = &editedLayer{layer: l, hasNamesake: l.Kind.IsNew() && a.hasSameNameElsewhere(r)}
				edited = append(edited, byID[l.id()])
			}
			for _, v := range r.editsOf(l, c) {
				byID[l.id()].set(v.path, v.value)
			}
		}
	}
	return edited, true
}

// hasSameNameElsewhere reports whether a manifest in another namespace has the kind and name of a release's.
func (a *assigner) hasSameNameElsewhere(r *request) bool {
	own := manifest.Object{Node: r.layers[0].Node}
	return slices.ContainsFunc(a.requests, func(other *request) bool {
		theirs := manifest.Object{Node: other.layers[0].Node}
		return other.update != nil && theirs.Kind() == own.Kind() && theirs.Name() == own.Name() && theirs.Namespace() != own.Namespace()
	})
}

// layerFor returns the weakest layer in which a change takes effect and suits all who use it. A new patch comes last.
func (a *assigner) layerFor(r *request, c fieldChange) (*layer, refusal) {
	if c.appended() == nil && len(r.appendersTo(c)) > 0 {
		return nil, appendedTo
	}
	candidates := r.layers[r.lastToSet(c):]
	var reasons []refusal
	for _, isNew := range []bool{false, true} {
		for _, l := range candidates {
			if l.Kind.IsNew() != isNew || l.File == "" || !l.canHold(c) {
				continue
			}
			why := a.objectionTo(l, r, c)
			if why == (refusal{}) {
				return l, why
			}
			reasons = append(reasons, why)
		}
	}
	if candidates[0].File == "" || len(reasons) == 0 {
		return nil, overridden
	}
	return nil, reasons[0]
}

// objectionTo says why a change cannot go into a layer. It can if each other release that is built from the layer needs
// the same edit, or overrides it.
func (a *assigner) objectionTo(l *layer, r *request, c fieldChange) refusal {
	if why, isLocked := a.locked[l.File]; isLocked {
		return why
	}
	var (
		notGiven []string
		why      refusal
	)
	for _, other := range a.users[l.id()] {
		switch {
		case other.Node == r.Node || a.isSafeFor(other, l, r, c): // the first is itself, or another source of its Application
		case other.update == nil:
			notGiven = append(notGiven, deployedBy(other.Release, a.display))
		default:
			why = shared
		}
	}
	if len(notGiven) > 0 {
		return usedByOthers(a.display(l.File), slices.Compact(slices.Sorted(slices.Values(notGiven))))
	}
	return why
}

func (a *assigner) isSafeFor(other *request, l *layer, r *request, c fieldChange) bool {
	if !l.sets(c) && other.layers[0].id() != r.layers[0].id() { // a patch for many releases gains no key
		return false
	}
	index := slices.IndexFunc(other.layers, l.is)
	isOverridden := other.lastToSet(c) > index
	return isOverridden || a.needs(other, l, c.path, r.valueFor(l, c))
}

// needs reports whether a release, or another source of its Application, would write a value into a layer too.
func (a *assigner) needs(r *request, l *layer, path yamltree.Path, value *yaml.Node) bool {
	for _, source := range a.users[l.id()] {
		isSame := func(c fieldChange) bool {
			return slices.Equal(c.path, path) && yamltree.Equal(source.valueFor(l, c), value)
		}
		if source.Node == r.Node && slices.ContainsFunc(source.changes, isSame) {
			return true
		}
	}
	return false
}

// editsOf returns the edits of a layer's node that make a change. An operation must have a value, so an operation whose
// whole value is to go removes what an earlier layer has there, or else only tests that nothing is there.
func (r *request) editsOf(l *layer, c fieldChange) []valueAt {
	value := r.valueFor(l, c)
	op := yamltree.Path{}.Key("op")
	switch {
	case value != nil || !l.isOperationOn(c):
		return []valueAt{{l.pathOf(c), value}}
	case r.isSetBefore(l, c):
		return []valueAt{{op, yamltree.String("remove")}, {l.pathOf(c), nil}}
	}
	return []valueAt{{op, yamltree.String("test")}, {l.pathOf(c), yamltree.Null("null")}}
}

// isSetBefore reports whether the release has a value at a change's path when a layer is applied.
func (r *request) isSetBefore(l *layer, c fieldChange) bool {
	for _, earlier := range slices.Backward(r.layers[:slices.IndexFunc(r.layers, l.is)]) {
		if earlier.sets(c) {
			return !yamltree.IsNull(earlier.valueOf(c))
		}
	}
	return false
}

// valueFor returns what a layer is to have for a change, or nil for nothing. For new operations, it is the items to append.
func (r *request) valueFor(l *layer, c fieldChange) *yaml.Node {
	isInAnother := func(other *layer) bool { return other.Order < l.Order && other.valueOf(c) != nil }
	switch {
	case l.Kind == kustomize.NewOperations:
		return yamltree.WithItems(nil, c.appended())
	case c.after == nil && l.isOperationOn(c) && yamltree.IsMap(c.before):
		return yamltree.Map()
	case c.after == nil && l.Kind != kustomize.Operation && slices.ContainsFunc(r.layers, isInAnother):
		return yamltree.Null("null")
	}
	return c.madeIn(l.valueOf(c))
}

// isBuiltAs reports whether a new build of the release, which may be nil, is as wanted.
func (r *request) isBuiltAs(built *gitops.Release) bool {
	if built == nil {
		return false
	}
	for _, difference := range changesTo(r.Release, r.wanted, built.Node) {
		isEmpty := func(n *yaml.Node) bool { return n == nil || yamltree.IsMap(n) && yamltree.IsHollow(n) }
		isMade := func(c fieldChange) bool { return slices.Equal(c.path, difference.path) && c.isIn(built.Node) }
		if (!isEmpty(difference.before) || !isEmpty(difference.after)) && !slices.ContainsFunc(r.changes, isMade) {
			return false
		}
	}
	return true
}

// refuseFor refuses the updates to blame for some releases that are not built as wanted: their own, or else the updates of
// releases with their names, or else all.
func (a *assigner) refuseFor(wrong []*request) (hasRefused bool) {
	sameName := slices.DeleteFunc(slices.Clone(a.requests), func(r *request) bool {
		return !slices.ContainsFunc(wrong, func(other *request) bool { return other.Name() == r.Name() })
	})
	why := harmful
	if i := slices.IndexFunc(wrong, func(r *request) bool { return r.update == nil }); i >= 0 {
		why = usedByOthers("its files", []string{deployedBy(wrong[i].Release, a.display)})
	}
	return refuseChanged(wrong, overridden) || refuseChanged(sameName, why) || refuseChanged(a.requests, why)
}

// refuseChanged refuses the requests that have changes, and reports whether any had.
func refuseChanged(requests []*request, why refusal) (hasRefused bool) {
	for _, r := range requests {
		if len(r.changes) > 0 {
			r.update.refusal = why
			hasRefused = true
		}
	}
	return hasRefused
}
