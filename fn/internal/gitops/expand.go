// Package gitops expands a repository into what would be deployed from it, and where. It builds the kustomizations that nothing
// uses, follows each deployer to the folders and charts that it names, and goes on until nothing new appears.
//
// An expansion runs no plugin, reads no file outside the repository, and uses the network only to pull a chart or a remote base.
package gitops

import (
	"cmp"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/fetch"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/check"
)

// Options are how a repository is expanded.
type Options struct {
	Deployers Deployers
	Charts    string       // a folder of charts; may be empty
	Remotes   *fetch.Store // whose Pull holds for charts too
	Fleet     Fleet        // may be nil

	Scope   *process.Scope  // owns the programs and the copies of charts
	Workers *kustomize.Pool // build the kustomizations
	Renders *helm.Cache     // may be nil

	WorkingTree tree.Tree // as in helm.Store

	TraceLayers bool // so that the objects can be edited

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
	catalog Catalog           // of the written objects

	bootstrapped map[string]bool // the real paths of the folders from which a deployer starts
}

// New returns an Expansion that has built nothing yet.
func New(repository *tree.Repository, options Options) *Expansion {
	builder := &kustomize.Builder{Repository: repository, Workers: options.Workers, Remotes: options.Remotes, Compile: options.Compile}
	builder.TracesLayers = options.TraceLayers
	charts := &helm.Store{
		Scope: options.Scope, Tree: repository.Unedited(), Folder: options.Charts, Pull: options.Remotes.Pull,
		Cache: options.Renders, WorkingTree: options.WorkingTree,
	}
	return &Expansion{Builder: builder, options: options, charts: charts, bootstrapped: map[string]bool{}}
}

// DeployingKinds names the kinds of the objects that deploy folders or install charts.
func (e *Expansion) DeployingKinds() []string {
	return e.options.Deployers.kindNames(Kind.Deploys)
}

// Build follows a repository as far as it can without a chart. The releases are found, and not opened. A root that fails
// keeps its error.
func Build(repository *tree.Repository, options Options) *Expansion {
	e := New(repository, options)
	e.Builder.Charts = e.charts
	e.written = options.Deployers.ObjectsIn(repository.Files)
	e.catalog = CatalogOf(e.written)
	e.buildRoots()
	e.followBootstraps()
	e.findReleases()
	return e
}

// Expand returns all that a repository deploys, and the errors of the builds and renders that fail by themselves. After any other error,
// such as a limit, it returns no destination. progress counts the renders.
func Expand(repository *tree.Repository, options Options, progress func(done, total int)) ([]*Destination, error) {
	e := Build(repository, options)
	if err := e.Follow(func(*Release) bool { return true }, progress); err != nil {
		return nil, err
	}
	for _, root := range e.Roots {
		root.Unreached = append(root.Unreached, root.possibleAliases()...)
	}
	return e.Destinations(), e.Err()
}

// Follow renders the wanted releases, and follows what they deploy. It returns only an error that ends the expansion.
func (e *Expansion) Follow(isWanted func(*Release) bool, progress func(done, total int)) error {
	for !isFatal(e.Err()) {
		pending := slices.DeleteFunc(e.Releases(), func(r *Release) bool { return r.isRendered || !isWanted(r) })
		if len(pending) == 0 {
			for _, root := range e.Roots {
				root.Unreached = append(root.Unreached, e.unfollowedNamesakes(root)...)
			}
			e.excuseWhatNothingDeploys()
			return nil
		}
		if err := e.render(pending, progress); err != nil {
			return err
		}
		parallel.Each(e.Roots, e.work)
		e.dropWhatOthersDeploy()
		e.followBootstraps()
		e.findReleases()
	}
	return e.Err()
}

// isFatal reports whether an error ends the expansion.
func isFatal(err error) bool {
	return limit.Is(err) || errors.Is(err, process.ErrInterrupted)
}

// hasDeployer reports whether some file of the run has an object that deploys a folder.
func (e *Expansion) hasDeployer() bool {
	return slices.ContainsFunc(e.written, func(o manifest.Object) bool { return e.kindOf(o).leadsToFolders() })
}

// excuseWhatNothingDeploys takes the error from each kustomization that is broken, that nothing deploys, and that deploys nothing.
// In a repository with no deployer, any kustomization may be applied by hand.
func (e *Expansion) excuseWhatNothingDeploys() {
	for _, root := range e.Roots {
		if root.Err == nil || root.files != nil || len(root.built) > 0 || !e.hasDeployer() {
			continue
		}
		dir := tree.RealPath(root.Name)
		leadsToMore := func(o manifest.Object) bool {
			file := tree.RealPath(o.File)
			return e.kindOf(o).leadsToFolders() && (root.Used[file] || tree.IsBelow(dir, file))
		}
		if !slices.ContainsFunc(e.written, leadsToMore) {
			root.Err = nil
			root.isBroken = true
		}
	}
}

// Err joins the errors of the builds and renders that have failed.
func (e *Expansion) Err() error {
	var errs []error
	for _, root := range e.Roots {
		errs = append(errs, root.Err)
	}
	return errors.Join(errs...)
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
	type render struct {
		objects []*yaml.Node
		err     error
	}
	renders := parallel.Map(releases, func(release *Release) render {
		defer count()
		if release.Obstacle != nil {
			return render{}
		}
		objects, err := release.Render(release.Values, true)
		return render{objects, release.Explain(err)}
	})
	for i, release := range releases {
		release.isRendered = true
		root := release.position.root
		if err := renders[i].err; err != nil {
			root.Err = errors.Join(root.Err, err)
			release.Block("which does not render", "Correct it.")
		}
		destination := e.destinationOf(release.Object)
		if len(renders[i].objects) > 0 {
			root.noteCluster(release.position, destination, release.Object)
		}
		next := release.position.next(destination.Name)
		next.isFromChart = true
		next.from = source{release.Node, release.Source}
		for _, node := range renders[i].objects {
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

func (e *Expansion) envWith(known Catalog) Env {
	return Env{
		Repository: e.Builder.Repository, Known: known, Written: e.catalog, Scope: e.options.Scope, Workers: e.options.Workers, remotes: e.options.Remotes,
	}
}
