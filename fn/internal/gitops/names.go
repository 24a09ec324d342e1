package gitops

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
)

// This file names the destinations, so that each can have its own settings.

// A Fleet is what the settings know of each destination. A destination is given by its Destination.Names.
type Fleet interface {
	Names(folder string) bool // some settings are for a destination with that name
	Server(names []string) helm.Server
	Variables(names []string) map[string]string // stand-ins for what a deployer takes from Secrets
}

// A KnownCluster is a cluster that the settings describe to the deployers.
type KnownCluster struct {
	Name, Server        string
	Labels, Annotations map[string]string
}

// namesOf returns all the names of one of a root's clusters. A folder counts from the root of the repository.
func (e *Expansion) namesOf(root *Root, cluster string) []string {
	names := []string{cluster}
	if cluster == "" {
		names = lists.Map(lists.Keep([]string{root.folder, root.Name}, isNotEmpty), e.inRepository)
	}
	return lists.Unique(append(names, root.otherNames[cluster]...))
}

func isNotEmpty(text string) bool {
	return text != ""
}

func (e *Expansion) inRepository(path string) string {
	below, _ := filepath.Rel(e.Builder.Root, tree.RealPath(path)) // both are absolute
	return filepath.ToSlash(below)
}

// ownNames returns what messages call each root's own cluster.
func (e *Expansion) ownNames() map[*Root]string {
	claims := map[string]int{}
	for _, root := range e.Roots {
		claims[root.folder]++
	}
	names := map[*Root]string{}
	for _, root := range e.Roots {
		switch others := root.otherNames[""]; {
		case root.folder != "" && (claims[root.folder] == 1 || root.Name == ""):
			names[root] = root.folder
		case root.Name == "" && len(others) > 0:
			names[root] = others[0]
		default:
			names[root] = root.Name
		}
	}
	return names
}

// envOf returns what a deployer sees as it reads an object. It notes the names of the cluster that the object deploys to.
func (e *Expansion) envOf(o deployed) Env {
	root := o.root
	env := e.envWith(root.knownIn(o.cluster))
	kind, deployer := e.options.Deployers.KindOf(o.Object)
	cluster := cmp.Or(deployer.Destination(o.Object).Name, o.cluster)
	if e.namesNewCluster(o) {
		root.otherNames[cluster] = kind.OtherNames(o.Object, env)
	}
	if fleet := e.options.Fleet; fleet != nil {
		names := e.namesOf(root, cluster)
		env.server = func() helm.Server { return fleet.Server(names) }
		env.Variables = map[string]string{}
		maps.Copy(env.Variables, fleet.Variables(e.namesOf(root, o.cluster))) // whose deployer has the Secrets
		maps.Copy(env.Variables, fleet.Variables(names))
	}
	return env
}

// namesNewCluster reports whether an object is the first to give the other names of the cluster that it deploys to.
func (e *Expansion) namesNewCluster(o deployed) bool {
	kind, deployer := e.options.Deployers.KindOf(o.Object)
	if kind.OtherNames == nil {
		return false
	}
	destination := deployer.Destination(o.Object).Name
	_, isNoted := o.root.otherNames[destination]
	return !isNoted && (destination != "" || o.cluster == "")
}

// bootstrapFolder returns the real path that an object deploys, if that holds another real path and stands for a cluster. Else it returns "".
func (e *Expansion) bootstrapFolder(o manifest.Object, real string, known Catalog) string {
	kind, deployer := e.options.Deployers.KindOf(o)
	if !kind.NamesClusterByFolder || deployer.Destination(o).Name != "" {
		return ""
	}
	for _, f := range deployer.Folders(o, e.envWith(known)) {
		if f.Path != "" && !f.IsGuess && tree.IsBelow(f.Path, real) {
			return f.Path
		}
	}
	return ""
}

// folderOfKustomization returns the folder that a kustomization's bootstrap object deploys, or "".
func (e *Expansion) folderOfKustomization(root *Root, dir string) string {
	for _, o := range root.built {
		if folder := e.bootstrapFolder(o.Object, dir, root.knownIn("")); folder != "" {
			return e.Builder.Display(folder)
		}
	}
	return ""
}

// folderOfFiles returns the folder that a bootstrap object deploys, or else the folder that holds all the objects which nothing
// deploys. It returns "" if no object is of a deployer that names a cluster so.
func (e *Expansion) folderOfFiles(undeployed []deployed) string {
	common := ""
	for _, o := range undeployed {
		if !e.kindOf(o.Object).NamesClusterByFolder {
			continue
		}
		file := tree.RealPath(o.File)
		dir := cmp.Or(e.bootstrapFolder(o.Object, file, e.catalog), filepath.Dir(file))
		common = cmp.Or(common, dir)
		for !tree.IsBelow(common, dir) && filepath.Dir(common) != common {
			common = filepath.Dir(common)
		}
	}
	if common == "" {
		return ""
	}
	return e.Builder.Display(common)
}

// rootsOfNamedFolders makes a root of the files in each folder that the settings name as a cluster. It returns the other files.
func (e *Expansion) rootsOfNamedFolders(files []*tree.File, named namedFolders) (roots []*Root, rest []*tree.File) {
	if e.options.Fleet == nil {
		return nil, files
	}
	byFolder := map[string][]*tree.File{}
	nearest := func(file string, isWanted func(dir string) bool) string {
		for dir := filepath.Dir(file); dir != e.Builder.Root && tree.IsBelow(e.Builder.Root, dir); dir = filepath.Dir(dir) {
			if isWanted(dir) {
				return dir
			}
		}
		return ""
	}
	isCluster := map[string]bool{}
	for _, o := range e.writtenIn(files) {
		if file := tree.RealPath(o.File); e.kindOf(o).NamesClusterByFolder && !named.isDeployedByOthers(file) {
			dir := cmp.Or(e.bootstrapFolder(o, file, e.catalog), filepath.Dir(file))
			isCluster[nearest(filepath.Join(dir, "file"), func(dir string) bool { return e.options.Fleet.Names(e.inRepository(dir)) })] = true
		}
	}
	if delete(isCluster, ""); len(isCluster) == 0 {
		return nil, files
	}
	for _, f := range files {
		dir := nearest(tree.RealPath(f.Path), func(dir string) bool { return isCluster[dir] })
		byFolder[dir] = append(byFolder[dir], f)
	}
	roots = parallel.Map(slices.Sorted(maps.Keys(isCluster)), func(dir string) *Root { return e.rootOfFiles(e.Builder.Display(dir), byFolder[dir], named) })
	return roots, unusedFiles(byFolder[""], usedBy(roots))
}
