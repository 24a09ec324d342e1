package gitops

import (
	"cmp"
	"maps"
	"slices"

	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/plan"
)

// A Destination is one cluster, and all that one root deploys to it.
type Destination struct {
	Name       string            // as a deployer names the cluster, or else the root's folder; empty for the remaining files
	Files      []*tree.File      // deployed as they are
	Objects    []manifest.Object // built or rendered
	Releases   []*Release
	Generators []manifest.Object // templates for objects that deploy, which were not expanded
	Unreached  []manifest.Unreached
	Settings   *check.Destination // of the last SetPlacement built for the cluster, or else for the root's own cluster; may be nil

	followed map[followedObject]bool
	builder  *kustomize.Builder
}

// PlansOf returns the plan of each SetPlacement that has placed one of the Objects in its build.
func (d *Destination) PlansOf(o manifest.Object) []*plan.Plan {
	return d.builder.PlansOf(o)
}

// BuiltBy returns the objects that were built for a root, for all its destinations, without what charts render.
func (e *Expansion) BuiltBy(root *Root) []manifest.Object {
	var objects []manifest.Object
	for _, o := range root.built {
		if !e.Builder.ExcludesFile(o.File) {
			objects = append(objects, o.Object)
		}
	}
	return objects
}

// Destinations sorts what each root deploys by cluster, and tells each release its destination. The last destination has the
// files that nothing uses.
func (e *Expansion) Destinations() []*Destination {
	used := usedBy(e.Roots)
	for _, root := range e.Roots {
		maps.Copy(used, root.chartFiles)
	}
	byRoot := parallel.Map(e.Roots, func(root *Root) map[string]*Destination { return e.destinationsOf(root, used) })
	claims := map[string]int{} // how many destinations would have each name
	for i, root := range e.Roots {
		for cluster := range byRoot[i] {
			claims[cmp.Or(cluster, root.Name)]++
		}
	}
	var all []*Destination
	for i, root := range e.Roots {
		clusters := slices.Sorted(maps.Keys(byRoot[i]))
		for _, cluster := range append(clusters[1:], "") { // the root's own cluster comes last
			d := byRoot[i][cluster]
			d.Name = cmp.Or(cluster, root.Name)
			if cluster != "" && root.Name != "" && claims[cluster] > 1 {
				d.Name += " from " + root.Name
			}
			for _, release := range d.Releases {
				release.Destination = d.Name
			}
			all = append(all, d)
		}
	}
	return all
}

// destinationsOf returns a root's destinations by cluster. The root's own cluster is "", and is always there.
func (e *Expansion) destinationsOf(root *Root, used map[string]bool) map[string]*Destination {
	followed := e.followedByCluster(root)
	byCluster := map[string]*Destination{}
	in := func(cluster string) *Destination {
		if byCluster[cluster] == nil {
			byCluster[cluster] = &Destination{Settings: cmp.Or(root.settings[cluster], root.settings[""]), followed: followed[cluster], builder: e.Builder}
		}
		return byCluster[cluster]
	}
	own := in("")
	own.Files = unusedFiles(root.files, used)
	own.Generators = root.generators
	own.Unreached = root.Unreached
	for _, o := range root.built {
		if !e.Builder.ExcludesFile(o.File) {
			in(o.cluster).Objects = append(in(o.cluster).Objects, o.Object)
		}
	}
	for _, release := range root.Releases {
		d := in(release.position.next(e.destinationOf(release.Object).Name).cluster)
		d.Releases = append(d.Releases, release)
		for _, o := range release.rendered {
			d.Objects = append(d.Objects, o.Object)
		}
	}
	return byCluster
}
