package simulation

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
)

// NoteOutsiders adds to each result of an applied bundle what the cluster shows to have a say in that workload, and is not
// played out: webhooks and admission policies, what they have added to other pods, and Pending pods that want the same nodes.
func (o *Outcome) NoteOutsiders() {
	interceptors := cluster.ObjectsOf[*cluster.Interceptor](o.Cluster.Objects)
	additions, rivals := o.additions(), o.pendingRivals()
	entries := slices.Sorted(maps.Keys(additions))
	for i := range o.Results {
		r := &o.Results[i]
		var found []Unchecked
		for _, interceptor := range interceptors {
			if interceptor.MayIntercept(r.Workload, o.namespaceLabels(r.Workload.Namespace)) {
				found = append(found, Unchecked{Kind: UncheckedInterceptor, Name: interceptor.Kind + "/" + interceptor.Name})
			}
		}
		for _, entry := range entries {
			if namespaces := additions[entry]; namespaces.Has(r.Workload.Namespace) || namespaces.Len() > 1 {
				found = append(found, Unchecked{Kind: UncheckedAddedSelector, Name: entry})
			}
		}
		for _, rival := range rivals {
			if slices.ContainsFunc(rival.nodes, r.Match.Admits) {
				found = append(found, Unchecked{Kind: UncheckedPendingPods, Name: rival.pod.String()})
				break
			}
		}
		r.Unchecked = append(slices.Clip(r.Unchecked), lists.Unique(found)...)
	}
}

// namespaceLabels returns nil if the labels are not known.
func (o *Outcome) namespaceLabels(name string) map[string]string {
	namespace := o.base.Namespaces[name]
	if namespace == nil && !o.base.Given.Has(cluster.KindNamespace) {
		return nil
	}
	labels := map[string]string{}
	if namespace != nil {
		maps.Copy(labels, namespace.Labels)
	}
	return labels
}

// additions returns the namespaces in which pods have an entry of a nodeSelector that neither their template, their
// namespace nor their RuntimeClass explains. A webhook or a default selector of the cluster has added that entry.
func (o *Outcome) additions() map[string]sets.Set[string] {
	additions := map[string]sets.Set[string]{}
	controllers := o.Cluster.Controllers()
	for _, pod := range o.Cluster.Pods {
		// Only a ReplicaSet and a Job never change their template. The pod of another controller may be of an older template.
		if len(pod.NodeSelector) == 0 || pod.RuntimeClass != "" || pod.Owner.Kind != "ReplicaSet" && pod.Owner.Kind != "Job" {
			continue
		}
		owner := controllers[cluster.WorkloadKey{Kind: pod.Owner.Kind, Namespace: pod.Namespace, Name: pod.Owner.Name}]
		if namespace := o.base.Namespaces[pod.Namespace]; owner == nil || namespace != nil && namespace.NodeSelector != nil {
			continue
		}
		for key, value := range pod.NodeSelector {
			if _, isOwn := owner.Spec.NodeSelector[key]; !isOwn {
				entry := key + "=" + value
				if additions[entry] == nil {
					additions[entry] = sets.New[string]()
				}
				additions[entry].Insert(pod.Namespace)
			}
		}
	}
	return additions
}

// A pendingRival is a Pending pod, and some nodes that it fits.
type pendingRival struct {
	pod   *cluster.Pod
	nodes []*cluster.NodeInfo
}

// pendingRivals returns the first Pending pod of each workload that is not in the bundle.
func (o *Outcome) pendingRivals() []pendingRival {
	var rivals []pendingRival
	tried := sets.New[cluster.WorkloadKey]()
	for _, pod := range o.Cluster.Pods {
		owner := cluster.WorkloadKey{Kind: pod.Owner.Kind, Namespace: pod.Namespace, Name: pod.Owner.Name}
		if pod.Node != "" || pod.Terminating || !pod.IsQueued() || owner.Kind != "" && tried.Has(owner) {
			continue
		}
		tried.Insert(owner)
		if !slices.ContainsFunc(o.Results, func(r Result) bool { return r.Workload.Owns(pod) }) {
			rivals = append(rivals, pendingRival{pod, o.base.Feasible(scheduler.PodInfo{Pod: pod, Match: o.base.Match(pod.PodSpec)})})
		}
	}
	return rivals
}
