package gitops

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/labelexpr"
)

// A Cluster is a cluster as a deployer's object names it. The zero value is the cluster that the object is in.
type Cluster struct {
	Name    string // for messages
	NamedBy string // the field of the object, such as server
	Key     string // two clusters are not the same if one field gives them different keys
}

// mayBe reports whether only a Secret or a variable in the cluster can tell two names apart.
func (c Cluster) mayBe(other Cluster) bool {
	switch {
	case labelexpr.IsPlaceholder(c.Name) || labelexpr.IsPlaceholder(other.Name):
		return true
	case c.Name == "" || other.Name == "":
		return false
	}
	return c.NamedBy != other.NamedBy || c.Key == other.Key
}

// A namedCluster is a cluster with the first object that deploys to it.
type namedCluster struct {
	Cluster
	origin manifest.Origin
}

// noteCluster remembers a cluster that an object deploys to.
func (r *Root) noteCluster(from step, c Cluster, by manifest.Object) {
	isNoted := c.Name == "" && from.cluster != "" // by the object that led there
	if !isNoted && !slices.ContainsFunc(r.clusters, func(n namedCluster) bool { return n.Name == c.Name }) {
		r.clusters = append(r.clusters, namedCluster{c, by.Origin})
	}
}

// possibleAliases names each cluster of a root that may be an earlier cluster, since their workloads are judged apart.
func (r *Root) possibleAliases() []manifest.Unreached {
	describe := func(c Cluster) string {
		if c.Name == "" {
			return "the deployer's own cluster"
		}
		return c.Name
	}
	var all []manifest.Unreached
	for i, c := range r.clusters {
		j := slices.IndexFunc(r.clusters[:i], func(earlier namedCluster) bool { return earlier.mayBe(c.Cluster) })
		if j < 0 {
			continue
		}
		all = append(all, manifest.Unreached{
			Origin: c.origin,
			What:   fmt.Sprintf("one bundle for %s and %s, which may be the same cluster", describe(r.clusters[j].Cluster), describe(c.Cluster)),
			Remedy: "If they are, give the cluster one name, or pipe in the manifests of both together.",
		})
	}
	return all
}
