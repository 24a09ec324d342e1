// Package build turns a repository into what would be deployed from it: it builds kustomizations, follows Flux and
// Argo CD to the paths that they name, and renders their releases.
//
// A build runs no plugin, reads no file outside the repository, and uses the network only to have helm pull a chart.
package build

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/source"
	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/plan"
)

// Options are how a repository is built.
type Options struct {
	Charts string // a folder of charts; may be empty
	Pull   bool
	Server source.Server

	// Compile returns the plan of a SetPlacement that a kustomization has under transformers.
	Compile func(file string, config *yaml.Node) (*plan.Plan, error)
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
	Plan      *plan.Plan // of its last SetPlacement; may be nil

	pointers []Object        // those of its Files
	used     map[string]bool // the real paths of the files and folders that it was built from
	err      error
}

// An Object is one that would be deployed.
type Object struct {
	Node *yaml.Node
	Origin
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
	return yamltree.Text(o.Node, "kind") == kind && filepath.Dir(yamltree.Text(o.Node, "apiVersion")) == group
}

// isPointer reports whether the object has Flux or Argo CD deploy a path.
func (o Object) isPointer() bool {
	return o.is(fluxKustomize, "Kustomization") || o.is(argo, "Application")
}

func (o Object) name() string {
	return yamltree.Text(o.Node, "metadata", "name")
}

func (o Object) namespace() string {
	return yamltree.Text(o.Node, "metadata", "namespace")
}

func (o Object) id() string {
	return yamltree.Text(o.Node, "kind") + "/" + o.namespace() + "/" + o.name()
}

// Repository returns the bundles of some files, of which some are from a folder. The last has those that no kustomization uses.
// Its releases are found, and not yet rendered.
func Repository(files []*repository.File, options Options) ([]*Bundle, error) {
	r := newRepo(files, options)
	bundles := parallel.Map(r.unusedKustomizations(files), func(dir string) *Bundle {
		b := &Bundle{Name: r.display(dir), used: map[string]bool{}}
		b.Objects, b.err = r.kustomize(b, dir, nil)
		b.err = cmp.Or(b.err, r.follow(b, b.Objects))
		return b
	})
	bundles = withoutThoseUsed(bundles)

	loose := r.looseBundles(r.unusedFiles(files, bundles))
	bundles = slices.DeleteFunc(bundles, func(b *Bundle) bool { return anyUses(loose, realPath(b.Name)) })
	bundles = append(bundles, loose...)

	var errs []error
	for _, b := range bundles {
		b.Releases = r.releasesIn(b, slices.Concat(b.pointers, b.Objects))
		b.Objects = slices.DeleteFunc(b.Objects, func(o Object) bool { return r.excluded[realPath(o.File)] })
		errs = append(errs, b.err)
	}
	for _, b := range loose {
		b.Files = r.unusedFiles(b.Files, loose)
	}
	return bundles, errors.Join(errs...)
}

// looseBundles makes one of the files that no kustomization uses, and follows its objects. Folders whose Flux
// Kustomizations or Applications have the same names are for different clusters, so each is a bundle before that one.
func (r *repo) looseBundles(files []*repository.File) []*Bundle {
	namesakes := namesakesByFolder(r.pointersIn(files))
	byFolder := map[string][]*repository.File{}
	rest := &Bundle{used: map[string]bool{}}
	for _, f := range files {
		if dir := filepath.Dir(f.Path); namesakes[dir] != "" {
			byFolder[dir] = append(byFolder[dir], f)
		} else {
			rest.Files = append(rest.Files, f)
		}
	}
	var bundles []*Bundle
	for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
		bundles = append(bundles, &Bundle{Name: dir, Files: byFolder[dir], used: map[string]bool{}})
	}
	bundles = append(bundles, rest)
	parallel.Each(bundles, func(b *Bundle) {
		b.pointers = r.pointersIn(b.Files)
		b.err = r.follow(b, b.pointers)
	})
	return slices.DeleteFunc(slices.Clone(bundles), func(b *Bundle) bool {
		file := realPath(namesakes[b.Name])
		return b != rest && !b.used[file] && anyUses(bundles, file)
	})
}

// namesakesByFolder returns a file from each folder that has a Flux Kustomization or an Application of the same name as another's.
func namesakesByFolder(objects []Object) map[string]string {
	namesakes, firstFile := map[string]string{}, map[string]string{}
	for _, o := range objects {
		if !o.isPointer() {
			continue
		}
		first := cmp.Or(firstFile[o.id()], o.File)
		firstFile[o.id()] = first
		if filepath.Dir(first) != filepath.Dir(o.File) {
			namesakes[filepath.Dir(first)] = first
			namesakes[filepath.Dir(o.File)] = o.File
		}
	}
	return namesakes
}

