package edit

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/patch"
)

// A PatchTrial builds an object that takes patches, with other patches than its file has.
type PatchTrial struct {
	ReleaseName string // as the deployer names the release; empty unless the object is a release

	builder *kustomize.Builder
	carrier manifest.Object
	release *gitops.Release // nil unless the carrier is a release
	dir     string          // that kustomize builds, if it is not

	// folderOf returns how the deployer builds dir for a version of the carrier. It is nil for a kustomization itself.
	folderOf func(carrier *yaml.Node) gitops.Folder
}

var errElsewhere = errors.New("its source is not in this repository")

// NewPatchTrial takes an object of a file. Its error says why the object cannot be built here.
func NewPatchTrial(file *tree.File, node *yaml.Node, options gitops.Options) (*PatchTrial, error) {
	repository := tree.RepositoryOf([]*tree.File{file})
	expansion := gitops.New(repository, options)
	carrier := manifest.Object{Node: node, Origin: manifest.Origin{File: file.Path, Line: node.Line}, IsLoose: true}
	t := &PatchTrial{builder: expansion.Builder, carrier: carrier}
	kind, deployer := options.Deployers.KindOf(carrier)
	switch {
	case carrier.Kind() == types.ComponentKind:
		return nil, errors.New("a Component is not built by itself")
	case deployer == nil:
		t.dir = tree.RealPath(filepath.Dir(file.Path))
		return t, nil
	case !kind.Deploys():
		return nil, errElsewhere
	}
	env := gitops.Env{Repository: repository, Known: gitops.CatalogOf(options.Deployers.ObjectsIn(repository.FilesAround(file)))}
	if kind.DeploysFolders {
		return t, t.takeFolder(deployer, env)
	}
	return t, t.takeRelease(deployer.Releases(carrier, env)[0], expansion)
}

func (t *PatchTrial) takeFolder(deployer gitops.Deployer, env gitops.Env) error {
	folders := deployer.Folders(t.carrier, env)
	if len(folders) != 1 || folders[0].Path == "" || folders[0].IsGuess {
		return errElsewhere
	}
	t.dir = folders[0].Path
	t.folderOf = func(carrier *yaml.Node) gitops.Folder {
		return deployer.Folders(manifest.Object{Node: carrier, Origin: t.carrier.Origin}, env)[0]
	}
	return nil
}

func (t *PatchTrial) takeRelease(release *gitops.Release, expansion *gitops.Expansion) error {
	if err := expansion.OpenChart(release); err != nil {
		return err
	}
	if release.Obstacle != nil {
		return errors.New("it has " + release.Obstacle.What)
	}
	t.release = release
	t.ReleaseName = release.ReleaseName
	return nil
}

// SourceKustomization returns the kustomization that the deployer adds the object's patches to, or nil.
func (t *PatchTrial) SourceKustomization() *yaml.Node {
	if t.folderOf == nil {
		return nil
	}
	file, _ := t.builder.KustomizationFile(t.dir)
	objects, _ := stream.Cut([]byte(t.builder.TextOf(file)), 1).Objects() // the build tells of any error
	return cmp.Or(objects...)
}

// Before returns the objects that are deployed without the patches of set-placement.
func (t *PatchTrial) Before() ([]patch.Built, error) {
	return t.build(t.carrier.Node, false)
}

// After returns the objects that are deployed by a version of the carrier with new patches.
func (t *PatchTrial) After(written *yaml.Node) ([]patch.Built, error) {
	return t.build(written, true)
}

// Source returns the objects of the path or the chart alone. A kustomization is its own source.
func (t *PatchTrial) Source() ([]patch.Built, error) {
	switch {
	case t.release != nil:
		return t.build(yamltree.Map(), false)
	case t.folderOf != nil:
		return t.buildFolder(gitops.Folder{Manifests: t.folderOf(t.carrier.Node).Manifests}, nil)
	}
	return t.Before()
}

// SourceAs returns the chart's objects under another release name, each with the name that it has in source.
func (t *PatchTrial) SourceAs(releaseName string, source []patch.Built) ([]patch.Built, error) {
	objects, err := (&PatchTrial{release: t.release.Named(releaseName)}).Source()
	if err != nil {
		return nil, err
	}
	isSameKind := func(a, b patch.Built) bool { return yamltree.Text(a.Node, "kind") == yamltree.Text(b.Node, "kind") }
	if !slices.EqualFunc(objects, source, isSameKind) {
		return nil, fmt.Errorf("as the release %s the chart has other objects", releaseName)
	}
	for i := range objects {
		objects[i].PatchedAs = source[i].PatchedAs
	}
	return objects, nil
}

// build leaves variables as they are, as the input has them.
func (t *PatchTrial) build(carrier *yaml.Node, withOurPatches bool) ([]patch.Built, error) {
	if t.release != nil {
		objects, err := t.release.WithPostRenderersOf(carrier).Render(t.release.Values, withOurPatches)
		return asBuilt(objects), err
	}
	folder := gitops.Folder{Settings: gitops.Settings{PatchesAt: yamltree.Path{}.Key("patches")}}
	if t.folderOf != nil {
		folder = t.folderOf(carrier)
	}
	patches, err := gitops.PatchesIn(folder.Settings.PatchesAt.In(carrier), withOurPatches)
	switch {
	case err != nil:
		return nil, fmt.Errorf("patches: %w", err)
	case t.folderOf != nil:
		return t.buildFolder(folder, patches)
	}
	return t.buildWith(&kustomize.Overlay{Edit: func(k *types.Kustomization, _ bool) {
		k.Patches = slices.Concat(patches, []types.Patch{kustomize.RecordName()})
	}})
}

func (t *PatchTrial) buildFolder(folder gitops.Folder, patches []types.Patch) ([]patch.Built, error) {
	return t.buildWith(&kustomize.Overlay{Edit: func(k *types.Kustomization, exists bool) {
		folder.AddSettings(k, exists)
		k.Patches = slices.Concat(k.Patches, []types.Patch{kustomize.RecordName()}, patches)
	}})
}

func (t *PatchTrial) buildWith(overlay *kustomize.Overlay) ([]patch.Built, error) {
	record := kustomize.NewRecord()
	objects, err := t.builder.Build(record, t.dir, overlay)
	switch {
	case err != nil:
		return nil, err
	case len(record.Unreached) > 0:
		return nil, errors.New("the build would leave out " + record.Unreached[0].What)
	case len(objects) == 0:
		return nil, errors.New("it builds no object")
	}
	return asBuilt(manifest.NodesOf(objects)), nil
}

// asBuilt gives each object the name that it had when the patches applied.
func asBuilt(objects []*yaml.Node) []patch.Built {
	built := make([]patch.Built, len(objects))
	for i, object := range objects {
		built[i] = patch.Built{Node: object, PatchedAs: kustomize.RecordedName(object)}
	}
	return built
}
