package workload

import (
	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/plugin"
)

// ReadPlugin returns what the workload's pods do for other pods, or nil.
func (w Workload) ReadPlugin() (*cluster.Plugin, error) {
	o := w.object
	if o.Group == "" && o.Kind == "Pod" {
		return o.ReadPodPlugin()
	}
	candidate := plugin.Candidate{Name: o.Name, Object: o.Node, IsDaemon: w.Daemon, IsJob: o.Group == "batch" || o.Kind == "ScaledJob"}
	if w.Standard && w.controllerSpec() != nil {
		candidate.Template = w.At.Parent().In(o.Node)
		candidate.IsPruned = isFromSnapshot(w.spec())
	}
	return plugin.Recognize(candidate)
}

// ReadPodPlugin is ReadPlugin for an object that is a Pod.
func (o Object) ReadPodPlugin() (*cluster.Plugin, error) {
	owner := o.Owner().Kind
	return plugin.Recognize(plugin.Candidate{
		Name:     o.Name,
		Object:   o.Node,
		Template: o.Node,
		IsDaemon: owner == "DaemonSet" || owner == "Node" || o.Annotation(corev1.MirrorPodAnnotationKey) != "",
		IsJob:    owner == "Job" || o.isHook(),
		IsPruned: isFromSnapshot(yamltree.Get(o.Node, "spec")),
	})
}

// HidesPlugin reports whether the object is a pod from an older snapshot, which did not keep what was recognised. It is told by
// its lack of a dnsPolicy.
func (o Object) HidesPlugin() bool {
	spec := yamltree.Get(o.Node, "spec")
	return o.Kind == "Pod" && isFromSnapshot(spec) && yamltree.Get(spec, "dnsPolicy") == nil
}