func anyUses(bundles []*Bundle, real string) bool {
	return slices.ContainsFunc(bundles, func(b *Bundle) bool { return b.used[real] })
}

// unusedKustomizations returns the folders of those that no other one names. A Component is never built by itself.
func (r *repo) unusedKustomizations(files []*repository.File) []string {
	dirs, named := map[string]bool{}, map[string]bool{}
	for _, f := range files {
		if f.Kind != "" || f.Root == "" || !kustomization.IsFile(f.Path) {
			continue
		}
		dir, k := realPath(filepath.Dir(f.Path)), kustomization.Parse(string(f.Text()))
		dirs[dir] = k.Kind != "Component"
		for _, entry := range slices.Concat(k.Resources, k.Components, k.Bases, k.Transformers, k.Generators) { //nolint:staticcheck // repositories still have bases
			named[realPath(filepath.Join(dir, entry))] = true
		}
	}
	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(dirs)), func(dir string) bool { return !dirs[dir] || named[dir] })
	// Kustomizations that only name each other are a cycle, which building one of them tells.
	reached := map[string]bool{}
	for _, dir := range unused {
		r.markNamed(dir, reached)
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		if dirs[dir] && !reached[dir] && r.markNamed(dir, reached) {
			unused = append(unused, dir)
		}
	}
	return unused
}

// markNamed marks a folder and all that its kustomization leads to. It reports whether one of those leads back to it.
func (r *repo) markNamed(start string, marked map[string]bool) (isCycle bool) {
	marked[start] = true
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		k, _ := kustomization.In(queue[0], r.textOf)
		for _, entry := range slices.Concat(k.Resources, k.Components, k.Bases) { //nolint:staticcheck // likewise
			dir := realPath(filepath.Join(queue[0], entry))
			isCycle = isCycle || dir == start
			if !marked[dir] {
				marked[dir] = true
				queue = append(queue, dir)
			}
		}
	}
	return isCycle
}

// withoutThoseUsed drops each bundle that Flux or Argo CD deploys as a part of another.
func withoutThoseUsed(bundles []*Bundle) []*Bundle {
	users := map[string][]*Bundle{}
	for _, b := range bundles {
		for path := range b.used {
			users[path] = append(users[path], b)
		}
	}
	return slices.DeleteFunc(slices.Clone(bundles), func(b *Bundle) bool {
		return slices.ContainsFunc(users[realPath(b.Name)], func(user *Bundle) bool {
			return user != b && (!b.used[realPath(user.Name)] || user.Name < b.Name)
		})
	})
}

// unusedFiles leaves out those that a bundle was built from, or that are in one of its charts.
func (r *repo) unusedFiles(files []*repository.File, bundles []*Bundle) []*repository.File {
	used := map[string]bool{}
	for _, b := range bundles {
		maps.Copy(used, b.used)
	}
	return slices.DeleteFunc(slices.Clone(files), func(f *repository.File) bool { return f.Root != "" && used[realPath(f.Path)] })
}

// Render adds the manifests of each release to its bundle, unless it has an obstacle.
func Render(bundles []*Bundle, progress func(done, total int)) error {
	var all []*Release
	for _, b := range bundles {
		all = append(all, b.Releases...)
	}
	count := parallel.Counter(len(all), progress)
	rendered, err := parallel.Try(all, func(release *Release) ([]*yaml.Node, error) {
		defer count()
		if release.Obstacle != nil {
			return nil, nil
		}
		objects, err := release.Render(release.Values, true)
		if err = release.Explain(err); err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", release.File, release.Line, err)
		}
		return objects, nil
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
		b.Objects = append(b.Objects, at(release.Origin, inNamespace(object, release.Namespace)))
	}
}

// at returns an object with its origin's line.
func at(origin Origin, node *yaml.Node) Object {
	moved := *node
	moved.Line = origin.Line
	return Object{&moved, origin}
}

// inNamespace puts an object that names none into a namespace.
func inNamespace(object *yaml.Node, namespace string) *yaml.Node {
	if namespace == "" || yamltree.Text(object, "metadata", "namespace") != "" || !yamltree.IsMap(yamltree.Get(object, "metadata")) {
		return object
	}
	return yamltree.Path{}.Join("metadata.namespace").Set(object, yamltree.String(namespace))
}
