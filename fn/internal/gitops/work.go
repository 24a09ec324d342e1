package gitops

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/check"
)

// This file has the work list of a root. Each object on it may deploy more objects, which go on the list in turn.

// Limits on one root.
const (
	maxPaths            = 5000 // objects that deploy folders
	maxRenderedReleases = 500  // releases whose objects come from a chart
	maxDepth            = 20   // of objects that deploy each other
)

// A Root is a kustomization that nothing uses, or some files that nothing uses, with all that it deploys.
type Root struct {
	*kustomize.Record
	Name     string // its folder; empty for the remaining files
	Releases []*Release
	Err      error

	folder       string                             // that stands for its own cluster; may be empty
	otherNames   map[string][]string                // by cluster
	transformers map[string][]kustomize.Transformer // likewise
	files        []*tree.File                       // nil for a kustomization
	loose        []deployed                         // the deployers' objects in the files
	built        []deployed
	chartFiles   map[string]bool // by real path
	isBroken     bool            // it does not build, and that is no error
	unbuilt      []UnbuiltUser

	queue       []deployed
	ahead       map[source]earlyBuild
	known       map[string]*objectIndex // by cluster
	indexes     map[objectKey]int       // in built
	visited     map[objectKey]visit     // the objects whose folders were looked for
	bootstraps  map[*yaml.Node]bool     // the objects that install a deployer, once they were followed
	clusters    []namedCluster
	settings    map[string]*check.Destination // by cluster
	releasesOf  map[*yaml.Node][]*Release
	substituted limit.Budget
}

// A step says how far an object is from its root, and which cluster it is in.
type step struct {
	root        *Root
	cluster     string // empty for the root's own
	depth       int
	isFromChart bool // a chart renders the object, or an object that leads to it
	from        source

	hasUnknownClusters bool // a template that leads to the object also deploys to clusters that are not known
}

// A source is one of the sources of an object that deploys. Of two objects with the same ID, the later source's counts.
type source struct {
	owner *yaml.Node
	index int
}

// next returns the step of what an object deploys to a destination, which is "" for the object's own cluster.
func (s step) next(destination string) step {
	s.cluster = cmp.Or(destination, s.cluster)
	s.depth++
	return s
}

// A deployed object is in one cluster.
type deployed struct {
	manifest.Object
	step
}

type objectKey struct {
	cluster, id string
}

func (d deployed) key() objectKey {
	return objectKey{d.cluster, d.ID()}
}

// isBuiltElsewhere reports whether the object was read from a file that a build has used. The built object takes its place.
func (d deployed) isBuiltElsewhere(used map[string]bool) bool {
	return d.IsLoose && used[tree.RealPath(d.File)]
}

// conflictsWith reports whether another owner deploys an object with the same ID and a different spec.
func (d deployed) conflictsWith(other deployed) bool {
	if d.from.owner == nil || other.from.owner == nil || d.hasSpecOf(other) {
		return false
	}
	return manifest.Object{Node: d.from.owner}.ID() != manifest.Object{Node: other.from.owner}.ID()
}

func (d deployed) hasSpecOf(other deployed) bool {
	return yamltree.Equal(yamltree.Get(d.Node, "spec"), yamltree.Get(other.Node, "spec"))
}

func (s step) with(objects []manifest.Object) []deployed {
	all := make([]deployed, len(objects))
	for i, o := range objects {
		all[i] = deployed{o, s}
	}
	return all
}

func newRoot(name string) *Root {
	return &Root{
		Record: kustomize.NewRecord(), Name: name, chartFiles: map[string]bool{}, known: map[string]*objectIndex{"": newObjectIndex()},
		indexes: map[objectKey]int{}, visited: map[objectKey]visit{}, releasesOf: map[*yaml.Node][]*Release{},
		settings: map[string]*check.Destination{}, otherNames: map[string][]string{}, transformers: map[string][]kustomize.Transformer{},
		bootstraps: map[*yaml.Node]bool{}, ahead: map[source]earlyBuild{},
	}
}

// Uses reports whether the root was built from a real path, or has that path in a chart.
func (r *Root) Uses(real string) bool {
	return r.Used[real] || r.chartFiles[real]
}

// rendered returns the objects of all the root's releases.
func (r *Root) rendered() []deployed {
	return slices.Concat(lists.Map(r.Releases, func(release *Release) []deployed { return release.rendered })...)
}

// learn lets later objects refer to some objects.
func (r *Root) learn(objects []deployed) {
	for _, o := range objects {
		if r.known[o.cluster] == nil {
			r.known[o.cluster] = newObjectIndex()
		}
		r.known[o.cluster].add(o.Object)
	}
}

