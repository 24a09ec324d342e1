package edit

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
)

// This file chooses the manifest or patch that each change of a source is written into.

// A request asks for the edits with which a source is built as wanted.
type request struct {
	*Source         // as it is built from the texts that are to be edited
	update  *Update // nil for a source that the run was not given, which must not change
	wanted  *yaml.Node
	changes []fieldChange
}

func newRequest(s *Source, wanted *yaml.Node, update *Update) *request {
	r := &request{Source: s, update: update, wanted: wanted}
	for _, c := range s.changesTo(wanted, s.node) {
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

// An assigner holds the requests of all the sources of a repository.
type assigner struct {
	requests []*request
	users    map[string]*layerUsers // by the id of a layer
	locked   map[string]refusal     // why each of some files may not be edited
	display  func(real string) string

	namespaces map[string][]string // of the manifests with each kind and name
}

func newAssigner(requests []*request, locked map[string]refusal, display func(real string) string) *assigner {
	a := &assigner{requests: requests, users: map[string]*layerUsers{}, locked: locked, display: display, namespaces: map[string][]string{}}
	for _, r := range requests {
		written := manifest.Object{Node: r.layers[0].Node}
		if known := a.namespaces[kindAndName(written)]; r.update != nil && !slices.Contains(known, written.Namespace()) {
			a.namespaces[kindAndName(written)] = append(known, written.Namespace())
		}
		for _, l := range r.layers {
			a.usersOf(l).add(r)
		}
	}
	return a
}

func (a *assigner) usersOf(l *layer) *layerUsers {
	id := l.id()
	if a.users[id] == nil {
		a.users[id] = &layerUsers{byNode: map[*yaml.Node][]*request{}, conflicts: map[editPlace][]conflict{}}
	}
	return a.users[id]
}

func kindAndName(o manifest.Object) string {
	return o.Kind() + "/" + o.Name()
}

// assign gives each change to a layer. If it has to refuse an update, the other updates must be assigned again.
func (a *assigner) assign() (edited []*editedLayer, isComplete bool) {
	isComplete = true
	byID := map[string]*editedLayer{}
	for _, r := range a.requests {
		for _, c := range r.changes {
			l, why := a.layerFor(r, c)
			if l == nil {
				r.update.refusal = why
				isComplete = false
				break
			}
			if byID[l.id()] == nil {
				byID[l.id()] = &editedLayer{layer: l, hasNamesake: len(a.namespaces[kindAndName(manifest.Object{Node: l.Node})]) > 1}
				edited = append(edited, byID[l.id()])
			}
			byID[l.id()].take(c, r.editsOf(l, c))
		}
	}
	return edited, isComplete
}

// layerFor returns the first of these layers in which a change takes effect, and suits all who use the layer:
//
//  1. a manifest or a patch that only destinations with the same result use, the weakest first;
//  2. a new patch in the destination's own kustomizations, the last first, or else in its deployer's object;
//  3. any other manifest or patch, and then any other new patch.
func (a *assigner) layerFor(r *request, c fieldChange) (*layer, refusal) {
	candidates := r.layers[r.lastToSet(c):]
	if appenders := r.appendersTo(c); c.appended() == nil && len(appenders) > 0 {
		if r.Release != nil {
			return nil, appendedTo
		}
		candidates = r.layers[slices.Index(r.layers, appenders[len(appenders)-1])+1:]
	}
	candidates = lists.Keep(candidates, func(l *layer) bool { return r.canWrite(c, l) })
	written := lists.Keep(candidates, func(l *layer) bool { return !l.Kind.IsNew() })
	fresh := lists.Keep(candidates, func(l *layer) bool { return l.Kind.IsNew() })
	own := lists.Keep(fresh, func(l *layer) bool { return !a.usersOf(l).differInDestination })
	slices.SortStableFunc(own, func(x, y *layer) int { return y.Order - x.Order })
	for _, l := range slices.Concat(
		lists.Keep(written, func(l *layer) bool { return a.usersOf(l).haveResultOf(r) }),
		lists.Keep(own, (*layer).isInKustomization), own, written, fresh,
	) {
		if a.objectionTo(l, r, c) == (refusal{}) {
			return l, refusal{}
		}
	}
	switch {
	case len(candidates) == 0 && r.Release != nil && r.Release.IsFromChart():
		return nil, renderedBy("a chart")
	case len(candidates) == 0:
		return nil, overridden
	}
	return nil, a.objectionTo(slices.Concat(written, fresh)[0], r, c)
}

// canWrite reports whether a layer has a file and a form for a change. A manifest gets one new patch where that is sure to serve:
// operations if a merge patch cannot hold all its changes.
func (r *request) canWrite(c fieldChange, l *layer) bool {
	switch {
	case l.File == "":
		return false
	case r.Release != nil:
		return l.canHold(c)
	case l.Kind == kustomize.NewOperations:
		return true
	case r.update.needsOperations:
		return false
	case l.Kind == kustomize.NewMergePatch && !slices.ContainsFunc(r.layers, func(later *layer) bool { return later.Order > l.Order && !later.Kind.IsNew() }):
		return !slices.ContainsFunc(r.changes, func(other fieldChange) bool { return !l.canHold(other) })
	}
	return l.canHold(c)
}

// objectionTo says why a change cannot go into a layer. It can if each other source that is built from the layer needs
// the same edit, or overrides it.
func (a *assigner) objectionTo(l *layer, r *request, c fieldChange) refusal {
	if why, isLocked := a.locked[l.File]; isLocked {
		return why
	}
	var (
		notGiven []string
		why      refusal
	)
	for _, other := range a.usersOf(l).inConflictWith(l, r, c) {
		switch {
		case other.node == r.node: // itself, or another source of its Application
		case other.update == nil:
			notGiven = append(notGiven, deployedBy(other.Source, a.display))
		default:
			why = shared
		}
	}
	if len(notGiven) > 0 {
		return usedByOthers(a.display(l.File), slices.Compact(slices.Sorted(slices.Values(notGiven))))
	}
	return why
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

// valueFor returns what a layer is to have for a change, or nil for nothing. For new operations that append, it is the new items.
func (r *request) valueFor(l *layer, c fieldChange) *yaml.Node {
	isInAnother := func(other *layer) bool { return other.Order < l.Order && other.valueOf(c) != nil }
	switch {
	case l.Kind == kustomize.NewOperations && c.appended() != nil:
		return yamltree.WithItems(nil, c.appended())
	case l.Kind == kustomize.NewOperations:
		return c.after
	case c.after == nil && l.isOperationOn(c) && r.Release == nil:
		return nil
	case c.after == nil && l.isOperationOn(c) && yamltree.IsMap(c.before):
		return yamltree.Map()
	case c.after == nil && l.Kind != kustomize.Operation && slices.ContainsFunc(r.layers, isInAnother):
		return yamltree.Null("null")
	}
	return c.madeIn(l.valueOf(c))
}

// isBuiltAs reports whether a new build of the source, which may be nil, is as wanted.
func (r *request) isBuiltAs(built *Source) bool {
	switch {
	case built == nil:
		return false
	case r.Release == nil:
		return r.isSameManifest(r.wanted, built.node)
	}
	for _, difference := range r.changesTo(r.wanted, built.node) {
		isEmpty := func(n *yaml.Node) bool { return n == nil || yamltree.IsMap(n) && yamltree.IsHollow(n) }
		isMade := func(c fieldChange) bool { return slices.Equal(c.path, difference.path) && c.isIn(built.node) }
		if (!isEmpty(difference.before) || !isEmpty(difference.after)) && !slices.ContainsFunc(r.changes, isMade) {
			return false
		}
	}
	return true
}

// refuseFor refuses the updates to blame for some sources that are not built as wanted: their own, or else the updates of
// sources with their names, or else all.
func (e *Editor) refuseFor(wrong, all []*request) (hasRefused bool) {
	sameName := slices.DeleteFunc(slices.Clone(all), func(r *request) bool {
		return !slices.ContainsFunc(wrong, func(other *request) bool { return other.Name() == r.Name() })
	})
	why := harmful
	if i := slices.IndexFunc(wrong, func(r *request) bool { return r.update == nil }); i >= 0 {
		why = usedByOthers("its files", []string{deployedBy(wrong[i].Source, e.display)})
	}
	return refuseChanged(wrong, overridden) || refuseChanged(sameName, why) || refuseChanged(all, why)
}

// refuseChanged refuses the requests that have changes, and reports whether any had. A manifest first gets another attempt, with
// operations: a merge patch also merges the items of other lists, and a transformer may override the manifest.
func refuseChanged(requests []*request, why refusal) (hasRefused bool) {
	for _, r := range requests {
		switch {
		case len(r.changes) == 0:
			continue
		case r.Release == nil && !r.update.needsOperations:
			r.update.needsOperations = true
		default:
			r.update.refusal = why
		}
		hasRefused = true
	}
	return hasRefused
}
