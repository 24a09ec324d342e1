// Package build turns a repository into what would be deployed from it: it builds kustomizations, follows Flux and
// Argo CD to the paths that they name, and renders their releases.
//
// A build runs no plugin, reads no file outside the repository, and uses the network only to have helm pull a chart.
package build

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/source"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/check"
)

// Options are how a repository is built.
type Options struct {
	Charts string // a folder of charts; may be empty
	Pull   bool
	Server source.Server

	// Scope owns the programs and the copies of charts, and Workers build the kustomizations.
	// If they are nil, each call makes its own, and nothing closes them.
	Scope   *process.Scope
	Workers *kustomize.Pool

	TraceLayers bool // so that the releases can be edited

	// Compile returns the settings of a SetPlacement that a kustomization has under transformers.
	Compile func(file string, config *yaml.Node) (check.Destination, error)
}

// A Bundle is all that one kustomization deploys, or all the files that none uses.
type Bundle struct {
	Name      string             // the kustomization's folder; empty for the files
	Files     []*repository.File // those that are deployed as they are
	Objects   []Object           // those that were built or rendered
	Releases  []*Release
	Templated []Unreached // its ApplicationSets
	Followed  []Origin    // the objects of Flux and Argo CD whose manifests are among the Objects
	Unreached []Unreached
	Settings  *check.Destination // of its last SetPlacement; may be nil

	pointers    []Object        // those of its Files
	used        map[string]bool // the real paths of the files and folders that it was built from
	followed    map[string]bool // the ids of the objects whose paths it has
	substituted limit.Budget    // the objects with variables, once they are filled in
	err         error
}

// An Object is one that would be deployed.
type Object struct {
	Node *yaml.Node
	Origin
	isLoose        bool // it is the node of its file, and was not built
	lacksVariables bool // it has a placeholder that Flux would fill in
}

// An Origin is a place in a source file.
type Origin struct {
	File string // as messages name it
	Line int
}

// An Unreached is something that was not built, and the way to reach it.
type Unreached struct {
	Origin
	What, Remedy string
}

func (o Object) is(group, kind string) bool {
	return o.kind() == kind && o.group() == group
}

func (o Object) kind() string {
	return yamltree.Text(o.Node, "kind")
}

func (o Object) group() string {
	apiVersion := yamltree.Text(o.Node, "apiVersion")
	return apiVersion[:max(strings.LastIndex(apiVersion, "/"), 0)]
}

// isPointer reports whether the object has Flux or Argo CD deploy a path.
func (o Object) isPointer() bool {
	return o.is(fluxKustomize, "Kustomization") || o.is(argo, "Application")
}

// isRelease reports whether the object has Flux or k3s install a chart. An Application may do so too.
func (o Object) isRelease() bool {
	return o.is(fluxHelm, "HelmRelease") || o.is(k3sHelm, "HelmChart")
}

func (o Object) isSealed() bool {
	return yamltree.Get(o.Node, "sops") != nil
}

func (o Object) name() string {
	return yamltree.Text(o.Node, "metadata", "name")
}

func (o Object) namespace() string {
	return yamltree.Text(o.Node, "metadata", "namespace")
}

func (o Object) id() string {
	return o.group() + "/" + o.kind() + "/" + o.namespace() + "/" + o.name()
}

// Repository returns the bundles of some files, of which some are from a folder. The last has those that no kustomization uses.
// Its releases are found, and not yet rendered.
func Repository(files []*repository.File, options Options) ([]*Bundle, error) {
	r := newRepo(files, options)
	bundles, err := r.bundles(files)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(parallel.Map(ReleasesOf(bundles), r.open)...); err != nil {
		return nil, err
	}
	return bundles, nil
}

// ReleasesOf returns those of all the bundles.
func ReleasesOf(bundles []*Bundle) []*Release {
	var all []*Release
	for _, b := range bundles {
		all = append(all, b.Releases...)
	}
	return all
}

// Render adds the manifests of each release to its bundle, unless it has an obstacle.
func Render(bundles []*Bundle, progress func(done, total int)) error {
	all := ReleasesOf(bundles)
	count := parallel.Counter(len(all), progress)
	rendered, err := parallel.Try(all, func(release *Release) ([]*yaml.Node, error) {
		defer count()
		if release.Obstacle != nil {
			return nil, nil
		}
		objects, err := release.Render(release.Values, true)
		return objects, release.Explain(err)
	})
	if err != nil {
		return err
	}
	for _, b := range bundles {
		for _, release := range b.Releases {
			b.addRelease(release, rendered[0])
			rendered = rendered[1:]
		}
	}
	return nil
}

func (b *Bundle) addRelease(release *Release, objects []*yaml.Node) {
	if release.Obstacle != nil {
		return
	}
	b.Followed = append(b.Followed, release.Origin)
	for _, object := range objects {
		b.Objects = append(b.Objects, at(release.Origin, object))
	}
}

// at returns an object with its origin's line.
func at(origin Origin, node *yaml.Node) Object {
	moved := *node
	moved.Line = origin.Line
	return Object{Node: &moved, Origin: origin}
}

// inNamespace puts an object that names none into a namespace.
func inNamespace(object *yaml.Node, namespace string) *yaml.Node {
	if namespace == "" || yamltree.Text(object, "metadata", "namespace") != "" || !yamltree.IsMap(yamltree.Get(object, "metadata")) {
		return object
	}
	return yamltree.Path{}.Join("metadata.namespace").Set(object, yamltree.String(namespace))
}