// knownIn returns what the objects of a cluster may refer to. The root's own cluster may be that cluster by another name.
func (r *Root) knownIn(cluster string) Catalog {
	if cluster == "" || r.known[cluster] == nil {
		return Catalog{r.known[""]}
	}
	return Catalog{r.known[""], r.known[cluster]}
}

// add puts built objects on the work list. Each replaces an earlier object with its ID, since a folder may hold the object that
// names it. But where two owners give an object different specs, either may be applied last, so both objects stay.
func (r *Root) add(objects []deployed) {
	for _, o := range objects {
		if i, isThere := r.indexes[o.key()]; isThere && o.Name() != "" && !o.conflictsWith(r.built[i]) {
			r.built[i] = o
		} else {
			r.indexes[o.key()] = len(r.built)
			r.built = append(r.built, o)
		}
	}
	r.learn(objects)
	r.queue = append(r.queue, objects...)
}

// takeSettings gives a cluster the SetPlacement that the latest build has carried out, if any.
// A SetPlacement without a real cluster does not replace a SetPlacement that has one.
func (r *Root) takeSettings(cluster string) {
	latest, earlier := r.Settings, r.settings[cluster]
	r.transformers[cluster] = append(r.transformers[cluster], r.Transformers...)
	r.Settings, r.Transformers = nil, nil
	if latest != nil && (earlier == nil || earlier.Real() == nil || latest.Real() != nil) {
		r.settings[cluster] = latest
	}
}

// work follows the objects on a root's list, until the list is empty. An object that lacks what it refers to waits for the other
// objects, and so does a template, so the order of the files does not matter.
func (e *Expansion) work(root *Root) {
	for mayWait := true; len(root.queue) > 0; {
		var waiting []deployed
		visits := len(root.visited)
		for ; len(root.queue) > 0 && !isFatal(root.Err); root.queue = root.queue[1:] {
			if o := root.queue[0]; e.follow(o, mayWait) {
				waiting = append(waiting, o)
			}
		}
		root.queue = waiting
		mayWait = len(root.visited) > visits
		if isFatal(root.Err) {
			return
		}
	}
}

// follow builds the folders of an object, or generates its objects, unless the object has to wait.
func (e *Expansion) follow(o deployed, mayWait bool) (isWaiting bool) {
	root := o.root
	kind, deployer := e.options.Deployers.KindOf(o.Object)
	if !kind.leadsToFolders() || !root.isToFollow(o) {
		return false
	}
	env := e.envOf(o)
	folders := deployer.Folders(o.Object, env)
	if mayWait && (kind.Generate != nil || slices.ContainsFunc(folders, func(f Folder) bool { return f.IsWaiting })) {
		return true
	}
	root.visited[o.key()] = visit{deployed: o}
	var err error
	switch {
	case len(root.visited) > maxPaths:
		err = limit.Error(fmt.Sprintf("%s: it leads to more than the limit of %d paths", o.File, maxPaths))
	case o.depth > maxDepth:
		err = errTooDeep(o)
	case kind.Generate == nil:
		err = e.buildFolders(o, folders, deployer.Destination(o.Object), env)
	default:
		err = e.generate(o, kind, env)
	}
	if err != nil {
		root.Err = errors.Join(root.Err, err)
	}
	return false
}

func (r *Root) isToFollow(o deployed) bool {
	return !o.IsSealed() && !r.hasVisited(o) && !r.hasReplaced(o)
}

// hasReplaced reports whether a later build has given another version of an object, which is on the list too.
func (r *Root) hasReplaced(o deployed) bool {
	i, isBuilt := r.indexes[o.key()]
	return isBuilt && !o.isFromChart && r.built[i].Node != o.Node
}

func (e *Expansion) generate(template deployed, kind Kind, env Env) error {
	r := template.root
	generated, err := kind.Generate(template.Object, env)
	if err != nil {
		return fmt.Errorf("%s: line %d: %s: %w", template.File, template.Line, template.Object, err)
	}
	if e.options.TraceLayers {
		e.Builder.TraceToTemplate(generated.Objects, template.Object, generated.TemplateAt)
	}
	r.Unreached = append(r.Unreached, generated.Unreached...)
	next := template.next("")
	for _, unmade := range generated.Unmade {
		next.hasUnknownClusters = next.hasUnknownClusters || unmade.HasUnknownClusters
		r.noteUnbuilt(template.Object, next.next(unmade.Cluster.Name), unmade.Paths, unmade.OtherNames...)
	}
	r.add(next.with(generated.Objects))
	r.visited[template.key()] = visit{template, 1 + len(generated.Unreached), 1}
	return nil
}

func errTooDeep(o deployed) error {
	return limit.Error(fmt.Sprintf("%s: its paths lead to each other more than the limit of %d times", o.File, maxDepth))
}

