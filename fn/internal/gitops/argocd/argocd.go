// Package argocd follows Argo CD's Applications.
package argocd

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
)

const group = "argoproj.io"

// Deployer reads Applications.
type Deployer struct{}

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
	at yamltree.Path
}

// specOf returns an empty spec for any object but an Application.
func specOf(o manifest.Object) applicationSpec {
	if o.Kind() != "Application" {
		return applicationSpec{}
	}
	return manifest.Decode[struct{ Spec applicationSpec }](o.Node).Spec
}

// Kinds implements gitops.Deployer.
func (Deployer) Kinds() []gitops.Kind {
	return []gitops.Kind{
		{Group: group, Name: "Application", DeploysFolders: true, InstallsCharts: true},
		{Group: group, Name: "ApplicationSet", HasGenerators: true},
	}
}

// Destination returns the server or the name of the Application's cluster.
func (Deployer) Destination(o manifest.Object) gitops.Cluster {
	destination := specOf(o).Destination
	server := strings.TrimSuffix(strings.TrimRight(destination.Server, "/"), ":443")
	switch {
	case ownServer.MatchString(server), server == "" && (destination.Name == "" || destination.Name == "in-cluster"):
		return gitops.Cluster{}
	case server == "":
		return gitops.Cluster{Name: destination.Name, NamedBy: "name", Key: destination.Name}
	}
	return gitops.Cluster{Name: server, NamedBy: "server", Key: server}
}

// ownServer matches the addresses at which a pod reaches the API server of its own cluster.
var ownServer = regexp.MustCompile(`^https://kubernetes\.default(\.svc(\.cluster\.local)?)?$`)

// sourcesOfManifests leaves out a source that only has files of values.
func (spec applicationSpec) sourcesOfManifests() []placedSource {
	all := []placedSource{{spec.Source, yamltree.Path{}.Join("spec.source")}}
	if len(spec.Sources) > 0 {
		all = nil
		for i, s := range spec.Sources {
			all = append(all, placedSource{s, yamltree.Path{}.Join("spec.sources").Item(i)})
		}
	}
	return slices.DeleteFunc(all, func(s placedSource) bool { return s.Path == "" && s.Chart == "" })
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
