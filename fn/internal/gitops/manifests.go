package gitops

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/bundle"
)

// Manifests returns the files to print for some files, of which some are from directories. What a kustomization builds takes
// the place of its files, as one file for each object, with the path and line of the object's source. Unlike Expand,
// it follows no deployer, whose objects are manifests themselves, and it fails if a build leaves anything out.
func Manifests(files []*tree.File, options Options) ([]*tree.File, error) {
	var all []*tree.File
	seen := builtObjects{}
	for len(files) > 0 {
		root := files[0].Root
		count := slices.IndexFunc(files, func(f *tree.File) bool { return f.Root != root })
		if count < 0 {
			count = len(files)
		}
		some := files[:count]
		files = files[count:]
		if root != "" {
			var err error
			if some, err = (printer{New(tree.RepositoryOf(some), options).Builder, options.Fleet}).manifestsOf(some, seen); err != nil {
				return nil, err
			}
		}
		all = append(all, some...)
	}
	return all, nil
}

// A printer builds the kustomizations of one directory.
type printer struct {
	*kustomize.Builder
	fleet Fleet // may be nil
}

// manifestsOf takes the files of one directory. If that is a kustomization, it stands for its own build alone. Else it
// stands for each kustomization in it that no other uses, and for the files that are in no kustomization's folder.
func (p printer) manifestsOf(files []*tree.File, seen builtObjects) ([]*tree.File, error) {
	root := files[0].Root
	dirs := []string{tree.RealPath(root)}
	if !p.isKustomization(root) {
		dirs = OutlineOf(p.Tree).unusedKustomizations(p.kustomizationsOf(files))
	}
	bundles, err := parallel.Try(dirs, p.buildWhole)
	if err != nil {
		return nil, err
	}
	used := usedBy(bundles)
	var all []*tree.File
	for _, f := range files {
		folders := p.kustomizationFolders(f)
		for i, b := range bundles {
			if slices.Contains(folders, dirs[i]) { // its objects go where its first file was
				built, err := seen.filesFor(b, root)
				if err != nil {
					return nil, err
				}
				all = append(all, built...)
				b.built = nil
			}
		}
		switch {
		case f.Kind == bundle.Excluded:
			all = append(all, f)
		case used[tree.RealPath(f.Path)]:
		case len(folders) > 0 && f.Stream != nil:
			all = append(all, &tree.File{Path: f.Path, Root: root, Kind: bundle.Unused})
		default:
			all = append(all, f)
		}
	}
	return all, nil
}

// isKustomization reports whether a folder has a kustomization that the run does not exclude.
func (p printer) isKustomization(dir string) bool {
	real := tree.RealPath(dir)
	return p.HasKustomization(real) && !p.Excludes(real)
}

// kustomizationFolders returns the real paths of the folders with a kustomization, from a file's own up to its directory.
func (p printer) kustomizationFolders(f *tree.File) []string {
	var folders []string
	below, _ := filepath.Rel(f.Root, f.Path) // the path was made by joining the two
	for below != "." {
		below = filepath.Dir(below)
		if dir := filepath.Join(f.Root, below); p.isKustomization(dir) {
			folders = append(folders, tree.RealPath(dir))
		}
	}
	return folders
}

// kustomizationsOf returns the kustomizations beside and above some files. A listing lacks a kustomization whose name has no extension.
func (p printer) kustomizationsOf(files []*tree.File) []*tree.File {
	var kustomizations []*tree.File
	seen := map[string]bool{}
	for _, f := range files {
		for _, dir := range p.kustomizationFolders(f) {
			if f.Stream != nil && !seen[dir] {
				seen[dir] = true
				file, _ := p.KustomizationFile(dir)
				kustomizations = append(kustomizations, &tree.File{Stream: stream.Cut([]byte(p.TextOf(file)), 1), Path: file, Root: f.Root})
			}
		}
	}
	return kustomizations
}

// buildWhole builds a kustomization, and fails if any of it is out of reach.
func (p printer) buildWhole(dir string) (*Root, error) {
	b := newRoot(p.Display(dir))
	if p.fleet != nil {
		b.Server = func() helm.Server { return p.fleet.Server(nil) }
	}
	objects, err := p.Build(b.Record, dir, &kustomize.Overlay{Edit: sortAsKustomizeBuild})
	errs := []error{err}
	for _, u := range b.Unreached {
		errs = append(errs, fmt.Errorf("%s: line %d: the manifests would be incomplete, since the build leaves out %s. %s",
			u.File, u.Line, u.What, u.Remedy))
	}
	if b.Settings != nil && b.Settings.Plan.Embedded {
		errs = append(errs, fmt.Errorf("%s: the build does not carry out a SetPlacement with `embedded`. Pipe in `kustomize build`", b.Name))
	}
	b.built = step{root: b}.with(slices.DeleteFunc(objects, func(o manifest.Object) bool { return p.ExcludesFile(o.File) }))
	return b, errors.Join(errs...)
}

// sortAsKustomizeBuild puts Namespaces and CustomResourceDefinitions before the objects that need them, unless the
// kustomization has an order of its own. The kustomize program does so, and its library does not.
func sortAsKustomizeBuild(k *types.Kustomization, _ bool) {
	if k.SortOptions == nil {
		k.SortOptions = &types.SortOptions{Order: types.LegacySortOrder}
	}
}

// builtObjects has each object that was built so far, by its id.
type builtObjects map[string]builtObject

type builtObject struct {
	node   *yaml.Node
	bundle string
}

// filesFor returns a file for each of a bundle's objects that no earlier bundle has. It fails if two bundles differ on an
// object, as overlays for different clusters do.
func (seen builtObjects) filesFor(b *Root, root string) ([]*tree.File, error) {
	var files []*tree.File
	for _, o := range b.built {
		node := kustomize.WithoutOrigin(o.Node)
		earlier, isRepeated := seen[o.ID()]
		switch {
		case !isRepeated:
			seen[o.ID()] = builtObject{node, b.Name}
			isGeneratedSecret := o.Is("", "Secret") && kustomize.IsGenerated(o.Object)
			text := stream.Cut(document.Format(node), o.Line)
			files = append(files, &tree.File{Stream: text, Path: o.File, Root: root, IsGeneratedSecret: isGeneratedSecret})
		case !yamltree.Equal(earlier.node, node):
			return nil, fmt.Errorf("%s and %s each build their own %s/%s, so they cannot be applied together; name only one of the two folders",
				earlier.bundle, b.Name, o.Kind(), o.Name())
		}
	}
	return files, nil
}
