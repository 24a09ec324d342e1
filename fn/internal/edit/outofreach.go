package edit

import (
	"cmp"
	"slices"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
)

// This file keeps edits from the clusters whose builds are out of reach, unless the run's settings are for those clusters too.

// SpareClustersOutOfReach is for a run whose settings are not for every cluster. It refuses the updates whose templates also
// deploy to clusters that are not known, and no file is then edited that an object out of reach may deploy to another cluster.
func (e *Editor) SpareClustersOutOfReach(updates []*Update) {
	e.hasSettingsByCluster = true
	for _, u := range updates {
		if u.main.hasUnknownClusters {
			u.firmRefusal = cmp.Or(u.firmRefusal, unknownClusters)
		}
	}
}

// usersOutOfReach returns an object for each file that it may deploy to a cluster which the run is not for.
// A cluster that is built from the file anyway does not count, since an edit has to suit that build.
func (e *Editor) usersOutOfReach(all *variant) map[string]manifest.Object {
	if !e.hasSettingsByCluster && e.ofAll == e.ofRun {
		return nil
	}
	destinationsOf := map[string][]*gitops.Destination{}
	for _, s := range all.sources {
		for _, path := range s.files() {
			destinationsOf[path] = append(destinationsOf[path], s.Destination)
		}
	}
	found := map[string]manifest.Object{}
	for path, users := range all.UnbuiltUsers() {
		i := slices.IndexFunc(users, func(user gitops.UnbuiltUser) bool {
			isAskedFor := !e.hasSettingsByCluster && e.given[tree.RealPath(user.File)] != nil
			return !isAskedFor && !slices.ContainsFunc(destinationsOf[path], user.DeploysOnlyTo)
		})
		if i >= 0 {
			found[path] = users[i].Object
		}
	}
	return found
}
