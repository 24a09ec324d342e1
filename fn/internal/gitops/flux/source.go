package flux

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
)

// This file finds the folder of this repository that a source of Flux's stands for.

// sourceSpec is the spec of a GitRepository, a HelmRepository or an OCIRepository.
type sourceSpec struct {
	URL    string `key:"url"`
	Ref    struct{ Branch, Tag, Semver, Name, Commit, Digest string }
	Ignore string
}

// revision returns the field of a GitRepository's ref that counts.
func (s sourceSpec) revision() string {
	return cmp.Or(s.Ref.Commit, s.Ref.Name, s.Ref.Semver, s.Ref.Tag, s.Ref.Branch)
}

// revisionHere returns the revision of this repository that a source names, or "".
func revisionHere(reference *gitops.Reference, from manifest.Object, env gitops.Env) string {
	if reference == nil || reference.Kind != "GitRepository" || !isThisRepository(reference, from, env) {
		return ""
	}
	return specOf[sourceSpec](findSource(reference, from, env)).revision()
}

type artifactGeneratorSpec struct {
	Sources   []struct{ Alias, Kind, Name, Namespace string }
	Artifacts []artifact
}

type artifact struct {
	Name string
	Copy []struct{ From, To string }
}

// folder returns the real path of the Kustomization, or "" if it is no folder of this repository.
func (spec kustomizationSpec) folder(o manifest.Object, env gitops.Env) string {
	dir, isHere := spec.Path, false
	if spec.SourceRef != nil && spec.SourceRef.Kind == "ExternalArtifact" {
		dir, isHere = pathInArtifact(spec.SourceRef.Name, spec.Path, env)
	} else {
		isHere = isThisRepository(spec.SourceRef, o, env)
	}
	if dir = tree.RealPath(filepath.Join(env.Root, dir)); isHere && env.IsDir(dir) {
		return dir
	}
	return ""
}

func isBootstrapSource(reference *gitops.Reference) bool {
	return reference != nil && reference.Name == bootstrapSource
}

// isThisRepository reports whether a source may be this repository.
func isThisRepository(reference *gitops.Reference, from manifest.Object, env gitops.Env) bool {
	if reference == nil || isBootstrapSource(reference) {
		return true
	}
	isGit := reference.Kind == "" || reference.Kind == "GitRepository"
	return isGit && env.MayBeAt(specOf[sourceSpec](findSource(reference, from, env)).URL)
}

// findSource also finds a source that another root deploys, if all the files agree on it. Else the object has no Node.
func findSource(reference *gitops.Reference, from manifest.Object, env gitops.Env) manifest.Object {
	if reference == nil {
		return manifest.Object{}
	}
	found := reference.Find(from, env.Known)
	if found.Node != nil {
		return found
	}
	for i := range env.Written {
		switch source := reference.Find(from, env.Written[i:i+1]); {
		case source.Node == nil:
		case found.Node == nil:
			found = source
		case !yamltree.Equal(specOf[*yaml.Node](source), specOf[*yaml.Node](found)):
			return manifest.Object{}
		}
	}
	return found
}

// pathInArtifact returns the folder of the repository that an ArtifactGenerator copies whole to a path of an artifact.
func pathInArtifact(name, dir string, env gitops.Env) (_ string, isHere bool) {
	for _, generator := range slices.Backward(env.Known) {
		if generator.Kind() != "ArtifactGenerator" {
			continue
		}
		spec := specOf[artifactGeneratorSpec](generator)
		i := slices.IndexFunc(spec.Artifacts, func(a artifact) bool { return a.Name == name })
		if i < 0 {
			continue
		}
		for _, c := range slices.Backward(spec.Artifacts[i].Copy) {
			from, isWhole := strings.CutSuffix(c.From, "/**")
			alias, from, _ := strings.Cut(strings.TrimPrefix(from, "@"), "/")
			below, err := filepath.Rel(path.Clean(c.To), path.Join("@artifact", dir))
			if err == nil && filepath.IsLocal(below) && env.IsDir(filepath.Join(env.Root, from, below)) {
				source := spec.source(alias)
				return filepath.Join(from, below), isWhole && source != nil && isThisRepository(source, generator, env)
			}
		}
	}
	return "", false
}

func (spec artifactGeneratorSpec) source(alias string) *gitops.Reference {
	for _, s := range spec.Sources {
		if s.Alias == alias {
			return &gitops.Reference{Kind: s.Kind, Name: s.Name, Namespace: s.Namespace}
		}
	}
	return nil
}
