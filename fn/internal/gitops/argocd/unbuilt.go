package argocd

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// This file reads from a template what the Applications that could not be made would deploy, and where.

// noteUnmade takes the template of a generator whose parameters are not all known.
func (set *applicationSet) noteUnmade(template *yaml.Node) {
	application := manifest.Object{Node: yamltree.With(template, "kind", yamltree.String("Application"))}
	spec := specOf(application)
	unmade := gitops.Unmade{Paths: spec.pathsIn(set.env), Cluster: set.deployer.Destination(application)}
	if setsPath().MatchString(set.spec.TemplatePatch) {
		unmade.Paths = []gitops.UnbuiltPath{set.env.AnyPath()}
	}
	cluster := spec.Destination.Name + spec.Destination.Server
	unmade.HasUnknownClusters = cluster == "" || isTemplate(cluster) || strings.Contains(set.spec.TemplatePatch, "destination")
	set.generated.Unmade = append(set.generated.Unmade, unmade)
}

// setsPath matches a templatePatch that may name a file or a folder.
var setsPath = pattern.Lazy(`\b(path|valueFiles|components)"?\s*:`)

func isTemplate(text string) bool {
	return strings.Contains(text, "{{")
}

// pathsIn returns the files and folders of the working tree that the sources of a template may name.
func (spec applicationSpec) pathsIn(env gitops.Env) []gitops.UnbuiltPath {
	top := gitops.UnbuiltPath{Real: env.Root}
	var paths []gitops.UnbuiltPath
	for _, s := range append([]source{spec.Source}, spec.Sources...) {
		hasFolder := s.Path != "" && s.mayBeWorkingTree(env)
		dir := env.PathFrom(top, s.Path)
		if hasFolder {
			paths = append(paths, dir)
			for _, component := range cmp.Or(s.Kustomize, &kustomizeOptions{}).Components {
				paths = append(paths, env.PathFrom(dir, component))
			}
		}
		for _, name := range cmp.Or(s.Helm, &helmOptions{}).ValueFiles {
			first, rest, _ := strings.Cut(name, "/")
			isRef := func(other source) bool { return "$"+other.Ref == first && other.mayBeWorkingTree(env) }
			switch {
			case slices.ContainsFunc(spec.Sources, isRef), hasFolder && first == "":
				paths = append(paths, env.PathFrom(top, rest))
			case hasFolder:
				paths = append(paths, env.PathFrom(dir, name))
			}
		}
	}
	return paths
}

func (s source) mayBeWorkingTree(env gitops.Env) bool {
	return (isTemplate(s.RepoURL) || env.MayBeAt(s.RepoURL)) && (isTemplate(s.TargetRevision) || env.IsWorkingTree(s.TargetRevision))
}
