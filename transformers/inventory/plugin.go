package inventory

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/plugin"
	"placement.fn/set-placement/transformers/workload"
)

// ReadPlugin returns what a pod or a controller does for other pods, or nil.
func ReadPlugin(o workload.Object) (*cluster.Plugin, error) {
	found, err := controllerKinds().Find(o, false)
	if err != nil || len(found.Workloads) != 1 {
		return nil, err
	}
	return found.Workloads[0].ReadPlugin()
}

// completePlugins gives the pods and the controllers what only the whole dump tells. It replaces what it changes, since items are shared.
func completePlugins(c *cluster.Cluster) {
	controllers := slices.DeleteFunc(cluster.ObjectsOf[*cluster.Workload](c.Objects), func(w *cluster.Workload) bool {
		return w.Spec.Plugin == nil || w.Owner.Kind == "Deployment"
	})
	plugins := make([]*cluster.Plugin, len(c.Pods)+len(c.Objects))
	ofPods, ofObjects := plugins[:len(c.Pods)], plugins[len(c.Pods):]
	for i, pod := range c.Pods {
		ofPods[i] = pluginOfPod(pod, controllers)
	}
	for i, object := range c.Objects {
		if w, isWorkload := object.(*cluster.Workload); isWorkload {
			ofObjects[i] = w.Spec.Plugin
		}
	}
	copy(plugins, plugin.NameDrivers(plugins, c.Objects))
	for i, old := range c.Pods {
		if old.Plugin != ofPods[i] {
			pod := *old
			pod.PodSpec = new(*old.PodSpec)
			pod.Plugin = ofPods[i]
			c.Pods[i] = &pod
		}
	}
	for i, object := range c.Objects {
		if old, isWorkload := object.(*cluster.Workload); isWorkload && old.Spec.Plugin != ofObjects[i] {
			w := *old
			w.Spec.Plugin = ofObjects[i]
			c.Objects[i] = &w
		}
	}
}

// pluginOfPod prefers what the pod's controller tells. A workload's own annotations do not reach its pods, and the variables
// that may name a driver are read only in templates.
func pluginOfPod(pod *cluster.Pod, controllers []*cluster.Workload) *cluster.Plugin {
	for _, w := range controllers {
		p := w.Spec.Plugin
		isSameDriver := pod.Plugin != nil && p.Hints.SocketFolder != "" && p.Hints == pod.Plugin.Hints && len(p.Provides) == len(pod.Plugin.Provides)
		if (p.IsStated || isSameDriver) && w.Owns(pod) {
			return p
		}
	}
	return pod.Plugin
}
