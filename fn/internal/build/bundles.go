package build

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/internal/parallel"
)

// This file tells which kustomizations and files of a repository are a bundle.

// bundles fails if a bundle does not build.
func (r *repo) bundles(files []*repository.File) ([]*Bundle, error) {
	bundles := r.bundlesWithErrors(files)
	if err := errorOf(bundles); err != nil {
		return nil, err
	}
	return bundles, nil
}

func errorOf(bundles []*Bundle) error {
	var errs []error
	for _, b := range bundles {
		errs = append(errs, b.err)
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("%w. To judge the rest, --exclude its folder", err)
	}
	return nil
}

// bundlesWithErrors leaves the charts of their releases unread. A kustomization that Flux or Argo CD seems to point to waits, and
// is built by itself only if they have not built it.
func (r *repo) bundlesWithErrors(files []*repository.File) []*Bundle {
	r.written = r.pointersIn(files)
	pointedTo := r.foldersPointedTo()
	var first, waiting []string
	for _, dir := range r.unusedKustomizations(files) {
		if pointedTo.hold(dir) {
			waiting = append(waiting, dir)
		} else {
			first = append(first, dir)
		}
	}
	bundles := parallel.Map(first, r.bundleOf)
	waiting = withoutUsed(waiting, bundles)
	loose := r.looseBundles(unusedFiles(files, slices.Concat(bundles, parallel.Map(waiting, r.unbuiltBundleOf))), pointedTo)
	bundles = append(bundles, parallel.Map(withoutUsed(waiting, loose), r.bundleOf)...)

	bundles = slices.DeleteFunc(withoutThoseUsed(bundles), func(b *Bundle) bool { return anyUses(loose, repository.RealPath(b.Name)) })
	slices.SortFunc(bundles, func(a, b *Bundle) int { return cmp.Compare(a.Name, b.Name) })
	bundles = append(bundles, loose...)

	used := usedBy(bundles)
	for _, b := range bundles {
		b.Releases = r.releasesIn(b, used)
		b.Objects = slices.DeleteFunc(b.Objects, r.isExcluded)
	}
	for _, b := range loose {
		b.Files = unusedFiles(b.Files, bundles)
	}
	return bundles
}

func (r *repo) isExcluded(o Object) bool {
	return len(r.excluded) > 0 && r.excluded[repository.RealPath(o.File)]
}

// excludes reports whether the run passes over a file, or a folder's kustomization.
func (r *repo) excludes(real string) bool {
	file, _ := r.kustomizationFile(real)
	return r.excluded[real] || r.excluded[repository.RealPath(file)]
}

func (r *repo) bundleOf(dir string) *Bundle {
	b := &Bundle{Name: r.display(dir), used: map[string]bool{}}
	b.Objects, b.err = r.kustomize(b, dir, nil, nil)
	b.err = cmp.Or(b.err, r.follow(b, b.Objects, b.Objects))
	return b
}

// unbuiltBundleOf returns one that only knows the files of a kustomization.
func (r *repo) unbuiltBundleOf(dir string) *Bundle {
	b := &Bundle{used: map[string]bool{}}
	_, _ = r.newRun(b).prepare(dir, nil, nil) // its build tells of any error
	return b
}

// pointedFolders has the files that name each folder, by real path.
type pointedFolders map[string][]string

// foldersPointedTo goes by what the files say, before any build.
func (r *repo) foldersPointedTo() pointedFolders {
	folders := pointedFolders{}
	for _, o := range r.written {
		var dirs []string
		switch {
		case o.is(fluxKustomize, "Kustomization"):
			if dir, isHere := r.pathOfFluxSource(o, r.written); isHere {
				dirs = append(dirs, dir)
			}
		case o.is(argo, "Application"):
			for _, source := range argoSources(o.Node) {
				if dir, isHere := r.pathOfArgoSource(source.In(o.Node)); isHere {
					dirs = append(dirs, dir)
				}
			}
		}
		for _, dir := range dirs {
			folders[dir] = append(folders[dir], repository.RealPath(o.File))
		}
	}
	return folders
}

