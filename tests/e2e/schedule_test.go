//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"placement.fn/set-placement/tests/internal/manifest"
)

// A landing is what became of one workload's pods.
type landing struct {
	bound   []string // the node of each bound pod, sorted
	aimed   []string // the nodes for which the DaemonSet controller made a pod, sorted
	pending int
}

// schedule makes a cluster of just these nodes, creates the workloads, and waits until each pod is bound or has been
// found unschedulable. It returns the landings by workload.
func (c *controlPlane) schedule(nodes []corev1.Node, workloads []manifest.Workload) map[string]landing {
	c.t.Helper()
	namespace := c.newRound()
	c.addNodes(namespace, nodes)
	defer c.clear(namespace)
	return c.land(namespace, workloads)
}

// newRound creates the next namespace.
func (c *controlPlane) newRound() string {
	c.t.Helper()
	c.round++
	c.call(http.MethodPost, "/api/v1/namespaces", fmt.Sprintf(`{"metadata": {"name": %q}}`, c.lastNamespace()))
	return c.lastNamespace()
}

// addNodes gives ample room to a node that has none.
func (c *controlPlane) addNodes(namespace string, nodes []corev1.Node) {
	c.t.Helper()
	for _, node := range nodes {
		node = *node.DeepCopy()
		node.Labels["round"] = namespace
		if node.Status.Allocatable == nil {
			node.Status.Allocatable = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("10k")}
		}
		c.call(http.MethodPost, "/api/v1/nodes", manifest.JSON(node))
	}

	// Once this has a pod on every node, the controllers and the scheduler know them all.
	c.create(namespace, manifest.NewWorkload("DaemonSet", "everywhere", 0, corev1.PodSpec{
		NodeSelector: map[string]string{"round": namespace}, Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
	}))
	c.await("the nodes to be known", func() bool { return len(c.landings(namespace)["everywhere"].bound) == len(nodes) })

	// A controller that had not yet heard of the last round's end may have made its pods again.
	if c.cleared != "" {
		c.deleteWorkloads(c.cleared)
	}
}

func (c *controlPlane) land(namespace string, workloads []manifest.Workload) map[string]landing {
	c.t.Helper()
	wanted := map[string]int{}
	for _, w := range workloads {
		c.create(namespace, w)
		wanted[w.Name] = 1
		if w.Spec.Replicas != nil {
			wanted[w.Name] = *w.Spec.Replicas
		}
	}
	var landings map[string]landing
	c.await("the pods to be scheduled", func() bool {
		for _, set := range list[appsv1.DaemonSet](c, "/apis/apps/v1/namespaces/"+namespace+"/daemonsets") {
			wanted[set.Name] = int(set.Status.DesiredNumberScheduled)
			if set.Status.ObservedGeneration == 0 {
				return false
			}
		}
		landings = c.landings(namespace)
		return !slices.ContainsFunc(workloads, func(w manifest.Workload) bool {
			return len(landings[w.Name].bound)+landings[w.Name].pending != wanted[w.Name]
		})
	})
	return landings
}

// clear ends a round. The namespace stays Terminating, so that a controller which lags can make nothing in it.
func (c *controlPlane) clear(namespace string) {
	c.t.Helper()
	c.call(http.MethodDelete, "/api/v1/namespaces/"+namespace, "")
	c.deleteWorkloads(namespace)
	c.call(http.MethodDelete, "/api/v1/nodes", "")
	c.cleared = namespace
}

func (c *controlPlane) deleteWorkloads(namespace string) {
	c.t.Helper()
	for _, kind := range []string{"apps/v1 deployments", "apps/v1 replicasets", "apps/v1 daemonsets", "apps/v1 statefulsets", "batch/v1 jobs"} {
		c.call(http.MethodDelete, "/apis/"+strings.Replace(kind, " ", "/namespaces/"+namespace+"/", 1)+"?propagationPolicy=Background", "")
	}
	c.call(http.MethodDelete, "/api/v1/namespaces/"+namespace+"/pods?gracePeriodSeconds=0", "")
}

// create takes a Pod in the form of a workload, too.
func (c *controlPlane) create(namespace string, w manifest.Workload) {
	c.t.Helper()
	w.Namespace = namespace
	if w.Spec.Template.Labels == nil {
		w.Spec.Template.Labels = map[string]string{}
	}
	w.Spec.Template.Labels["workload"] = w.Name
	if w.Kind != "Pod" {
		c.call(http.MethodPost, fmt.Sprintf("/apis/%s/namespaces/%s/%ss", w.APIVersion, namespace, strings.ToLower(w.Kind)), manifest.JSON(w))
		return
	}
	w.Spec.Template.Name = w.Name
	c.call(http.MethodPost, "/api/v1/namespaces/"+namespace+"/pods", manifest.JSON(w.Spec.Template))
}

func (c *controlPlane) landings(namespace string) map[string]landing {
	c.t.Helper()
	isUnschedulable := func(c corev1.PodCondition) bool { return c.Reason == corev1.PodReasonUnschedulable }
	landings := map[string]landing{}
	for _, pod := range list[corev1.Pod](c, "/api/v1/namespaces/"+namespace+"/pods") {
		l := landings[pod.Labels["workload"]]
		if pod.Spec.NodeName != "" {
			l.bound = append(l.bound, pod.Spec.NodeName)
		} else if slices.ContainsFunc(pod.Status.Conditions, isUnschedulable) {
			l.pending++
		}
		if len(pod.OwnerReferences) > 0 && pod.OwnerReferences[0].Kind == "DaemonSet" {
			term := pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms[0]
			l.aimed = append(l.aimed, term.MatchFields[0].Values...)
		}
		slices.Sort(l.bound)
		slices.Sort(l.aimed)
		landings[pod.Labels["workload"]] = l
	}
	return landings
}

// nextNamespace returns the namespace in which schedule will create its workloads.
func (c *controlPlane) nextNamespace() string {
	return fmt.Sprint("round-", c.round)
}

func (c *controlPlane) lastNamespace() string {
	return fmt.Sprint("round-", c.round-1)
}