// hasVisited is false for an object that was only followed as its file has it, and that a chart now leads to: it may be patched.
func (r *Root) hasVisited(o deployed) bool {
	earlier, isVisited := r.visited[o.key()]
	return isVisited && (!earlier.IsLoose || !o.isFromChart)
}

func (e *Expansion) buildFolders(owner deployed, folders []Folder, destination Cluster, env Env) error {
	root := owner.root
	next := owner.next(destination.Name)
	built := 0
	var errs []error
	for i, folder := range folders {
		next.from = source{owner.Node, i}
		if folder.Unreached != nil && folder.Err == nil {
			root.Unreached = append(root.Unreached, *folder.Unreached)
		}
		if folder.Err != nil {
			errs = append(errs, fmt.Errorf("%s: line %d: %s: %w", owner.File, owner.Line, owner.Object, folder.Err))
			continue
		}
		target := next
		target.hasUnknownClusters = next.hasUnknownClusters || folder.HasUnknownClusters
		root.noteUnbuilt(owner.Object, target, folder.Unbuilt)
		if !folder.IsBuilt() {
			continue
		}
		build := e.buildFolder(plannedBuild{owner, i, folder, env})
		root.Add(build.record)
		objects, err := folder.applied(build, &root.substituted)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		built++
		root.noteCluster(owner.step, destination, owner.Object)
		root.takeSettings(next.cluster)
		root.add(next.with(objects))
	}
	root.visited[owner.key()] = visit{owner, len(folders), built}
	return errors.Join(errs...)
}

// findReleases lists the releases of each root. It waits for the folders, since a release may take values from any of them.
func (e *Expansion) findReleases() {
	used := usedBy(e.Roots)
	for _, root := range e.Roots {
		e.findReleasesOf(root, used)
	}
}

func (e *Expansion) findReleasesOf(root *Root, used map[string]bool) {
	root.Releases = nil
	isInstalled := map[objectKey]bool{}
	fromCharts := 0
	for queue := slices.Concat(root.loose, root.built); len(queue) > 0; queue = queue[1:] {
		o := queue[0]
		kind, deployer := e.options.Deployers.KindOf(o.Object)
		if deployer == nil || e.Builder.ExcludesFile(o.File) || o.isBuiltElsewhere(used) {
			continue
		}
		if !kind.InstallsCharts || o.isFromChart && isInstalled[o.key()] {
			continue
		}
		isInstalled[o.key()] = true
		for _, release := range e.releasesOf(o, deployer) {
			root.Releases = append(root.Releases, release)
			queue = append(queue, release.rendered...)
			if o.isFromChart {
				fromCharts++
			}
		}
		switch {
		case fromCharts > maxRenderedReleases:
			root.Err = errors.Join(root.Err, limit.Error(fmt.Sprintf("%s: its charts lead to more than the limit of %d releases", o.File, maxRenderedReleases)))
			return
		case o.isFromChart && o.depth > maxDepth:
			root.Err = errors.Join(root.Err, errTooDeep(o))
			return
		}
	}
}

// releasesOf reads each object once, so that a release keeps its render.
func (e *Expansion) releasesOf(o deployed, deployer Deployer) []*Release {
	root := o.root
	if releases, isRead := root.releasesOf[o.Node]; isRead {
		return releases
	}
	releases := deployer.Releases(o.Object, e.envOf(o))
	if len(releases) > 0 && o.IsSealed() {
		releases = []*Release{{Object: o.Object}}
		releases[0].Block("which is sealed by SOPS", RenderByHand)
	}
	for _, release := range releases {
		release.Root = root.Name
		release.Layers = e.Builder.LayersOf(o.Object)
		release.addChartsOwnValues()
		release.position = o.step
		cluster := deployer.Destination(o.Object).Name
		release.namesCluster = cluster != ""
		root.noteUnbuilt(o.Object, o.next(cluster), release.Unbuilt)
		if dir := release.ChartReference.Path; dir != "" && !root.chartFiles[dir] {
			for _, path := range e.Builder.PathsBelow(dir) {
				root.chartFiles[path] = true
			}
		}
	}
	root.releasesOf[o.Node] = releases
	return releases
}

// ReleasesAmong returns the objects of a release's render that install charts or have generators. No file has their values.
func (e *Expansion) ReleasesAmong(parent *Release, rendered []*yaml.Node) []manifest.Object {
	var found []manifest.Object
	for _, node := range rendered {
		o := manifest.At(parent.Origin, node)
		kind, deployer := e.options.Deployers.KindOf(o)
		if kind.Generate != nil || kind.InstallsCharts && len(deployer.Releases(o, e.envWith(nil))) > 0 {
			found = append(found, o)
		}
	}
	return found
}