// hold reports whether a file elsewhere names a path, or a folder above it.
func (folders pointedFolders) hold(real string) bool {
	for dir := real; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if slices.ContainsFunc(folders[dir], func(file string) bool { return !isBelow(real, file) }) {
			return true
		}
	}
	return false
}

// looseBundles makes one of the files that no kustomization uses, and follows its objects. Folders whose objects of Flux,
// Argo CD or k3s have the same names are for different clusters, so each is a bundle before that one.
func (r *repo) looseBundles(files []*repository.File, pointedTo pointedFolders) []*Bundle {
	namesakes := namesakesByFolder(r.writtenIn(files))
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
	parallel.Each(bundles, func(b *Bundle) { b.err = r.followFiles(b, pointedTo) })
	return slices.DeleteFunc(slices.Clone(bundles), func(b *Bundle) bool {
		file := repository.RealPath(namesakes[b.Name])
		return b != rest && !b.used[file] && anyUses(bundles, file)
	})
}

// followFiles starts with the objects that no other one deploys, since that one may patch them.
func (r *repo) followFiles(b *Bundle, pointedTo pointedFolders) error {
	b.pointers = r.writtenIn(b.Files)
	first := slices.DeleteFunc(slices.Clone(b.pointers), func(o Object) bool { return pointedTo.hold(repository.RealPath(o.File)) })
	if err := r.follow(b, first, b.pointers); err != nil {
		return err
	}
	rest := slices.DeleteFunc(slices.Clone(b.pointers), func(o Object) bool { return b.used[repository.RealPath(o.File)] })
	return r.follow(b, rest, slices.Concat(b.pointers, b.Objects))
}

func (r *repo) writtenIn(files []*repository.File) []Object {
	paths := map[string]bool{}
	for _, f := range files {
		paths[f.Path] = true
	}
	return slices.DeleteFunc(slices.Clone(r.written), func(o Object) bool { return !paths[o.File] })
}

// namesakesByFolder returns a file from each folder that has a Flux Kustomization, an Application or a release of the same name as another's.
func namesakesByFolder(objects []Object) map[string]string {
	namesakes, firstFile := map[string]string{}, map[string]string{}
	for _, o := range objects {
		if !o.isPointer() && !o.isRelease() {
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
		dir, k := repository.RealPath(filepath.Dir(f.Path)), kustomization.Parse(string(f.Text()))
		dirs[dir] = k.Kind != "Component"
		for _, entry := range slices.Concat(k.Resources, k.Components, k.Bases, k.Transformers, k.Generators) { //nolint:staticcheck // repositories still have bases
			named[repository.RealPath(filepath.Join(dir, entry))] = true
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
			dir := repository.RealPath(filepath.Join(queue[0], entry))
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
		return slices.ContainsFunc(users[repository.RealPath(b.Name)], func(user *Bundle) bool {
			return user != b && (!b.used[repository.RealPath(user.Name)] || user.Name < b.Name)
		})
	})
}

func usedBy(bundles []*Bundle) map[string]bool {
	used := map[string]bool{}
	for _, b := range bundles {
		maps.Copy(used, b.used)
	}
	return used
}

func withoutUsed(dirs []string, bundles []*Bundle) []string {
	used := usedBy(bundles)
	return slices.DeleteFunc(dirs, func(dir string) bool { return used[dir] })
}

// unusedFiles leaves out those that a bundle was built from, or that are in one of its charts.
func unusedFiles(files []*repository.File, bundles []*Bundle) []*repository.File {
	used := usedBy(bundles)
	return slices.DeleteFunc(slices.Clone(files), func(f *repository.File) bool { return f.Root != "" && used[repository.RealPath(f.Path)] })
}
