// Package gitops expands a repository into what would be deployed from it, and where. It builds the kustomizations that nothing
// uses, follows each deployer to the folders and charts that it names, and goes on until nothing new appears.
//
// An expansion runs no plugin, reads no file outside the repository, and uses the network only to have helm pull a chart.
package gitops

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/check"
)

// Options are how a repository is expanded.
type Options struct {
	Deployers Deployers
	Charts    string // a folder of charts; may be empty
	Pull      bool
	Server    helm.Server

	Scope   *process.Scope  // owns the programs and the copies of charts
	Workers *kustomize.Pool // build the kustomizations

	TraceLayers bool // so that the releases can be edited

	// Compile returns the settings of a SetPlacement that a kustomization has under transformers.
	Compile func(file string, config *yaml.Node) (check.Destination, error)
}

// An Expansion is what one state of a repository deploys.
type Expansion struct {
	Builder *kustomize.Builder
	Roots   []*Root // the last has the files that nothing uses

	options Options
	charts  *helm.Store
	written []manifest.Object // of the deployers' kinds, in the repository's files
}

// New returns an Expansion that has built nothing yet.
func New(repository *tree.Repository, options Options) *Expansion {
	builder := &kustomize.Builder{Repository: repository, Workers: options.Workers, Compile: options.Compile}
	if options.TraceLayers {
		builder.TracedKinds = options.Deployers.kindNames(func(k Kind) bool { return k.InstallsCharts })
	}
	charts := &helm.Store{Scope: options.Scope, Tree: tree.Tree{Root: repository.Root}, Folder: options.Charts, Pull: options.Pull}
	return &Expansion{Builder: builder, options: options, charts: charts}
}

// Build follows a repository as far as it can without a chart. The releases are found, and not opened. A root that fails
// keeps its error.
func Build(repository *tree.Repository, options Options) *Expansion {
	e := New(repository, options)
	e.written = options.Deployers.ObjectsIn(repository.Files)
	e.buildRoots()
	e.findReleases()
	return e
}

// Expand returns all that a repository deploys. progress counts the renders.
func Expand(repository *tree.Repository, options Options, progress func(done, total int)) ([]*Destination, error) {
	e := Build(repository, options)
	for e.Err() == nil {
		pending := slices.DeleteFunc(e.Releases(), func(r *Release) bool { return r.isRendered })
		if len(pending) == 0 {
			for _, root := range e.Roots {
				root.Unreached = append(root.Unreached, root.possibleAliases()...)
			}
			return e.Destinations(), nil
		}
		if err := e.render(pending, progress); err != nil {
			return nil, err
		}
		parallel.Each(e.Roots, e.work)
		e.dropWhatOthersDeploy()
		e.findReleases()
	}
	return nil, e.Err()
}

// Err joins the errors of the roots that do not build.
func (e *Expansion) Err() error {
	var errs []error
	for _, root := range e.Roots {
		errs = append(errs, root.Err)
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("%w. To judge the rest, --exclude its folder", err)
	}
	return nil
}

// Releases returns the releases of all the roots.
func (e *Expansion) Releases() []*Release {
	var all []*Release
	for _, root := range e.Roots {
		all = append(all, root.Releases...)
	}
	return all
}

// render puts the objects of each release on its root's work list.
func (e *Expansion) render(releases []*Release, progress func(done, total int)) error {
	if err := cmp.Or(parallel.Map(releases, e.OpenChart)...); err != nil {
		return err
	}
	count := parallel.Counter(len(releases), progress)
	renders, err := parallel.Try(releases, func(release *Release) ([]*yaml.Node, error) {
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
	for i, release := range releases {
		release.isRendered = true
		root := release.position.root
		destination := e.destinationOf(release.Object)
		if len(renders[i]) > 0 {
			root.noteCluster(release.position, destination, release.Object)
		}
		next := release.position.next(destination.Name)
		next.isFromChart = true
		for _, node := range renders[i] {
			release.rendered = append(release.rendered, deployed{manifest.At(release.Origin, node), next})
		}
		root.learn(release.rendered)
		root.queue = append(root.queue, release.rendered...)
	}
	return nil
}

func (e *Expansion) destinationOf(o manifest.Object) Cluster {
	_, deployer := e.options.Deployers.KindOf(o)
	return deployer.Destination(o)
}

func (e *Expansion) kindOf(o manifest.Object) Kind {
	kind, _ := e.options.Deployers.KindOf(o)
	return kind
}

func (e *Expansion) envWith(known []manifest.Object) Env {
	return Env{Repository: e.Builder.Repository, Known: known, Written: e.written}
}
