package admission

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// An ObjectCounter holds the new objects of one apply to the quotas on their number, such as count/deployments.apps.
type ObjectCounter struct {
	catalog *cluster.Catalog
	created map[namespacedResource]int64
}

type namespacedResource struct {
	namespace string
	name      corev1.ResourceName
}

// NewObjectCounter returns a counter that has counted no object.
func NewObjectCounter(c *cluster.Catalog) *ObjectCounter {
	return &ObjectCounter{c, map[namespacedResource]int64{}}
}

// Create counts one more object of a kind of the API group apps or batch, or returns its refusal. Where the cluster has
// such objects and they were not given, it may be one of them, and is not counted.
func (o *ObjectCounter) Create(namespace, group, kind string) Refusal {
	if len(o.catalog.Quotas[namespace]) == 0 {
		return nil
	}
	resource := namespacedResource{namespace, corev1.ResourceName("count/" + strings.ToLower(kind) + "s." + group)}
	for _, quota := range o.catalog.Quotas[namespace] {
		hard, isLimited := quota.Hard[resource.name]
		used, isEnforced := quota.Used[resource.name] // one that comes with the same apply has no status yet
		mayExist := used > 0 && !o.catalog.Given.Has(givenKind(kind))
		if isLimited && isEnforced && !mayExist && used+o.created[resource] >= hard {
			return TooManyObjects{quota.Name, resource.name, hard}
		}
	}
	o.created[resource]++
	return nil
}

// givenKind returns the kind that tells whether an object of a kind is new. A dump need not have ReplicaSets.
func givenKind(kind string) cluster.Kind {
	if kind == "ReplicaSet" {
		return "Deployment"
	}
	return cluster.Kind(kind)
}
