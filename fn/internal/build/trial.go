package build

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/patch"
)

// A Trial builds an object that takes patches, with other patches than its file has.
type Trial struct {
	ReleaseName string // the one that Flux uses; empty unless the object is a HelmRelease

	repo     *repo
	carrier  Object
	dir      string        // that kustomize builds
	settings yamltree.Path // of what Flux or Argo CD adds to the kustomization; nil for a kustomization itself
	release  *Release
}

// nameKey is an annotation with the name that an object has when the patches apply.
const nameKey = "placement.fn/patched-as"

var recordName = types.Patch{
	Target: &types.Selector{AnnotationSelector: originKey},
	Patch:  `[{"op": "copy", "from": "/metadata/name", "path": "/metadata/annotations/placement.fn~1patched-as"}]`,
}

var errElsewhere = errors.New("its source is not in this repository")

// NewTrial returns one for an object of a file. Its error says why the object cannot be built here.
func NewTrial(file *repository.File, node *yaml.Node, options Options) (*Trial, error) {
	r := newRepo([]*repository.File{file}, options)
	t := &Trial{repo: r, carrier: Object{Node: node, Origin: Origin{file.Path, node.Line}, isLoose: true}}
	switch {
	case t.carrier.is(fluxHelm, "HelmRelease"):
		t.release = r.fluxRelease(t.carrier, r.pointersAround(file))
		if err := r.open(t.release); err != nil {
			return nil, err
		}
		t.ReleaseName = t.release.Name
		if u := t.release.Obstacle; u != nil {
			return nil, errors.New("it has " + u.What)
		}
	case t.carrier.is(fluxKustomize, "Kustomization"):
		t.settings = yamltree.Path{}.Key("spec")
		dir, isHere := r.pathOfFluxSource(t.carrier, r.pointersAround(file))
		t.dir = dir
		reference := yamltree.Get(node, "spec", "sourceRef")
		_, hasKustomization := r.kustomizationFile(t.dir)
		// Every repository has a root, so that path is no sign of this one.
		isAnyRoot := t.dir == r.root && !hasKustomization && yamltree.Text(reference, "name") != "flux-system"
		if isAnyRoot || !isHere {
			return nil, errElsewhere
		}
	case t.carrier.is(argo, "Application"):
		sources := argoSources(node)
		if len(sources) != 1 {
			return nil, errElsewhere
		}
		dir, isHere := r.pathOfArgoSource(sources[0].In(node))
		if !isHere {
			return nil, errElsewhere
		}
		t.dir = dir
		t.settings = sources[0].Key("kustomize")
	case yamltree.Text(node, "kind") == "FluxInstance":
		return nil, errElsewhere
	case yamltree.Text(node, "kind") == types.ComponentKind:
		return nil, errors.New("a Component is not built by itself")
	default:
		t.dir = repository.RealPath(filepath.Dir(file.Path))
	}
	return t, nil
}

// pointersAround returns the objects that those of a file may refer to. The nearer ones come later, and so count first.
func (r *repo) pointersAround(file *repository.File) []Object {
	dirs := []string{filepath.Dir(file.Path)}
	if _, err := os.Lstat(filepath.Join(r.root, ".git")); err == nil {
		dirs = slices.Insert(dirs, 0, r.root)
	}
	var all []*repository.File
	for _, dir := range dirs {
		if files, err := repository.Read([]string{dir}, nil, nil); err == nil { // a broken file elsewhere is no matter
			all = append(all, slices.DeleteFunc(files, func(f *repository.File) bool { return !r.holds(repository.RealPath(f.Path)) })...)
		}
	}
	return r.pointersIn(append(all, file))
}

// SourceKustomization returns the one that Flux or Argo CD adds the object's patches to, or nil.
func (t *Trial) SourceKustomization() *yaml.Node {
	if t.settings == nil {
		return nil
	}
	file, _ := t.repo.kustomizationFile(t.dir)
	objects, _ := stream.Cut([]byte(t.repo.textOf(file)), 1).Objects() // the build tells of any error
	return cmp.Or(objects...)
}

// Before returns the objects that are deployed without the patches of set-placement.
func (t *Trial) Before() ([]patch.Built, error) {
	return t.build(t.carrier.Node, false)
}

// After returns those that are deployed if the object is replaced by one with new patches.
func (t *Trial) After(written *yaml.Node) ([]patch.Built, error) {
	return t.build(written, true)
}

// Source returns the objects of the path or the chart alone. A kustomization is its own source.
func (t *Trial) Source() ([]patch.Built, error) {
	switch {
	case t.release != nil:
		return t.build(yamltree.Map(), false)
	case t.settings != nil:
		return t.build(t.settings.Set(t.carrier.Node, yamltree.Map()), false)
	}
	return t.Before()
}

// SourceAs returns the chart's objects under another release name, each with the name that it has under Flux's.
func (t *Trial) SourceAs(releaseName string, source []patch.Built) ([]patch.Built, error) {
	release := *t.release
	release.template.Release = releaseName
	other := Trial{release: &release}
	objects, err := other.Source()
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

func (t *Trial) build(node *yaml.Node, withOurPatches bool) ([]patch.Built, error) {
	build := t.kustomize
	if t.release != nil {
		build = t.render
	}
	nodes, err := build(node, withOurPatches)
	objects := make([]patch.Built, len(nodes))
	for i, n := range nodes {
		name := cmp.Or(yamltree.Text(n, "metadata", "annotations", nameKey), yamltree.Text(n, "metadata", "name"))
		objects[i] = patch.Built{Node: n, PatchedAs: name}
	}
	return objects, err
}

func (t *Trial) render(node *yaml.Node, withOurPatches bool) ([]*yaml.Node, error) {
	release := *t.release
	release.Node = node
	return release.Render(release.Values, withOurPatches)
}

// kustomize leaves variables as they are, as the input has them.
func (t *Trial) kustomize(node *yaml.Node, withOurPatches bool) ([]*yaml.Node, error) {
	settings := t.settings.In(node)
	items := slices.DeleteFunc(slices.Clone(yamltree.Items(yamltree.Get(settings, "patches"))), func(p *yaml.Node) bool {
		return !withOurPatches && patch.IsOurs(p)
	})
	patches, err := yamltree.Decode[[]types.Patch](yamltree.WithItems(nil, items))
	if err != nil {
		return nil, fmt.Errorf("patches: %w", err)
	}
	b := &Bundle{used: map[string]bool{}}
	objects, err := t.repo.kustomize(b, t.dir, nil, func(k *types.Kustomization, exists bool) {
		if t.settings == nil {
			k.Patches = slices.Concat(patches, []types.Patch{recordName})
			return
		}
		h := &host{Object: Object{Node: node}, settings: t.settings}
		if !exists {
			k.Resources = t.repo.resourcesFor(h, t.dir)
		}
		h.addSettings(k, slices.Concat([]types.Patch{recordName}, patches))
	})
	switch {
	case err != nil:
		return nil, err
	case len(b.Unreached) > 0:
		return nil, errors.New("the build would leave out " + b.Unreached[0].What)
	case len(objects) == 0:
		return nil, errors.New("it builds no object")
	}
	return nodesOf(objects), nil
}
