package flux

import (
	"cmp"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
)

// This file finds the folder of this repository that a source of Flux's stands for.

// sourceSpec is the spec of a GitRepository, a HelmRepository or an OCIRepository.
type sourceSpec struct {
	URL     string `key:"url"`
	Ref     struct{ Branch, Tag, Semver, Name, Commit, Digest string }
	Ignore  string
	Include *yaml.Node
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

// folder returns the real path of the Kustomization, or "" if it is no folder of this repository.
func (spec kustomizationSpec) folder(o manifest.Object, env gitops.Env) string {
	if spec.SourceRef != nil && spec.SourceRef.Kind == "ExternalArtifact" {
		return spec.folderInArtifact(env)
	}
	return folderInSource(spec.SourceRef, spec.Path, o, env)
}

// folderInSource returns the real path of a source's folder, or "" if it is no folder of this repository. An OCI artifact or a bucket
// is often made of one folder of the repository, so its path is also looked for from each folder above the object that names it.
func folderInSource(reference *gitops.Reference, dir string, from manifest.Object, env gitops.Env) string {
	if !isThisRepository(reference, from, env) {
		return ""
	}
	tops := []string{env.Root}
	if reference != nil && (reference.Kind == "OCIRepository" || reference.Kind == "Bucket") {
		for top := filepath.Dir(tree.RealPath(from.File)); top != env.Root && tree.IsBelow(env.Root, top); top = filepath.Dir(top) {
			tops = slices.Insert(tops, 1, top)
		}
	}
	for _, top := range tops {
		if real := tree.RealPath(filepath.Join(top, dir)); env.IsDir(real) {
			return real
		}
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
	for _, source := range reference.FindAll(from, env.Written) {
		switch {
		case found.Node == nil:
			found = source
		case !yamltree.Equal(specOf[*yaml.Node](source), specOf[*yaml.Node](found)):
			return manifest.Object{}
		}
	}
	return found
}
