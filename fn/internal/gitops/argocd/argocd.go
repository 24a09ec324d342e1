// Package argocd follows Argo CD's Applications.
package argocd

import (
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

const group = "argoproj.io"

// Deployer reads Applications and ApplicationSets, and the Secrets of their clusters.
type Deployer struct {
	Clusters []gitops.KnownCluster // which count as if they had Secrets
}

type applicationSpec struct {
	Source      source
	Sources     []source
	Destination struct{ Name, Server, Namespace string }
}

type source struct {
	RepoURL, Path, Chart, TargetRevision, Ref string

	Helm      *helmOptions
	Kustomize *kustomizeOptions
	Directory *directoryOptions
	Plugin    *yaml.Node
}

// A placedSource is a source with its path in the Application.
type placedSource struct {
	source
	at            yamltree.Path
	overrides     *yaml.Node // from the files in its path; may be nil
	env           gitops.Env // at its revision
	lacksRevision bool       // the env has the working tree instead
}

// specOf returns an empty spec for any object but an Application.
func specOf(o manifest.Object) applicationSpec {
	if o.Kind() != "Application" {
		return applicationSpec{}
	}
	return manifest.Decode[struct{ Spec applicationSpec }](o.Node).Spec
}

// Kinds implements gitops.Deployer.
func (d Deployer) Kinds() []gitops.Kind {
	return []gitops.Kind{
		{Group: group, Name: "Application", DeploysFolders: true, InstallsCharts: true, OtherNames: d.otherNames},
		{Group: group, Name: "ApplicationSet", Generate: d.generate},
		{Name: "Secret"},
	}
}

// sourcesOfManifests leaves out a source that only has files of values.
func sourcesOfManifests(o manifest.Object, env gitops.Env) []placedSource {
	spec := specOf(o)
	all := []placedSource{{source: spec.Source, at: yamltree.Path{}.Join("spec.source")}}
	if len(spec.Sources) > 0 {
		all = nil
		for i, s := range spec.Sources {
			all = append(all, placedSource{source: s, at: yamltree.Path{}.Join("spec.sources").Item(i)})
		}
	}
	all = slices.DeleteFunc(all, func(s placedSource) bool { return s.Path == "" && s.Chart == "" })
	return lists.Map(all, func(s placedSource) placedSource { return s.completed(o, env) })
}

// completed returns the source at its revision, with the overrides in its path, and without a tool's key that has only zero values.
func (s placedSource) completed(o manifest.Object, env gitops.Env) placedSource {
	if s.Path != "" && env.MayBeAt(s.RepoURL) {
		var isAtHand bool
		env, isAtHand = env.At(s.TargetRevision)
		s.lacksRevision = !isAtHand
	}
	s.env = env
	node := s.at.In(o.Node)
	if dir := s.folder(env); dir != "" {
		for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + o.Name() + ".yaml"} {
			if documents, _ := stream.Cut([]byte(env.TextOf(filepath.Join(dir, name))), 1).Objects(); len(documents) > 0 {
				s.overrides = mergePatch(s.overrides, documents[0])
				node = mergePatch(node, documents[0])
			}
		}
	}
	for _, tool := range []string{"helm", "kustomize", "directory"} {
		if isZero(yamltree.Get(node, tool)) {
			node = yamltree.With(node, tool, nil)
		}
	}
	read := manifest.Decode[source](node)
	s.Helm, s.Kustomize, s.Directory, s.Plugin = read.Helm, read.Kustomize, read.Directory, read.Plugin
	return s
}

// mergePatch applies a JSON merge patch: maps merge, null deletes, and all else replaces.
func mergePatch(target, patch *yaml.Node) *yaml.Node {
	if !yamltree.IsMap(patch) {
		return patch
	}
	if !yamltree.IsMap(target) {
		target = yamltree.Map()
	}
	for key, value := range yamltree.Entries(patch) {
		if yamltree.IsNull(value) {
			target = yamltree.With(target, key, nil)
		} else {
			target = yamltree.With(target, key, mergePatch(yamltree.Get(target, key), value))
		}
	}
	return target
}

// isZero reports whether the options of a tool set nothing.
func isZero(options *yaml.Node) bool {
	for key, value := range yamltree.Entries(options) {
		if !isZero(value) || key == "valuesObject" && yamltree.IsMap(value) {
			return false
		}
	}
	return yamltree.IsNull(options) || yamltree.IsMap(options) || len(options.Content) == 0 && (options.Value == "" || options.Value == "false")
}

// isSkipped reports whether Argo CD never applies an object: it is told to skip it, or it is a test of Helm's.
func isSkipped(object *yaml.Node) bool {
	o := workload.Object{Node: object}
	hook := strings.TrimSpace(o.Annotation("argocd.argoproj.io/hook"))
	return hook == "Skip" || hook == "" && o.IsHelmTest()
}

// folder returns the real path of the source, or "" if it is no folder of this repository.
func (s source) folder(env gitops.Env) string {
	if s.Path == "" || strings.HasPrefix(s.RepoURL, "oci://") || !env.MayBeAt(s.RepoURL) {
		return ""
	}
	if dir := tree.RealPath(filepath.Join(env.Root, s.Path)); env.IsDir(dir) {
		return dir
	}
	return ""
}

// isChartFolder reports whether Argo CD renders a folder with Helm. A key of the source decides, and else a kustomization does.
func (s source) isChartFolder(env gitops.Env, dir string) bool {
	return dir != "" && env.IsChart(dir) && !s.namesOtherToolThanHelm() && (s.Helm != nil || !env.HasKustomization(dir))
}

func (s source) namesOtherToolThanHelm() bool {
	return yamltree.IsMap(s.Plugin) || s.Kustomize != nil || s.Directory != nil
}
