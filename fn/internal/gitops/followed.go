package gitops

import (
	"slices"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
)

// This file tells of which objects all that they deploy was built or rendered.

// A followedObject has more than its origin, since all the objects of a chart have the origin of their release.
type followedObject struct {
	manifest.Origin
	kind, name string
}

// IsFollowed reports whether all that an object of the destination deploys was built or rendered, for this or another destination.
// Of several such objects with the same origin, kind and name, that must hold for each.
func (d *Destination) IsFollowed(origin manifest.Origin, kind, name string) bool {
	return d.followed[followedObject{origin, kind, name}]
}

// FollowedKinds returns the kind of each object for which IsFollowed holds.
func (d *Destination) FollowedKinds() []string {
	var kinds []string
	for o, isFollowed := range d.followed {
		if isFollowed {
			kinds = append(kinds, o.kind)
		}
	}
	return kinds
}

// A visit is the building of one object's folders.
type visit struct {
	deployed
	sources, built int // a source that is a chart is not built
}

// followedByCluster says of each object that deploys whether it was followed.
func (e *Expansion) followedByCluster(root *Root) map[string]map[followedObject]bool {
	objects := slices.Concat(root.loose, root.built)
	installers := map[objectKey][]deployed{}
	for _, release := range root.Releases {
		objects = append(objects, release.rendered...)
	}
	for _, o := range objects {
		if len(root.releasesOf[o.Node]) > 0 {
			installers[o.key()] = append(installers[o.key()], o)
		}
	}
	byCluster := map[string]map[followedObject]bool{}
	for _, o := range objects {
		if !e.kindOf(o.Object).Deploys() || o.IsLoose && root.Used[tree.RealPath(o.File)] {
			continue
		}
		if byCluster[o.cluster] == nil {
			byCluster[o.cluster] = map[followedObject]bool{}
		}
		key := followedObject{o.Origin, o.Kind(), o.Name()}
		if isFollowed, isSeen := byCluster[o.cluster][key]; isFollowed || !isSeen {
			byCluster[o.cluster][key] = root.hasFollowed(o, installers[o.key()])
		}
	}
	return byCluster
}

// hasFollowed also holds for a copy of a followed object, as a chart renders that manages its own Application.
// installers are the objects with the same ID whose releases were read.
func (r *Root) hasFollowed(o deployed, installers []deployed) bool {
	isSame := func(other deployed) bool {
		return yamltree.Equal(yamltree.Get(o.Node, "spec"), yamltree.Get(other.Node, "spec"))
	}
	releases := r.releasesOf[o.Node]
	if i := slices.IndexFunc(installers, isSame); releases == nil && i >= 0 {
		releases = r.releasesOf[installers[i].Node]
	}
	if slices.ContainsFunc(releases, func(release *Release) bool { return !release.isRendered || release.Obstacle != nil }) {
		return false
	}
	v, isVisited := r.visited[o.key()]
	if !isVisited {
		return len(releases) > 0
	}
	builtForObject := 0
	if isSame(v.deployed) {
		builtForObject = v.built
	}
	return v.sources > 0 && builtForObject+len(releases) >= v.sources
}
