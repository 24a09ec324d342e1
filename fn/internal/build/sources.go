package build

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/yamltree"
)

// This file finds the folder of this repository that an object of Flux or Argo CD takes its manifests from.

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
	dir = repository.RealPath(filepath.Join(r.root, path))
	return dir, path != "" && !strings.HasPrefix(url, "oci://") && r.mayBeAt(url) && r.isDir(dir)
}

func (r *repo) isChart(dir string) bool {
	_, err := r.stat(filepath.Join(dir, "Chart.yaml"))
	return err == nil
}

// isHelmSource reports whether Argo CD renders a folder with Helm. A key of the source decides, and else a kustomization does.
func (r *repo) isHelmSource(source *yaml.Node, dir string) bool {
	_, hasKustomization := r.kustomizationFile(dir)
	return r.isChart(dir) && !namesOtherTool(source) && (!hasKustomization || yamltree.IsMap(yamltree.Get(source, "helm")))
}

func namesOtherTool(source *yaml.Node) bool {
	return slices.ContainsFunc([]string{"plugin", "kustomize", "directory"}, func(key string) bool { return yamltree.IsMap(yamltree.Get(source, key)) })
}

// referredTo returns the object that a reference of Flux's names, or nil.
func referredTo(reference *yaml.Node, from Object, known []Object) *yaml.Node {
	namespace := cmp.Or(yamltree.Text(reference, "namespace"), from.namespace())
	kind, name := yamltree.Text(reference, "kind"), yamltree.Text(reference, "name")
	for _, o := range slices.Backward(known) {
		if o.kind() == kind && o.name() == name && (o.namespace() == namespace || o.namespace() == "" || namespace == "") {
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
	return kind == "GitRepository" && r.mayBeAt(yamltree.Text(r.sourceOf(reference, from, known), "spec", "url"))
}

// sourceOf is referredTo for one of Flux's sources, which another bundle may deploy. The files must then agree on it.
func (r *repo) sourceOf(reference *yaml.Node, from Object, known []Object) *yaml.Node {
	if source := referredTo(reference, from, known); source != nil || reference == nil {
		return source
	}
	var found *yaml.Node
	for i := range r.written {
		source := referredTo(reference, from, r.written[i:i+1])
		if source != nil && found != nil && !yamltree.Equal(yamltree.Get(source, "spec"), yamltree.Get(found, "spec")) {
			return nil
		}
		found = cmp.Or(found, source)
	}
	return found
}

// pathOfFluxSource returns the folder of a Flux Kustomization.
func (r *repo) pathOfFluxSource(pointer Object, known []Object) (dir string, isHere bool) {
	reference := yamltree.Get(pointer.Node, "spec", "sourceRef")
	dir = yamltree.Text(pointer.Node, "spec", "path")
	if yamltree.Text(reference, "kind") == "ExternalArtifact" {
		dir, isHere = r.pathInArtifact(yamltree.Text(reference, "name"), dir, known)
	} else {
		isHere = r.isThisRepository(reference, pointer, known)
	}
	dir = repository.RealPath(filepath.Join(r.root, dir))
	return dir, isHere && r.isDir(dir)
}

// pathInArtifact returns the folder of the repository that an ArtifactGenerator copies whole to a path of an artifact.
func (r *repo) pathInArtifact(artifact, dir string, known []Object) (string, bool) {
	for _, generator := range slices.Backward(known) {
		if generator.kind() != "ArtifactGenerator" {
			continue
		}
		copies := yamltree.Get(itemWith("name", artifact, yamltree.Get(generator.Node, "spec", "artifacts")), "copy")
		for _, c := range slices.Backward(yamltree.Items(copies)) {
			from, isWhole := strings.CutSuffix(yamltree.Text(c, "from"), "/**")
			alias, from, _ := strings.Cut(strings.TrimPrefix(from, "@"), "/")
			source := itemWith("alias", alias, yamltree.Get(generator.Node, "spec", "sources"))
			below, err := filepath.Rel(path.Clean(yamltree.Text(c, "to")), path.Join("@artifact", dir))
			if err == nil && filepath.IsLocal(below) && r.isDir(filepath.Join(r.root, from, below)) {
				return filepath.Join(from, below), isWhole && source != nil && r.isThisRepository(source, generator, known)
			}
		}
	}
	return "", false
}

func itemWith(key, value string, list *yaml.Node) *yaml.Node {
	for _, item := range yamltree.Items(list) {
		if yamltree.Text(item, key) == value {
			return item
		}
	}
	return nil
}
