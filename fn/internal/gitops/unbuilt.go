package gitops

import (
	"slices"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/lists"
)

// This file tells which files may be deployed by an object that is out of reach. An edit of such a file may reach its clusters too.

// An UnbuiltUser is an object that is out of reach, and that may use a file of the repository.
type UnbuiltUser struct {
	manifest.Object
	ClusterNames []string // as a Destination's Names; nil if the cluster is not known

	paths      []UnbuiltPath
	target     step     // of what it would deploy
	otherNames []string // of that cluster, which its root may not know
}

// DeploysOnlyTo reports whether a destination is known to be the object's only cluster.
func (u UnbuiltUser) DeploysOnlyTo(d *Destination) bool {
	return !u.target.hasUnknownClusters && u.target.cluster == d.Cluster && (d.Cluster != "" || u.target.root.Name == d.Root)
}

// noteUnbuilt records the paths that were not built for an object. target is the step of what they would deploy.
func (r *Root) noteUnbuilt(o manifest.Object, target step, paths []UnbuiltPath, otherNames ...string) {
	if len(paths) > 0 {
		r.unbuilt = append(r.unbuilt, UnbuiltUser{Object: o, paths: paths, target: target, otherNames: otherNames})
	}
}

// UnbuiltUsers returns the objects that are out of reach, by the real path of each file that they may deploy.
// They are not taken to deploy the kustomization or the loose manifests of the destinations in except.
func (e *Expansion) UnbuiltUsers(except []*Destination) map[string][]UnbuiltUser {
	all := slices.Concat(lists.Map(e.Roots, func(root *Root) []UnbuiltUser { return slices.Concat(root.unbuilt, e.usersByOtherTools(root)) })...)
	if len(all) == 0 {
		return nil
	}
	search := e.newFileSearch(except)
	users := map[string][]UnbuiltUser{}
	add := func(user UnbuiltUser, files map[string]bool) {
		if !user.target.hasUnknownClusters {
			user.ClusterNames = slices.Concat(e.namesOf(user.target.root, user.target.cluster), user.otherNames)
		}
		for file := range files {
			users[file] = append(users[file], user)
		}
	}
	for _, user := range all {
		files := search.filesFrom(user.paths)
		add(user, files)
		user.target.hasUnknownClusters = true // its values may send a chart's Applications anywhere
		add(user, search.filesThroughCharts(files))
	}
	return users
}
