// Package unfollowed names the objects that deploy workloads, and that set-placement cannot follow.
package unfollowed

import (
	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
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
func (Deployer) Folders(o manifest.Object, _ gitops.Env) []gitops.Folder {
	what := "what the " + o.Kind() + " " + o.Name() + " deploys"
	unreached := &manifest.Unreached{Origin: o.Origin, Kind: manifest.SourceKind(o.Kind()), What: what, Remedy: "Pipe in what its own tool renders."}
	return []gitops.Folder{{Unreached: unreached}}
}

// Releases returns nothing.
func (Deployer) Releases(manifest.Object, gitops.Env) []*gitops.Release {
	return nil
}
