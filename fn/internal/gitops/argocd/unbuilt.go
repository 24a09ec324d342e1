package argocd

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// This file reads from a template what the Applications that could not be made would deploy, and where.

// noteUnmade records what a template would deploy for a generator whose parameters are not all known.
func (set *applicationSet) noteUnmade(template, generator *yaml.Node) {
	application := manifest.Object{Node: yamltree.With(template, "kind", yamltree.String("Application"))}
	spec := specOf(application)
	unmade := gitops.Unmade{Cluster: set.deployer.Destination(application), OtherNames: set.deployer.otherNames(application, set.env)}
	for _, folder := range foldersOf(generator) {
		unmade.Paths = append(unmade.Paths, spec.withFolder(folder).pathsIn(set.env)...)
	}
	sendsElsewhere := spec.patchesDestination()
	if sendsElsewhere || setsPath().MatchString(set.spec.TemplatePatch) {
		unmade.Paths = []gitops.UnbuiltPath{set.env.AnyPath()}
	}
	cluster := spec.Destination.Name + spec.Destination.Server
	unmade.HasUnknownClusters = sendsElsewhere || cluster == "" || isTemplate(cluster) || strings.Contains(set.spec.TemplatePatch, "destination")
	set.generated.Unmade = append(set.generated.Unmade, unmade)
}

// patchesDestination reports whether a template has a kustomize patch that may send the Applications in its folder to another cluster.
func (spec applicationSpec) patchesDestination() bool {
	isForDestination := func(p kustomizePatch) bool { return strings.Contains(p.Patch, "destination") }
	return slices.ContainsFunc(append([]source{spec.Source}, spec.Sources...), func(s source) bool {
		return s.Kustomize != nil && slices.ContainsFunc(s.Kustomize.Patches, isForDestination)
	})
}

// foldersOf returns globs for the parameter `path`, if one git generator gives it, alone or in a matrix. Else it may be anything.
func foldersOf(generator *yaml.Node) []string {
	var globs []string
	gits := 0
	for _, entry := range append([]*yaml.Node{generator}, yamltree.Items(yamltree.Get(generator, "matrix", "generators"))...) {
		g := manifest.Decode[gitGenerator](yamltree.Get(entry, "git"))
		if yamltree.Get(entry, "git") == nil || g.PathParamPrefix != "" {
			continue
		}
		gits++
		for _, p := range lists.Keep(g.Directories, func(p pathPattern) bool { return !p.Exclude }) {
			globs = append(globs, p.Path)
		}
		for _, p := range lists.Keep(g.Files, func(p pathPattern) bool { return !p.Exclude }) {
			globs = append(globs, path.Dir(p.Path)+"/*") // a pattern of files matches in the folders below too
		}
	}
	if gits != 1 || len(globs) == 0 {
		return []string{"*"}
	}
	return globs
}

// folderParameter matches the folder that a git generator has found, with or without goTemplate.
var folderParameter = pattern.Lazy(`\{\{\s*(path|\.path\.path)\s*\}\}`)

// withFolder returns a template's spec with a glob for that parameter in its paths.
func (spec applicationSpec) withFolder(glob string) applicationSpec {
	fill := func(text string) string { return folderParameter().ReplaceAllLiteralString(text, glob) }
	spec.Sources = lists.Map(append([]source{spec.Source}, spec.Sources...), func(s source) source {
		s.Path = fill(s.Path)
		if s.Helm != nil {
			s.Helm = &helmOptions{ValueFiles: lists.Map(s.Helm.ValueFiles, fill)}
		}
		return s
	})
	spec.Source = source{}
	return spec
}

// setsPath matches a templatePatch that may name a file or a folder.
var setsPath = pattern.Lazy(`\b(path|valueFiles|components)"?\s*:`)

func isTemplate(text string) bool {
	return strings.Contains(text, "{{")
}

// pathsIn returns the files and folders of the working tree that the sources of a template may name.
func (spec applicationSpec) pathsIn(env gitops.Env) []gitops.UnbuiltPath {
	var paths []gitops.UnbuiltPath
	for _, s := range append([]source{spec.Source}, spec.Sources...) {
		if s.mayHaveFolderIn(env) {
			paths = append(paths, env.WithComponents(env.PathFromTop(s.Path), cmp.Or(s.Kustomize, &kustomizeOptions{}).Components)...)
		}
		for _, name := range cmp.Or(s.Helm, &helmOptions{}).ValueFiles {
			paths = append(paths, spec.valuesPathsIn(env, s, name)...)
		}
	}
	return paths
}

// valuesPathsIn returns what an entry of a source's valueFiles may name in the working tree.
func (spec applicationSpec) valuesPathsIn(env gitops.Env, s source, name string) []gitops.UnbuiltPath {
	first, rest, _ := strings.Cut(name, "/")
	refs := lists.Keep(spec.Sources, func(other source) bool { return other.Ref != "" && other.mayBeWorkingTree(env) })
	switch {
	case slices.ContainsFunc(refs, func(other source) bool { return "$"+other.Ref == first }):
		return []gitops.UnbuiltPath{env.PathFromTop(rest)}
	case len(refs) > 0 && strings.HasPrefix(strings.TrimPrefix(name, "$"), "{{"): // a parameter may name the ref
		return []gitops.UnbuiltPath{env.AnyPath()}
	case !s.mayHaveFolderIn(env):
		return nil
	case first == "":
		return []gitops.UnbuiltPath{env.PathFromTop(rest)}
	}
	return []gitops.UnbuiltPath{env.PathFrom(env.PathFromTop(s.Path), name)}
}

func (s source) mayHaveFolderIn(env gitops.Env) bool {
	return s.Path != "" && s.mayBeWorkingTree(env)
}

func (s source) mayBeWorkingTree(env gitops.Env) bool {
	return (isTemplate(s.RepoURL) || env.MayBeAt(s.RepoURL)) && (isTemplate(s.TargetRevision) || env.IsWorkingTree(s.TargetRevision))
}
