package policy

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// PlaceRunning returns the cluster with each pod in the policy's scope placed as it would be if it were made again, and
// each DaemonSet as if it were applied again. The pods stay on their nodes.
func PlaceRunning(p *plan.Plan, o Options, c *cluster.Cluster) (*cluster.Cluster, error) {
	stage, known := &rewrite.Stage{Plan: p}, map[string]cluster.PodPlacement{}
	return c.WithPlacement(func(w *cluster.RunningWorkload, pod *cluster.Pod) (cluster.PodPlacement, error) {
		if !o.covers(pod.Namespace) || pod.Skipped || pod.Mirror || w.Spec.NodeName != "" || w.Daemon && w.Inferred {
			return pod.PodPlacement, nil
		}
		object := workload.Sketch{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Labels: pod.SharedLabels(), Placement: pod.PodPlacement}
		if w.Daemon {
			object.APIVersion, object.Kind = "apps/v1", "DaemonSet"
		}
		key, err := json.Marshal(object)
		if placed, found := known[string(key)]; found || err != nil {
			return placed, err
		}
		known[string(key)], err = stage.PlaceSketch(object)
		return known[string(key)], err
	})
}

func (o Options) covers(namespace string) bool {
	scope := o.scope()
	return scope == nil || slices.Contains(scope.Values, namespace) == (scope.Operator == metav1.LabelSelectorOpIn)
}
