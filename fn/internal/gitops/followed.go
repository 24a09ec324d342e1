package gitops

import (
	"fmt"
	"maps"
	"slices"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
)

// This file tells of which objects all that they deploy was built or rendered.

// A followedObject has more than its origin, since all the objects of a chart have the origin of their release.
type followedObject struct {
	manifest.Origin
	kind, name string
}

// following is what was followed in one cluster.
type following struct {
	byOrigin map[followedObject]bool
	byID     map[string]bool
	kinds    map[string]bool // of all the deployers' objects
	unbuilt  []manifest.Object
}

// WithUnbuiltSources returns the objects in the destination that name a source which is no release, and was not built.
func (d *Destination) WithUnbuiltSources() []manifest.Object {
	return d.followed.unbuilt
}

// IsFollowed reports whether all that an object of the destination deploys was built or rendered, for this or another destination.
// Of several such objects with the same origin, kind and name, that must hold for each.
func (d *Destination) IsFollowed(origin manifest.Origin, kind, name string) bool {
	return d.followed.byOrigin[followedObject{origin, kind, name}]
}

// IsDeployersKind reports whether the destination has a deployer's object of a kind. What that object deploys is built, or is reported.
func (d *Destination) IsDeployersKind(kind string) bool {
	return d.followed.kinds[kind]
}

// Reach counts the sources of the destination: its objects that deploy, and the other things that give manifests.
func (d *Destination) Reach() (reached, sources int) {
	objects := slices.Collect(maps.Values(d.followed.byID))
	leftOut := lists.Count(lists.Unique(d.Unreached), func(u manifest.Unreached) bool { return u.Kind != "" && !d.IsDeployersKind(string(u.Kind)) })
	return d.reached + lists.Count(objects, func(isFollowed bool) bool { return isFollowed }), d.reached + len(objects) + leftOut
}

// A visit is the building of one object's folders.
type visit struct {
	deployed
	sources, built int // a source that is a chart is not built
}

// followedByCluster says of each object that deploys whether it was followed.
func (e *Expansion) followedByCluster(root *Root, used map[string]bool) map[string]following {
	objects := slices.Concat(root.loose, root.built, root.rendered())
	installers := map[objectKey][]deployed{}
	for _, o := range objects {
		if len(root.releasesOf[o.Node]) > 0 {
			installers[o.key()] = append(installers[o.key()], o)
		}
	}
	byCluster := map[string]following{}
	for _, o := range objects {
		kind := e.kindOf(o.Object)
		if kind.Name == "" {
			continue
		}
		if _, isThere := byCluster[o.cluster]; !isThere {
			byCluster[o.cluster] = following{byOrigin: map[followedObject]bool{}, byID: map[string]bool{}, kinds: map[string]bool{}}
		}
		in := byCluster[o.cluster]
		in.kinds[kind.Name] = true
		if !kind.Deploys() || o.isBuiltElsewhere(used) {
			continue
		}
		key := followedObject{o.Origin, o.Kind(), o.Name()}
		releases := root.releasesLike(o, installers[o.key()])
		isBuilt := root.hasBuiltFolders(o, len(releases))
		in.byID[o.ID()] = isBuilt && !slices.ContainsFunc(releases, func(release *Release) bool { return !release.isRendered || release.Obstacle != nil })
		if !isBuilt {
			in.unbuilt = append(in.unbuilt, o.Object)
			byCluster[o.cluster] = in
		}
		if isFollowed, isSeen := in.byOrigin[key]; isFollowed || !isSeen {
			in.byOrigin[key] = in.byID[o.ID()]
		}
	}
	return byCluster
}

// unfollowedNamesakes names each object whose folders were not built, because an object with its ID and another spec came first.
func (e *Expansion) unfollowedNamesakes(root *Root) []manifest.Unreached {
	var all []manifest.Unreached
	for _, o := range slices.Concat(root.loose, root.built) {
		first, isVisited := root.visited[o.key()]
		isWritten := o.IsLoose && root.Used[tree.RealPath(o.File)] // its built version counts
		isOther := isVisited && (o.conflictsWith(first.deployed) || o.Origin != first.Origin && !o.hasSpecOf(first.deployed))
		if isOther && !isWritten && !e.kindOf(o.Object).InstallsCharts {
			all = append(all, manifest.Unreached{
				Origin: o.Origin,
				What:   fmt.Sprintf("%s, which line %d of %s has with another spec", o.Object, first.Line, first.File),
				Remedy: "Keep one of the two, or give each cluster a folder of its own.",
			})
		}
	}
	return all
}

// releasesLike also serves for a copy of an object, as a chart renders that manages its own Application.
// installers are the objects with the same ID whose releases were read.
func (r *Root) releasesLike(o deployed, installers []deployed) []*Release {
	releases := r.releasesOf[o.Node]
	if i := slices.IndexFunc(installers, o.hasSpecOf); releases == nil && i >= 0 {
		return r.releasesOf[installers[i].Node]
	}
	return releases
}

// hasBuiltFolders reports whether each source of an object was built, or is one of its releases.
func (r *Root) hasBuiltFolders(o deployed, releases int) bool {
	v, isVisited := r.visited[o.key()]
	if !isVisited {
		return releases > 0
	}
	builtForObject := 0
	if o.hasSpecOf(v.deployed) {
		builtForObject = v.built
	}
	return v.sources > 0 && builtForObject+releases >= v.sources
}
