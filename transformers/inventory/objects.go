package inventory

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/workload"
)

// ReadObjects reads the kinds that count in a bundle as well as in a cluster.
func ReadObjects(o workload.Object, namespace string) (cluster.Objects, error) {
	namespace = cmp.Or(o.Namespace, namespace)
	switch o.Group + "/" + o.Kind {
	case "/PersistentVolumeClaim":
		return cluster.Objects{Claims: []cluster.Claim{readClaim(o, namespace)}}, nil
	case "/PersistentVolume":
		volume, err := readVolume(o)
		return cluster.Objects{Volumes: []cluster.Volume{volume}}, err
	case "node.k8s.io/RuntimeClass":
		runtime, err := readRuntime(o)
		return cluster.Objects{Runtimes: []cluster.Runtime{runtime}}, err
	case "/LimitRange":
		requests, err := readDefaults(o)
		return cluster.Objects{Defaults: []cluster.Defaults{{Namespace: namespace, Name: o.Name, Requests: requests}}}, err
	case "autoscaling/HorizontalPodAutoscaler":
		return cluster.Objects{Scalers: readScaler(o, namespace, "minReplicas")}, nil
	case "keda.sh/ScaledObject":
		return cluster.Objects{Scalers: readScaler(o, namespace, "minReplicaCount")}, nil
	case "/Namespace":
		return cluster.Objects{Namespaces: []cluster.Namespace{{Name: o.Name, Labels: o.Labels()}}}, nil
	}
	return cluster.Objects{}, nil
}

func readClaim(o workload.Object, namespace string) cluster.Claim {
	return cluster.Claim{
		NamespacedName: types.NamespacedName{Namespace: namespace, Name: o.Name},
		Volume:         yamltree.Text(o.Node, "spec", "volumeName"),
		Exclusive: slices.ContainsFunc(yamltree.Items(yamltree.Get(o.Node, "spec", "accessModes")), func(mode *yaml.Node) bool {
			return mode.Value == string(corev1.ReadWriteOncePod)
		}),
	}
}

func readVolume(o workload.Object) (cluster.Volume, error) {
	claim := yamltree.Get(o.Node, "spec", "claimRef")
	if phase := corev1.PersistentVolumePhase(yamltree.Text(o.Node, "status", "phase")); phase == corev1.VolumeReleased || phase == corev1.VolumeFailed {
		claim = nil // that one is gone, and another of its name will not get this volume
	}
	volume := cluster.Volume{
		Name: o.Name, Claim: types.NamespacedName{Namespace: yamltree.Text(claim, "namespace"), Name: yamltree.Text(claim, "name")}, Zones: map[string][]string{},
	}
	for key, value := range o.Labels() {
		if key := cluster.StableLabel(key); key == corev1.LabelTopologyZone || key == corev1.LabelTopologyRegion {
			volume.Zones[key] = strings.Split(value, "__") // as a regional disk lists its zones
		}
	}
	var err error
	volume.Terms, err = yamltree.Decode[[]corev1.NodeSelectorTerm](yamltree.Get(o.Node, "spec", "nodeAffinity", "required", "nodeSelectorTerms"))
	return volume, err
}

func readRuntime(o workload.Object) (cluster.Runtime, error) {
	var scale workload.Scale
	overhead := scale.List(yamltree.Get(o.Node, "overhead", "podFixed"))
	scheduling, err := yamltree.Decode[placement.Placement](yamltree.Get(o.Node, "scheduling"))
	return cluster.Runtime{Name: o.Name, NodeSelector: scheduling.NodeSelector, Tolerations: scheduling.Tolerations, Overhead: overhead}, cmp.Or(err, scale.Err)
}

// readDefaults follows the API server, where each of these stands in for the one before it.
func readDefaults(o workload.Object) (requests corev1.ResourceList, err error) {
	var scale workload.Scale
	for _, limit := range yamltree.Items(yamltree.Get(o.Node, "spec", "limits")) {
		if yamltree.Text(limit, "type") != string(corev1.LimitTypeContainer) {
			continue
		}
		for _, key := range []string{"defaultRequest", "default", "max", "min"} {
			requests = cluster.FirstOf(requests, scale.List(yamltree.Get(limit, key)))
		}
	}
	return requests, scale.Err
}
