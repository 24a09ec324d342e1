package edit

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
)

// layerUsers are the requests whose sources are built from one layer. Every destination of a fleet may be among them, and
// most ask the same of the layer, so each answer is worked out once.
type layerUsers struct {
	all    []*request
	byNode map[*yaml.Node][]*request // the sources of one Application have the same node

	differInDestination, differInChanges bool

	conflicts map[editPlace][]conflict
}

// An editPlace is where a change of one manifest would be written into a layer.
type editPlace struct {
	order                    int // of the layer, in the manifest's build
	manifest, path, appender string
}

// A conflict is a value for an editPlace, and the users that it does not suit, if any.
type conflict struct {
	value *yaml.Node
	users []*request
}

func (u *layerUsers) add(r *request) {
	u.all = append(u.all, r)
	u.byNode[r.node] = append(u.byNode[r.node], r)
	u.differInDestination = u.differInDestination || r.Destination != u.all[0].Destination
	u.differInChanges = u.differInChanges || !r.hasChangesOf(u.all[0])
}

// haveResultOf reports whether each user is for the same destination as one of them, or has the same changes.
func (u *layerUsers) haveResultOf(r *request) bool {
	differs := func(other *request) bool { return r.Destination != other.Destination && !r.hasChangesOf(other) }
	return !u.differInDestination || !u.differInChanges || !slices.ContainsFunc(u.all, differs)
}

// hasChangesOf allows that a list gains the same items beside different items.
func (r *request) hasChangesOf(other *request) bool {
	return slices.EqualFunc(r.changes, other.changes, func(x, y fieldChange) bool {
		return slices.Equal(x.path, y.path) && yamltree.Equal(x.gain(), y.gain())
	})
}

// inConflictWith returns the users that neither need the edit with which a request makes a change in the layer, nor override it.
func (u *layerUsers) inConflictWith(l *layer, r *request, c fieldChange) []*request {
	place, value := editPlace{order: l.Order, manifest: r.manifestID(), path: c.path.Pointer()}, r.valueFor(l, c)
	if c.appendedBy != nil {
		place.appender = c.appendedBy.id()
	}
	for _, known := range u.conflicts[place] {
		if yamltree.Equal(known.value, value) {
			return known.users
		}
	}
	users := lists.Keep(u.all, func(other *request) bool {
		if !l.sets(c) && other.manifestID() != place.manifest { // a patch for many objects gains no key
			return true
		}
		isOverridden := other.lastToSet(c) > slices.IndexFunc(other.layers, l.is)
		return !isOverridden && !u.needs(other, l, c.path, value)
	})
	u.conflicts[place] = append(u.conflicts[place], conflict{value, users})
	return users
}

// needs reports whether a release, or another source of its Application, would write a value into the layer too.
func (u *layerUsers) needs(r *request, l *layer, path yamltree.Path, value *yaml.Node) bool {
	return slices.ContainsFunc(u.byNode[r.node], func(source *request) bool {
		return slices.ContainsFunc(source.changes, func(c fieldChange) bool {
			return slices.Equal(c.path, path) && yamltree.Equal(source.valueFor(l, c), value)
		})
	})
}
