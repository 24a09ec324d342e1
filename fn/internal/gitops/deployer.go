package gitops

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/fetch"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/bundle"
)

// A Deployer is a controller that deploys from Git, such as Flux. Only its own package knows its kinds and their fields.
// Each method is given an object of one of its Kinds, and returns nothing for a kind that the question does not concern.
type Deployer interface {
	Kinds() []Kind

	// Destination names the cluster that the object deploys to.
	Destination(o manifest.Object) Cluster

	// Folders returns an entry for each source of manifests that the object names, whether or not it is in this repository.
	Folders(o manifest.Object, env Env) []Folder

	// Releases returns the charts that the object installs.
	Releases(o manifest.Object, env Env) []*Release
}

// A Kind is a kind of object that a deployer reads. If none of its flags is set, other objects only refer to it.
type Kind struct {
	Group, Name    string
	DeploysFolders bool
	InstallsCharts bool

	// NamesClusterByFolder says that the cluster of such objects goes by their folder, or by the path that holds them.
	NamesClusterByFolder bool
	// OtherNames returns more names of the cluster that an object deploys to. It may be nil.
	OtherNames func(o manifest.Object, env Env) []string

	// Generate returns the objects that a template gives. It is nil for a kind that is no template.
	Generate func(o manifest.Object, env Env) (Generated, error)

	// Bootstrap returns the objects from which the deployer starts, for a kind that installs the deployer. It is nil for other kinds.
	Bootstrap func(o manifest.Object, env Env) (Generated, error)
}

// Generated is what a template gives, and what it would give beside that in a cluster.
type Generated struct {
	Objects   []manifest.Object
	Unreached []manifest.Unreached
	Unmade    []Unmade // one for each template of what is Unreached

	TemplateAt yamltree.Path // in the object that has generated them
}

// Unmade is what a template tells of the objects that could not be made from it.
type Unmade struct {
	Paths              []UnbuiltPath
	Cluster            Cluster
	OtherNames         []string // of the Cluster
	HasUnknownClusters bool     // the parameters may decide the cluster
}

// Deploys reports whether objects of the kind name a folder or a chart, or are templates for such objects.
func (k Kind) Deploys() bool {
	return k.DeploysFolders || k.InstallsCharts || k.Generate != nil
}

func (k Kind) leadsToFolders() bool {
	return k.DeploysFolders || k.Generate != nil
}

// Deployers are all the deployers that a run follows.
type Deployers []Deployer

// KindOf returns an object's kind and deployer. Both are zero for an object of no deployer.
func (all Deployers) KindOf(o manifest.Object) (Kind, Deployer) {
	group, name := o.Group(), o.Kind()
	for _, deployer := range all {
		for _, kind := range deployer.Kinds() {
			if kind.Name == name && kind.Group == group {
				return kind, deployer
			}
		}
	}
	return Kind{}, nil
}

func (all Deployers) kindNames(isWanted func(Kind) bool) []string {
	var names []string
	for _, deployer := range all {
		for _, kind := range deployer.Kinds() {
			if isWanted(kind) {
				names = append(names, kind.Name)
			}
		}
	}
	return names
}

// ObjectsIn returns the objects of the deployers' kinds, as some files have them.
func (all Deployers) ObjectsIn(files []*tree.File) []manifest.Object {
	kinds := all.kindNames(func(Kind) bool { return true })
	return slices.Concat(parallel.Map(files, func(f *tree.File) []manifest.Object {
		if f.Kind != "" && f.Kind != bundle.Sealed {
			return nil
		}
		return lists.Map(f.Find(kinds), func(node *yaml.Node) manifest.Object {
			return manifest.Object{Node: node, Origin: manifest.Origin{File: f.Path, Line: node.Line}, IsLoose: true}
		})
	})...)
}

// An Env is what a deployer can see as it reads an object.
type Env struct {
	*tree.Repository
	Known   Catalog // in the object's cluster so far
	Written Catalog // of the deployers' kinds, in all the files of the run
	Scope   *process.Scope
	Workers *kustomize.Pool

	Variables map[string]string // stand-ins for what comes from Secrets

	server  func() helm.Server // may be nil
	remotes *fetch.Store       // likewise
}

// Server returns what is known of the API server that the object deploys to.
func (env Env) Server() helm.Server {
	if env.server == nil {
		return helm.Server{}
	}
	return env.server()
}

// At returns the repository as a source's revision has it. If git lacks that revision, it returns the working tree.
func (env Env) At(revision string) (_ Env, isAtHand bool) {
	if isWorkingTree := env.IsWorkingTree(revision); isWorkingTree || env.remotes == nil {
		return env, isWorkingTree
	}
	files, err := env.remotes.Revision(env.Root, revision)
	if err == nil {
		env.Repository = env.Include(files)
	}
	return env, err == nil
}
