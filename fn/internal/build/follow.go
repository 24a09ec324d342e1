package build

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
)

// The API groups of the hosts.
const (
	fluxKustomize = "kustomize.toolkit.fluxcd.io"
	fluxHelm      = "helm.toolkit.fluxcd.io"
	argo          = "argoproj.io"
	k3sHelm       = "helm.cattle.io"
)

// maxPaths bounds how many paths one bundle's objects may name.
const maxPaths = 5000

// pointersIn returns the objects of some files that name a path or a chart, and those that they may refer to.
func (r *repo) pointersIn(files []*repository.File) []Object {
	kinds := []string{"Kustomization", "Application", "ApplicationSet", "HelmRelease", "HelmChart", "GitRepository", "HelmRepository", "OCIRepository", "ConfigMap"}
	var objects []Object
	for _, f := range files {
		if f.Kind != "" {
			continue
		}
		for _, node := range f.Find(kinds) {
			objects = append(objects, Object{node, Origin{f.Path, node.Line}})
		}
	}
	return objects
}

// follow adds to a bundle what its Flux Kustomizations and Argo CD Applications deploy from this repository.
func (r *repo) follow(b *Bundle, start []Object) error {
	known, seen := slices.Clone(start), map[string]bool{}
	inBundle := map[string]int{}
	for i, o := range b.Objects {
		inBundle[o.id()] = i
	}
	for i := 0; i < len(known); i++ { //nolint:intrange // it grows
		pointer := known[i]
		if !pointer.isPointer() || seen[pointer.id()] {
			continue
		}
		if seen[pointer.id()] = true; len(seen) > maxPaths {
			return fmt.Errorf("%s: it leads to more than the limit of %d paths", pointer.File, maxPaths)
		}
		objects, err := r.deployedBy(b, pointer, known)
		if err != nil {
			return err
		}
		for _, o := range objects { // a path may hold the very objects that name it
			id := o.id() + otherCluster(pointer)
			if at, isThere := inBundle[id]; isThere {
				b.Objects[at] = o
			} else {
				inBundle[id] = len(b.Objects)
				b.Objects = append(b.Objects, o)
			}
		}
		known = append(known, objects...)
	}
	return nil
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
		if !isHere || r.isChart(dir) || yamltree.Get(source, "plugin") != nil {
			continue
		}
		settings := yamltree.Get(source, "kustomize")
		objects, err := r.kustomizeFor(b, pointer, dir, settings, yamltree.Text(settings, "namespace"), yamltree.IsTrue(source, "directory", "recurse"))
		if err != nil {
			return nil, err
		}
		for _, o := range objects {
			all = append(all, Object{inNamespace(o.Node, yamltree.Text(pointer.Node, "spec", "destination", "namespace")), o.Origin})
		}
		followed++
	}
	if followed == len(sources) && followed > 0 {
		b.Followed = append(b.Followed, pointer.Origin)
	}
	return all, nil
}

// argoSources returns where an Application has those that give manifests.
func argoSources(application *yaml.Node) []yamltree.Path {
	list := yamltree.Path{}.Join("spec.sources")
	paths := []yamltree.Path{yamltree.Path{}.Join("spec.source")}
	if items := yamltree.Items(list.In(application)); len(items) > 0 {
		paths = nil
		for i := range items {
			paths = append(paths, list.Item(i))
		}
	}
	return slices.DeleteFunc(paths, func(p yamltree.Path) bool {
		return yamltree.Text(p.In(application), "path")+yamltree.Text(p.In(application), "chart") == ""
	})
}

func (r *repo) pathOfArgoSource(source *yaml.Node) (dir string, isHere bool) {
	url, path := yamltree.Text(source, "repoURL"), yamltree.Text(source, "path")
	dir = realPath(filepath.Join(r.root, path))
	return dir, path != "" && !strings.HasPrefix(url, "oci://") && r.mayBeAt(url) && r.isDir(dir)
}

func (r *repo) isChart(dir string) bool {
	_, err := r.stat(filepath.Join(dir, "Chart.yaml"))
	return err == nil
}

// referredTo returns the object that a reference of Flux's names, or nil.
func referredTo(reference *yaml.Node, from Object, known []Object) *yaml.Node {
	namespace := cmp.Or(yamltree.Text(reference, "namespace"), from.namespace())
	for _, o := range slices.Backward(known) {
		if yamltree.Text(o.Node, "kind") == yamltree.Text(reference, "kind") && o.name() == yamltree.Text(reference, "name") &&
			(o.namespace() == namespace || o.namespace() == "" || namespace == "") {
			return o.Node
		}
	}
	return nil
}

// isThisRepository reports whether a source of Flux's may be.
func (r *repo) isThisRepository(reference *yaml.Node, from Object, known []Object) bool {
	if yamltree.Text(reference, "name") == "flux-system" { // the one that Flux was bootstrapped from
		return true
	}
	kind := cmp.Or(yamltree.Text(reference, "kind"), "GitRepository")
	return kind == "GitRepository" && r.mayBeAt(yamltree.Text(referredTo(reference, from, known), "spec", "url"))
}

