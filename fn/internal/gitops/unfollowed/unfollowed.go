// Package unfollowed names the objects that deploy workloads, and that set-placement cannot follow.
package unfollowed

import (
	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/transformers/workload"
)

// Deployer reports each of its objects as not built.
type Deployer struct{}

// Kinds implements gitops.Deployer.
func (Deployer) Kinds() []gitops.Kind {
	return []gitops.Kind{
		{Group: "fluxcd.controlplane.io", Name: "ResourceSet", DeploysFolders: true},
		{Group: "addons.cluster.x-k8s.io", Name: "ClusterResourceSet", DeploysFolders: true},
		{Group: "config.projectsveltos.io", Name: "ClusterProfile", DeploysFolders: true},
		{Group: "config.projectsveltos.io", Name: "Profile", DeploysFolders: true},
		{Group: "fleet.cattle.io", Name: "GitRepo", DeploysFolders: true},
		{Group: "fleet.cattle.io", Name: "HelmOp", DeploysFolders: true},
	}
}

// Destination is not known.
func (Deployer) Destination(manifest.Object) gitops.Cluster {
	return gitops.Cluster{}
}

// Folders returns a single source, which is out of reach.
func (Deployer) Folders(o manifest.Object, env gitops.Env) []gitops.Folder {
	what := "what the " + o.Kind() + " " + o.Name() + " deploys"
	unreached := &manifest.Unreached{Origin: o.Origin, Kind: manifest.SourceKind(o.Kind()), What: what, Remedy: "Pipe in what its own tool renders."}
	paths := lists.Map(pathsIn(o, env), env.PathFromTop)
	return []gitops.Folder{{Unreached: unreached, Unbuilt: paths, HasUnknownClusters: true}}
}

// pathField finds a path in YAML, also in a template that is a text.
var pathField = pattern.Lazy(`\bpath"?: *["']?([^\s"',}\\]+)`)

// pathsIn returns the paths of this repository that an object may deploy. A GitRepo of Fleet with no paths deploys all of them.
func pathsIn(o manifest.Object, env gitops.Env) []string {
	if o.Kind() != "GitRepo" {
		return lists.Map(pathField().FindAllStringSubmatch(workload.Text(o.Node), -1), func(match []string) string { return match[1] })
	}
	type gitRepoSpec struct {
		Repo  string
		Paths []string
	}
	switch spec := manifest.Decode[struct{ Spec gitRepoSpec }](o.Node).Spec; {
	case !env.MayBeAt(spec.Repo):
		return nil
	case len(spec.Paths) == 0:
		return []string{"*"}
	default:
		return spec.Paths
	}
}

// Releases returns nothing.
func (Deployer) Releases(manifest.Object, gitops.Env) []*gitops.Release {
	return nil
}
