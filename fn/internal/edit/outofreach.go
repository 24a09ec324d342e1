package edit

import (
	"cmp"
	"slices"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
)

// This file keeps edits from the clusters whose builds are out of reach, unless the run's settings are for those clusters too.

// A Fleet tells which clusters the settings are for, by the Names of their destinations.
type Fleet interface {
	HasMatchFor(names []string) bool             // some `match` names the cluster
	HasSameSettings(names, others []string) bool // one SetPlacement is for both clusters
}

// SpareClustersOutOfReach is for a run whose settings are not for every cluster. It refuses the updates whose templates also
// deploy to clusters that are not known, and no file is then edited that an object out of reach may deploy to another cluster.
func (e *Editor) SpareClustersOutOfReach(updates []*Update, fleet Fleet) {
	e.fleet = fleet
	for _, u := range updates {
		if u.main.hasUnknownClusters {
			u.firmRefusal = cmp.Or(u.firmRefusal, unknownClusters)
		}
	}
}

// usersOutOfReach returns, by file, an object that may deploy the file to a cluster which the run's settings are not for.
func (e *Editor) usersOutOfReach(all *variant) map[string]manifest.Object {
	if e.fleet == nil && e.ofAll == e.ofRun {
		return nil
	}
	found := map[string]manifest.Object{}
	for path, users := range all.UnbuiltUsers(lists.Keep(all.destinations, e.isChosenBundle)) {
		destinations := lists.Map(all.sourcesOf[path], func(s *Source) *gitops.Destination { return s.Destination })
		if i := slices.IndexFunc(users, func(user gitops.UnbuiltUser) bool { return !e.suits(user, destinations) }); i >= 0 {
			found[path] = users[i].Object
		}
	}
	return found
}

// isChosenBundle reports whether the user has chosen the settings for what no deployer is known to deploy, whatever cluster it
// goes to: by giving it to a run with one SetPlacement, or by naming its folder in a `match`.
func (e *Editor) isChosenBundle(d *gitops.Destination) bool {
	return e.fleet == nil || d.Root != "" && e.fleet.HasMatchFor([]string{d.RootPath})
}

// suits reports whether an edit that is right for some destinations is right for an object's clusters too.
func (e *Editor) suits(user gitops.UnbuiltUser, destinations []*gitops.Destination) bool {
	switch {
	case slices.ContainsFunc(destinations, user.DeploysOnlyTo):
		return true
	case e.given[tree.RealPath(user.File)] == nil:
		return false
	case e.fleet == nil:
		return true
	}
	return user.ClusterNames != nil && slices.ContainsFunc(destinations, func(d *gitops.Destination) bool {
		return e.fleet.HasSameSettings(d.Names, user.ClusterNames)
	})
}