func (r *repo) deployedByFlux(b *Bundle, pointer Object, known []Object) ([]Object, error) {
	spec := yamltree.Get(pointer.Node, "spec")
	dir := realPath(filepath.Join(r.root, yamltree.Text(spec, "path")))
	if !r.isThisRepository(yamltree.Get(spec, "sourceRef"), pointer, known) || !r.isDir(dir) {
		b.Unreached = append(b.Unreached, Unreached{pointer.Origin, "the Flux Kustomization " + pointer.name() + ", whose path is not in this repository", "Check its source by itself."})
		return nil, nil
	}
	objects, err := r.kustomizeFor(b, pointer, dir, spec, yamltree.Text(spec, "targetNamespace"), true)
	if err != nil {
		return nil, err
	}
	b.Followed = append(b.Followed, pointer.Origin)
	if postBuild := yamltree.Get(spec, "postBuild"); yamltree.IsMap(postBuild) {
		return variablesOf(postBuild, pointer, slices.Concat(known, objects)).substitute(objects)
	}
	return objects, nil
}

// kustomizeFor builds a folder with the settings that Flux and Argo CD both add to its kustomization.
func (r *repo) kustomizeFor(b *Bundle, pointer Object, dir string, settings *yaml.Node, namespace string, recurses bool) ([]Object, error) {
	patches, err := yamltree.Decode[[]types.Patch](yamltree.Get(settings, "patches"))
	if err != nil {
		return nil, fmt.Errorf("%s: patches: %w", pointer.File, err)
	}
	for i := range patches {
		patches[i].Patch = markedPatch(patches[i].Patch, pointer.Origin)
	}
	return r.kustomize(b, dir, func(k *types.Kustomization, exists bool) {
		if !exists {
			k.Resources = r.manifestsIn(dir, ".", recurses)
		}
		addHostSettings(k, settings, namespace, patches)
	})
}

// addHostSettings changes a kustomization as Flux and Argo CD do.
func addHostSettings(k *types.Kustomization, settings *yaml.Node, namespace string, patches []types.Patch) {
	k.Namespace = cmp.Or(namespace, k.Namespace)
	k.NamePrefix = cmp.Or(yamltree.Text(settings, "namePrefix"), k.NamePrefix)
	k.NameSuffix = cmp.Or(yamltree.Text(settings, "nameSuffix"), k.NameSuffix)
	k.Patches = slices.Concat(k.Patches, patches)
	k.Components = append(k.Components, yamltree.Strings(yamltree.Get(settings, "components"))...)
}

// manifestsIn returns the entries of a kustomization for a folder that has none.
func (r *repo) manifestsIn(dir, below string, recurses bool) []string {
	var entries []string
	listed, _ := os.ReadDir(filepath.Join(dir, below)) // what cannot be read is not deployed either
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

// variables are those that Flux substitutes after a build.
type variables struct {
	values    map[string]string
	areAllSet bool // none may come from an object that is not in the repository
}

func variablesOf(postBuild *yaml.Node, from Object, known []Object) variables {
	v := variables{map[string]string{}, true}
	for _, reference := range yamltree.Items(yamltree.Get(postBuild, "substituteFrom")) {
		source := referredTo(reference, from, known)
		if yamltree.Text(reference, "kind") != "ConfigMap" || source == nil || yamltree.Get(source, "sops") != nil {
			v.areAllSet = false
			continue
		}
		maps.Copy(v.values, yamltree.Texts(yamltree.Get(source, "data")))
	}
	maps.Copy(v.values, yamltree.Texts(yamltree.Get(postBuild, "substitute")))
	return v
}

var variable = regexp.MustCompile(`\$?\$\{([A-Za-z_]\w*)(?::?[=-]([^}]*))?\}`)

// substitute leaves a variable that may be set elsewhere as a placeholder.
func (v variables) substitute(objects []Object) ([]Object, error) {
	for i, o := range objects {
		const switchKey = fluxKustomize + "/substitute"
		text, err := yaml.NewRNode(o.Node).String()
		isOff := yamltree.Text(o.Node, "metadata", "annotations", switchKey) == "disabled" || yamltree.Text(o.Node, "metadata", "labels", switchKey) == "disabled"
		if err != nil || isOff || !variable.MatchString(text) {
			continue
		}
		parsed, err := stream.Cut([]byte(variable.ReplaceAllStringFunc(text, v.valueOf)), 1).Objects()
		if err != nil || len(parsed) != 1 {
			return nil, fmt.Errorf("%s: line %d: with its variables substituted, the object is not valid YAML", o.File, o.Line)
		}
		objects[i] = at(o.Origin, parsed[0])
	}
	return objects, nil
}

func (v variables) valueOf(reference string) string {
	match := variable.FindStringSubmatch(reference)
	value, isSet := v.values[match[1]]
	switch {
	case strings.HasPrefix(reference, "$$"):
		return reference[1:]
	case !isSet && !v.areAllSet:
		return reference
	}
	return cmp.Or(value, match[2])
}
