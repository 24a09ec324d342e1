package build

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"sigs.k8s.io/kustomize/api/types"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/bundle"
)

// The API groups of the hosts.
const (
	fluxKustomize = "kustomize.toolkit.fluxcd.io"
	fluxHelm      = "helm.toolkit.fluxcd.io"
	argo          = "argoproj.io"
	k3sHelm       = "helm.cattle.io"
)

// pointersIn returns the objects of some files that name a path or a chart, and those that they may refer to.
func (r *repo) pointersIn(files []*repository.File) []Object {
	kinds := []string{
		"Kustomization", "Application", "ApplicationSet", "HelmRelease", "HelmChart", "HelmChartConfig",
		"GitRepository", "HelmRepository", "OCIRepository", "ArtifactGenerator", "ConfigMap",
	}
	var objects []Object
	for _, f := range files {
		if f.Kind != "" && f.Kind != bundle.Sealed {
			continue
		}
		for _, node := range f.Find(kinds) {
			objects = append(objects, Object{Node: node, Origin: Origin{f.Path, node.Line}, isLoose: true})
		}
	}
	return objects
}

// follow adds to a bundle what some Flux Kustomizations and Argo CD Applications deploy from this repository, and what
// those in that deploy. They may refer to the known objects.
func (r *repo) follow(b *Bundle, pointers, known []Object) error {
	known = slices.Clone(known)
	if b.followed == nil {
		b.followed = map[string]bool{}
	}
	inBundle := map[string]int{}
	for i, o := range b.Objects {
		inBundle[o.id()] = i
	}
	for depth := 0; len(pointers) > 0; depth++ {
		var next []Object
		for _, pointer := range slices.Clone(pointers) {
			if !pointer.isPointer() || pointer.isSealed() || b.followed[pointer.id()] {
				continue
			}
			b.followed[pointer.id()] = true
			switch {
			case len(b.followed) > maxPaths:
				return fmt.Errorf("%s: it leads to more than the limit of %d paths", pointer.File, maxPaths)
			case depth > maxDepth:
				return fmt.Errorf("%s: its paths lead to each other more than the limit of %d times", pointer.File, maxDepth)
			}
			objects, err := r.deployedBy(b, pointer, known)
			if err != nil {
				return err
			}
			b.add(objects, otherCluster(pointer), inBundle)
			known = append(known, objects...)
			next = append(next, objects...)
		}
		pointers = next
	}
	return nil
}

// add puts objects in the place of those that the bundle has with their ids: a path may hold the very objects that name it.
func (b *Bundle) add(objects []Object, cluster string, indexes map[string]int) {
	for _, o := range objects {
		id := o.id() + cluster
		if i, isThere := indexes[id]; isThere && o.name() != "" {
			b.Objects[i] = o
		} else {
			indexes[id] = len(b.Objects)
			b.Objects = append(b.Objects, o)
		}
	}
}

// otherCluster names the one that an object of Flux or Argo CD deploys to, unless that is the one it is in.
func otherCluster(pointer Object) string {
	spec := yamltree.Get(pointer.Node, "spec")
	cluster := cmp.Or(
		yamltree.Text(spec, "destination", "server"),
		yamltree.Text(spec, "destination", "name"),
		yamltree.Text(spec, "kubeConfig", "secretRef", "name"),
	)
	if cluster == "https://kubernetes.default.svc" || cluster == "in-cluster" {
		return ""
	}
	return cluster
}

func (r *repo) deployedBy(b *Bundle, pointer Object, known []Object) ([]Object, error) {
	if pointer.is(fluxKustomize, "Kustomization") {
		return r.deployedByFlux(b, pointer, known)
	}
	var all []Object
	sources, followed := argoSources(pointer.Node), 0
	for _, path := range sources {
		source := path.In(pointer.Node)
		dir, isHere := r.pathOfArgoSource(source)
		if !isHere || r.isHelmSource(source, dir) || yamltree.Get(source, "plugin") != nil {
			continue
		}
		objects, err := r.kustomizeFor(b, &host{Object: pointer, settings: path.Key("kustomize")}, dir)
		if err != nil {
			return nil, err
		}
		for _, o := range objects {
			all = append(all, at(o.Origin, inNamespace(o.Node, yamltree.Text(pointer.Node, "spec", "destination", "namespace"))))
		}
		followed++
	}
	if followed == len(sources) && followed > 0 {
		b.Followed = append(b.Followed, pointer.Origin)
	}
	return all, nil
}

func (r *repo) deployedByFlux(b *Bundle, pointer Object, known []Object) ([]Object, error) {
	spec := yamltree.Get(pointer.Node, "spec")
	dir, isHere := r.pathOfFluxSource(pointer, known)
	if !isHere {
		b.Unreached = append(b.Unreached, Unreached{pointer.Origin, "the Flux Kustomization " + pointer.name() + ", whose path is not in this repository", "Check its source by itself."})
		return nil, nil
	}
	objects, err := r.kustomizeFor(b, &host{Object: pointer, settings: yamltree.Path{}.Key("spec")}, dir)
	if err != nil {
		return nil, err
	}
	b.Followed = append(b.Followed, pointer.Origin)
	if postBuild := yamltree.Get(spec, "postBuild"); yamltree.IsMap(postBuild) {
		return variablesOf(postBuild, pointer, slices.Concat(known, objects)).substitute(objects, &b.substituted)
	}
	return objects, nil
}

