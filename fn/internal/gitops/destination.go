package gitops

import (
	"cmp"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/plan"
)

// A Destination is one cluster, and all that one root deploys to it.
type Destination struct {
	Name           string            // as a deployer names the cluster, or else the root's folder; empty for the remaining files
	Names          []string          // all that settings may match; a folder counts from the root of the repository
	Root           string            // the name of its Root
	RootPath       string            // of its root, from the root of the repository; empty for the remaining files
	Cluster        string            // as a deployer names it; empty for the root's own cluster
	Err            error             // of the builds and renders of its root that have failed, if it is the root's own cluster
	Files          []*tree.File      // deployed as they are
	Objects        []manifest.Object // built or rendered
	Releases       []*Release
	Unreached      []manifest.Unreached
	Broken         []string                // the kustomizations that do not build, and that nothing deploys
	HasDeployer    bool                    // in its repository, so that the Files are probably never applied
	Settings       *check.Destination      // of the last SetPlacement built for the cluster, or else for the root's own cluster; may be nil
	Transformers   []kustomize.Transformer // all the SetPlacements that were built for the cluster
	DeploysFolders bool                    // a deployer's object in it names a folder, or is a template for such objects

	followed following
	reached  int                 // the remote bases and helmCharts of its root
	steps    map[*yaml.Node]step // of the Objects
	builder  *kustomize.Builder
}

// PlansOf returns the plan of each SetPlacement that has placed one of the Objects in its build.
func (d *Destination) PlansOf(o manifest.Object) []*plan.Plan {
	return d.builder.PlansOf(o)
}

// IsDeployed reports whether a deployer applies one of the Objects. A deployer runs no function, so the object goes out as it is.
func (d *Destination) IsDeployed(o manifest.Object) bool {
	return d.steps[o.Node].depth > 0
}

// HasUnknownClusters reports whether the source of one of the Objects may also be deployed to clusters that are not known.
func (d *Destination) HasUnknownClusters(o manifest.Object) bool {
	return d.steps[o.Node].hasUnknownClusters
}

// DeployedNodes returns the Objects that a deployer applies, without those of the releases that nothing deploys.
func (d *Destination) DeployedNodes() []*yaml.Node {
	undeployed := lists.Keep(d.Releases, func(r *Release) bool { return !r.IsDeployed() })
	return manifest.NodesOf(lists.Keep(d.objectsBeside(undeployed), d.IsDeployed))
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
		for _, release := range root.Releases {
			if chart := release.template.Chart; chart != nil {
				e.markAsUsed(chart.Sources, used)
			}
		}
	}
	byRoot := parallel.Map(e.Roots, func(root *Root) map[string]*Destination { return e.destinationsOf(root, used) })
	ownNames := e.ownNames()
	claims := map[string]int{} // how many destinations would have each name
	for i, root := range e.Roots {
		for cluster := range byRoot[i] {
			claims[cmp.Or(cluster, ownNames[root])]++
		}
	}
	var all []*Destination
	for i, root := range e.Roots {
		clusters := slices.Sorted(maps.Keys(byRoot[i]))
		for _, cluster := range append(clusters[1:], "") { // the root's own cluster comes last
			d := byRoot[i][cluster]
			d.Name = cmp.Or(cluster, ownNames[root])
			d.Names = e.namesOf(root, cluster)
			d.Root = root.Name
			d.Cluster = cluster
			if root.Name != "" {
				d.RootPath = e.inRepository(root.Name)
			}
			if cluster != "" && root.Name != "" && claims[cluster] > 1 {
				d.Name += " from " + ownNames[root]
			}
			for _, release := range d.Releases {
				release.Destination = d.Name
			}
			all = append(all, d)
		}
	}
	return all
}

func (e *Expansion) markAsUsed(dirs []string, used map[string]bool) {
	for _, dir := range dirs {
		if !used[dir] {
			for _, path := range e.Builder.PathsBelow(dir) {
				used[path] = true
			}
		}
	}
}

// destinationsOf returns a root's destinations by cluster. The root's own cluster is "", and is always there.
func (e *Expansion) destinationsOf(root *Root, used map[string]bool) map[string]*Destination {
	followed := e.followedByCluster(root, used)
	byCluster := map[string]*Destination{}
	in := func(cluster string) *Destination {
		if byCluster[cluster] == nil {
			byCluster[cluster] = &Destination{
				Settings: cmp.Or(root.settings[cluster], root.settings[""]), followed: followed[cluster], steps: map[*yaml.Node]step{}, builder: e.Builder,
				Transformers: root.transformers[cluster],
			}
		}
		return byCluster[cluster]
	}
	own := in("")
	own.Files = unusedFiles(root.files, used)
	own.DeploysFolders = len(root.visited) > 0
	own.Err = root.Err
	own.reached = len(root.Reached)
	own.Unreached = slices.Concat(root.Unreached, deployedByOtherTools(own.Files))
	own.HasDeployer = len(own.Files) > 0 && e.hasDeployer()
	if root.isBroken {
		file, _ := e.Builder.KustomizationFile(tree.RealPath(root.Name))
		own.Broken = []string{e.Builder.Display(file)}
	}
	objects := lists.Keep(root.built, func(o deployed) bool { return !e.Builder.ExcludesFile(o.File) })
	for _, release := range root.Releases {
		d := in(release.position.next(e.destinationOf(release.Object).Name).cluster)
		d.Releases = append(d.Releases, release)
		objects = append(objects, release.rendered...)
	}
	for _, o := range withoutEarlierSources(objects) {
		d := in(o.cluster)
		d.Objects = append(d.Objects, o.Object)
		d.steps[o.Node] = o.step
	}
	return byCluster
}

// withoutEarlierSources drops each object that a later source of the same owner has too.
func withoutEarlierSources(objects []deployed) []deployed {
	type ownedObject struct {
		owner *yaml.Node
		id    string
	}
	last := map[ownedObject]int{}
	for _, o := range objects {
		key := ownedObject{o.from.owner, o.ID()}
		last[key] = max(last[key], o.from.index)
	}
	return slices.DeleteFunc(objects, func(o deployed) bool { return o.Name() != "" && o.from.index < last[ownedObject{o.from.owner, o.ID()}] })
}
