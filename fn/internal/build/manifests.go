package build

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/bundle"
)

// Manifests returns the files to print for some files, of which some are from directories. What a kustomization builds takes
// the place of its files, as one file for each object, with the path and line of the object's source. Unlike Repository,
// it does not follow Flux or Argo CD, whose objects are manifests themselves, and it fails if a build leaves anything out.
func Manifests(files []*repository.File, options Options) ([]*repository.File, error) {
	var all []*repository.File
	seen := builtObjects{}
	for len(files) > 0 {
		root := files[0].Root
		count := slices.IndexFunc(files, func(f *repository.File) bool { return f.Root != root })
		if count < 0 {
			count = len(files)
		}
		some := files[:count]
		files = files[count:]
		if root != "" {
			var err error
			if some, err = newRepo(some, options).manifestsOf(some, seen); err != nil {
				return nil, err
			}
		}
		all = append(all, some...)
	}
	return all, nil
}

// manifestsOf takes the files of one directory. If that is a kustomization, it stands for its own build alone. Else it
// stands for each kustomization in it that no other uses, and for the files that are in no kustomization's folder.
func (r *repo) manifestsOf(files []*repository.File, seen builtObjects) ([]*repository.File, error) {
	root := files[0].Root
	dirs := []string{repository.RealPath(root)}
	if !r.isKustomization(root) {
		dirs = r.unusedKustomizations(r.kustomizationsOf(files))
	}
	bundles, err := parallel.Try(dirs, r.buildWhole)
	if err != nil {
		return nil, err
	}
	used := usedBy(bundles)
	var all []*repository.File
	for _, f := range files {
		folders := r.kustomizationFolders(f)
		for i, b := range bundles {
			if slices.Contains(folders, dirs[i]) { // its objects go where its first file was
				built, err := seen.filesFor(b, root)
				if err != nil {
					return nil, err
				}
				all = append(all, built...)
				b.Objects = nil
			}
		}
		switch {
		case f.Kind == bundle.Excluded:
			all = append(all, f)
		case used[repository.RealPath(f.Path)]:
		case len(folders) > 0 && f.Stream != nil:
			all = append(all, &repository.File{Path: f.Path, Root: root, Kind: bundle.Unused})
		default:
			all = append(all, f)
		}
	}
	return all, nil
}

// isKustomization reports whether a folder has a kustomization that the run does not exclude.
func (r *repo) isKustomization(dir string) bool {
	real := repository.RealPath(dir)
	_, exists := r.kustomizationFile(real)
	return exists && !r.excludes(real)
}

// kustomizationFolders returns the real paths of the folders with a kustomization, from a file's own up to its directory.
func (r *repo) kustomizationFolders(f *repository.File) []string {
	var folders []string
	below, _ := filepath.Rel(f.Root, f.Path) // the path was made by joining the two
	for below != "." {
		below = filepath.Dir(below)
		if dir := filepath.Join(f.Root, below); r.isKustomization(dir) {
			folders = append(folders, repository.RealPath(dir))
		}
	}
	return folders
}

// kustomizationsOf returns the kustomizations beside and above some files. A listing lacks a kustomization whose name has no extension.
func (r *repo) kustomizationsOf(files []*repository.File) []*repository.File {
	var kustomizations []*repository.File
	seen := map[string]bool{}
	for _, f := range files {
		for _, dir := range r.kustomizationFolders(f) {
			if f.Stream != nil && !seen[dir] {
				seen[dir] = true
				file, _ := r.kustomizationFile(dir)
				kustomizations = append(kustomizations, &repository.File{Stream: stream.Cut([]byte(r.textOf(file)), 1), Path: file, Root: f.Root})
			}
		}
	}
	return kustomizations
}

// buildWhole builds a kustomization, and fails if any of it is out of reach.
func (r *repo) buildWhole(dir string) (*Bundle, error) {
	b := &Bundle{Name: r.display(dir), used: map[string]bool{}}
	objects, err := r.kustomize(b, dir, nil, sortAsKustomizeBuild)
	errs := []error{err}
	for _, u := range b.Unreached {
		errs = append(errs, fmt.Errorf("%s: line %d: the manifests would be incomplete, since the build leaves out %s. %s", u.File, u.Line, u.What, u.Remedy))
	}
	if b.Settings != nil && b.Settings.Plan.Embedded {
		errs = append(errs, fmt.Errorf("%s: the build does not carry out a SetPlacement with `embedded`. Pipe in `kustomize build`", b.Name))
	}
	b.Objects = slices.DeleteFunc(objects, r.isExcluded)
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
func (seen builtObjects) filesFor(b *Bundle, root string) ([]*repository.File, error) {
	var files []*repository.File
	for _, o := range b.Objects {
		node := withoutOrigin(o.Node)
		earlier, isRepeated := seen[o.id()]
		switch {
		case !isRepeated:
			seen[o.id()] = builtObject{node, b.Name}
			isGeneratedSecret := o.is("", "Secret") && annotationsPath.Key(originKey).In(o.Node) == nil
			files = append(files, &repository.File{Stream: stream.Cut(document.Format(node), o.Line), Path: o.File, Root: root, IsGeneratedSecret: isGeneratedSecret})
		case !yamltree.Equal(earlier.node, node):
			return nil, fmt.Errorf("%s and %s each build their own %s/%s, so they cannot be applied together; name only one of the two folders",
				earlier.bundle, b.Name, o.kind(), o.name())
		}
	}
	return files, nil
}

// withoutOrigin removes the annotations that carry an origin or a layer, also where a build has copied them,
// and each map that held nothing else.
func withoutOrigin(n *yaml.Node) *yaml.Node {
	for key, value := range yamltree.Entries(n) {
		rest := withoutOrigin(value)
		if key == originKey || strings.HasPrefix(key, layerPrefix) || rest != value && len(rest.Content) == 0 {
			rest = nil
		}
		n = yamltree.With(n, key, rest)
	}
	for i, item := range yamltree.Items(n) {
		n = yamltree.Path{}.Item(i).Set(n, withoutOrigin(item))
	}
	return n
}
