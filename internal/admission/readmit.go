package admission

import (
	"placement.fn/set-placement/internal/cluster"
)

// Readmit returns why the API server would not create a pod of the cluster again. It asks only the plugins that add nothing
// to a pod, since the pod has the additions of the other plugins already.
func Readmit(c *cluster.Catalog, pod *cluster.Pod) Refusal {
	if refusal := namespaceLifecycle(c, pod.Namespace, pod.PodSpec); refusal != nil {
		return refusal
	}
	return podSecurity(c, pod.Namespace, pod.PodSpec)
}
