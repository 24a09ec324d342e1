package flux

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
)

// This file finds the folder of this repository that an ArtifactGenerator copies to a path of an ExternalArtifact.

type artifactSources struct {
	Sources []struct{ Alias, Kind, Name, Namespace string }
}

type artifact struct {
	Name string
	Copy []copyOperation
}

type copyOperation struct {
	From, To string
	Exclude  []string
}

// folderInArtifact returns "" unless one copy gives all that is in the Kustomization's path.
func (spec kustomizationSpec) folderInArtifact(env gitops.Env) string {
	for _, generator := range slices.Backward(env.Known.OfKind("ArtifactGenerator")) {
		artifacts := specOf[struct{ Artifacts []artifact }](generator).Artifacts
		if i := slices.IndexFunc(artifacts, func(a artifact) bool { return a.Name == spec.SourceRef.Name }); i >= 0 {
			return artifacts[i].folderAt(path.Join("@artifact", spec.Path), generator, env)
		}
	}
	return ""
}

func (a artifact) folderAt(dir string, generator manifest.Object, env gitops.Env) string {
	var found []string
	for _, c := range a.Copy {
		folder := c.folderAt(dir, generator, env)
		switch {
		case folder != "" && len(c.Exclude) == 0:
			found = append(found, folder)
		case folder != "", tree.IsBelow(dir, path.Clean(c.To)): // it leaves files out of the path, or adds files
			return ""
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// folderAt returns the real folder that the operation copies to a path of the artifact, or "". As with cp, DIR/** copies what is in a
// folder, and DIR/ copies the folder itself. Flux builds a path that has only a folder with a kustomization as that folder.
func (c copyOperation) folderAt(dir string, generator manifest.Object, env gitops.Env) string {
	from, isContent := strings.CutSuffix(c.From, "/**")
	alias, from, _ := strings.Cut(strings.TrimPrefix(from, "@"), "/")
	source := specOf[artifactSources](generator).named(alias)
	to := path.Clean(c.To)
	switch {
	case source == nil:
		return ""
	case !isContent && to == dir:
		return folderInSource(source, from, generator, env)
	case !isContent:
		to = path.Join(to, path.Base(from))
	}
	below, err := filepath.Rel(to, dir)
	if err != nil || !filepath.IsLocal(below) {
		return ""
	}
	return folderInSource(source, filepath.Join(from, below), generator, env)
}

func (spec artifactSources) named(alias string) *gitops.Reference {
	for _, s := range spec.Sources {
		if s.Alias == alias {
			return &gitops.Reference{Kind: s.Kind, Name: s.Name, Namespace: s.Namespace}
		}
	}
	return nil
}
