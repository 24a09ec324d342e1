// Package deployers lists the deployers that set-placement follows.
package deployers

import (
	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gitops/argocd"
	"placement.fn/set-placement/fn/internal/gitops/flux"
	"placement.fn/set-placement/fn/internal/gitops/k3s"
	"placement.fn/set-placement/fn/internal/gitops/unfollowed"
)

// All returns the deployer of each package beside this package.
func All(clusters ...gitops.KnownCluster) gitops.Deployers {
	return gitops.Deployers{
		flux.Deployer{},
		argocd.Deployer{Clusters: clusters},
		k3s.Deployer{},
		unfollowed.Deployer{},
	}
}