// kustomizeFor builds a folder as a host does.
func (r *repo) kustomizeFor(b *Bundle, h *host, dir string) ([]Object, error) {
	if r.excludes(dir) {
		return nil, nil
	}
	if _, exists := r.kustomizationFile(dir); !exists && h.is(argo, "Application") && yamltree.IsHollow(h.settings.In(h.Node)) {
		return r.readAsArgo(b, h, dir)
	}
	patches, err := yamltree.Decode[[]types.Patch](h.settings.Key("patches").In(h.Node))
	if err != nil {
		return nil, fmt.Errorf("%s: patches: %w", h.File, err)
	}
	h.patches = len(patches)
	return r.kustomize(b, dir, h, func(k *types.Kustomization, exists bool) {
		if !exists {
			k.Resources = r.resourcesFor(h, dir)
		}
		h.addSettings(k, patches)
	})
}

// readAsArgo returns the objects of a folder of plain manifests. kustomize would refuse a hook with only a generateName.
func (r *repo) readAsArgo(b *Bundle, h *host, dir string) ([]Object, error) {
	b.used[dir] = true
	var all []Object
	for _, entry := range r.resourcesFor(h, dir) {
		objects, err := r.objectsAt(b, repository.RealPath(filepath.Join(dir, entry)))
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return slices.DeleteFunc(all, func(o Object) bool { return o.kind() == "" }), nil
}

// objectsAt returns those of a file or of a kustomization.
func (r *repo) objectsAt(b *Bundle, real string) (objects []Object, err error) {
	switch {
	case r.excludes(real):
		return nil, nil
	case r.isDir(real):
		return r.kustomize(b, real, nil, nil)
	}
	b.used[real] = true
	text, err := r.readMarked(real)
	if err == nil {
		objects, err = parseMarked(text, Origin{r.display(real), 1})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.display(real), err)
	}
	return objects, nil
}

// addSettings changes a kustomization as Flux and Argo CD do.
func (h *host) addSettings(k *types.Kustomization, patches []types.Patch) {
	settings := h.settings.In(h.Node)
	k.Namespace = cmp.Or(yamltree.Text(settings, "targetNamespace"), yamltree.Text(settings, "namespace"), k.Namespace)
	k.NamePrefix = cmp.Or(yamltree.Text(settings, "namePrefix"), k.NamePrefix)
	k.NameSuffix = cmp.Or(yamltree.Text(settings, "nameSuffix"), k.NameSuffix)
	k.Patches = slices.Concat(k.Patches, patches)
	k.Components = append(k.Components, yamltree.Strings(yamltree.Get(settings, "components"))...)
	for _, replicas := range yamltree.Items(yamltree.Get(settings, "replicas")) {
		if count, err := strconv.ParseInt(yamltree.Text(replicas, "count"), 10, 32); err == nil {
			k.Replicas = append(k.Replicas, types.Replica{Name: yamltree.Text(replicas, "name"), Count: count})
		}
	}
	if labels := yamltree.Texts(yamltree.Get(settings, "commonLabels")); len(labels) > 0 {
		k.Labels = append(k.Labels, types.Label{
			Pairs: labels, IncludeSelectors: !yamltree.IsTrue(settings, "labelWithoutSelector"), IncludeTemplates: yamltree.IsTrue(settings, "labelIncludeTemplates"),
		})
	}
}

// resourcesFor returns the entries of a kustomization for a folder that has none.
func (r *repo) resourcesFor(h *host, dir string) []string {
	if !h.is(argo, "Application") {
		return r.manifestsIn(dir, ".", true)
	}
	directory := h.settings.Parent().Key("directory").In(h.Node)
	include, exclude := cmp.Or(yamltree.Text(directory, "include"), "*"), yamltree.Text(directory, "exclude")
	return slices.DeleteFunc(r.manifestsIn(dir, ".", yamltree.IsTrue(directory, "recurse")), func(entry string) bool {
		return !matchesInArgo(include, entry) || matchesInArgo(exclude, entry)
	})
}

// matchesInArgo reports whether a pattern names an entry. There a * matches a slash too.
func matchesInArgo(pattern, entry string) bool {
	withoutSlashes := strings.NewReplacer("/", "\x00")
	return doublestar.MatchUnvalidated(withoutSlashes.Replace(pattern), withoutSlashes.Replace(path.Clean(filepath.ToSlash(entry))))
}

// manifestsIn returns the files and kustomizations below a folder.
func (r *repo) manifestsIn(dir, below string, recurses bool) []string {
	var entries []string
	listed, _ := r.tree.ReadDir(filepath.Join(dir, below)) // what cannot be read is not deployed either
	slices.SortFunc(listed, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	for _, entry := range listed {
		name := filepath.Join(below, entry.Name())
		_, hasKustomization := r.kustomizationFile(filepath.Join(dir, name))
		switch {
		case strings.HasPrefix(entry.Name(), "."), entry.IsDir() && (!recurses || r.isChart(filepath.Join(dir, name))):
		case entry.IsDir() && !hasKustomization:
			entries = append(entries, r.manifestsIn(dir, name, true)...)
		case entry.IsDir(), slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) && strings.Contains(r.textOf(filepath.Join(dir, name)), "apiVersion"):
			entries = append(entries, "./"+name)
		}
	}
	return entries
}
