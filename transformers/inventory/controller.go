package inventory

import (
	"cmp"
	"sync"

	appsv1 "k8s.io/api/apps/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

var controllerKinds = sync.OnceValue(func() *workload.Catalog { return workload.NewCatalog(nil) })

// readController returns nil unless the object has one pod template of its own.
func readController(o workload.Object) (cluster.Object, error) {
	found, err := controllerKinds().Find(o, false)
	if err != nil || len(found.Workloads) != 1 || o.Kind == "PodTemplate" {
		return nil, err
	}
	w := found.Workloads[0]
	controller := w.Describe()
	if controller.Operated || isDeleting(o) {
		return nil, nil
	}
	controller.Status = readControllerStatus(o)
	controller.ID = o.Kind + "/" + o.Namespace + "/" + o.Name
	if controller.Spec.Resources, err = w.ReadResources(); err != nil {
		return nil, err
	}
	if controller.Spec.Plugin, err = w.ReadPlugin(); err != nil {
		return nil, err
	}
	controller.Spec.PodPlacement, err = readPlacement(w.At.In(o.Node))
	controller.Digest = workload.LiveDigest(o.Node)
	controller.UpdateRevision = cmp.Or(yamltree.Text(o.Node, "status", "updateRevision"), yamltree.Text(o.Node, "status", "currentPodHash"))
	controller.TemplateGeneration = o.Annotation(appsv1.DeprecatedTemplateGeneration)
	controller.IsUnstartedJob = o.IsUnstartedJob()
	if yamltree.IsTrue(condition(o, "Complete"), "status") || yamltree.IsTrue(condition(o, "Failed"), "status") {
		return &cluster.FinishedJob{Workload: &controller}, err
	}
	return &controller, err
}
