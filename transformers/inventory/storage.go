package inventory

import (
	"cmp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// The annotations that say how far a claim has come, and which class is the default.
const (
	bindCompletedAnnotation    = "pv.kubernetes.io/bind-completed"
	selectedNodeAnnotation     = "volume.kubernetes.io/selected-node"
	defaultClassAnnotation     = "storageclass.kubernetes.io/is-default-class"
	betaDefaultClassAnnotation = "storageclass.beta.kubernetes.io/is-default-class"
)

func readClaim(o workload.Object) (cluster.Object, error) {
	claim, phase := workload.ReadClaim(o.Node), corev1.PersistentVolumeClaimPhase(yamltree.Text(o.Node, "status", "phase"))
	claim.Namespace = o.Namespace
	claim.UID = yamltree.Text(o.Node, "metadata", "uid")
	claim.Bound = claim.Volume != "" && (o.Annotation(bindCompletedAnnotation) != "" || phase == corev1.ClaimBound)
	claim.Lost = phase == corev1.ClaimLost
	claim.Deleting = isDeleting(o)
	claim.SelectedNode = o.Annotation(selectedNodeAnnotation)
	return &claim, nil
}

func readVolume(o workload.Object) (cluster.Object, error) {
	spec := yamltree.Get(o.Node, "spec")
	claim, phase := yamltree.Get(spec, "claimRef"), corev1.PersistentVolumePhase(yamltree.Text(o.Node, "status", "phase"))
	disk, _ := workload.ReadDisk(spec)
	volume := &cluster.Volume{
		Name: o.Name, Labels: o.Labels(), VolumeTraits: workload.ReadVolumeTraits(spec, yamltree.Get(spec, "capacity")),
		Class:       *cmp.Or(workload.ReadClassName(o.Node), new("")),
		Driver:      cmp.Or(yamltree.Text(spec, "csi", "driver"), disk.Driver),
		Claim:       types.NamespacedName{Namespace: yamltree.Text(claim, "namespace"), Name: yamltree.Text(claim, "name")},
		ClaimUID:    yamltree.Text(claim, "uid"),
		Unavailable: phase == corev1.VolumeReleased || phase == corev1.VolumeFailed || isDeleting(o) && phase != corev1.VolumeBound,
		Zones:       map[string][]string{},
	}
	for key, value := range volume.Labels {
		if stable := cluster.StableLabel(key); stable == corev1.LabelTopologyZone || stable == corev1.LabelTopologyRegion {
			volume.Zones[key] = strings.Split(value, "__") // as a regional disk lists its zones
		}
	}
	var err error
	volume.Terms, err = yamltree.Decode[[]corev1.NodeSelectorTerm](yamltree.Get(spec, "nodeAffinity", "required", "nodeSelectorTerms"))
	return volume, err
}

func readStorageClass(o workload.Object) (cluster.Object, error) {
	class := &cluster.StorageClass{
		Name: o.Name, Provisioner: workload.MigratedProvisioner(yamltree.Text(o.Node, "provisioner")),
		WaitsForConsumer: yamltree.Text(o.Node, "volumeBindingMode") == "WaitForFirstConsumer",
		IsDefault:        o.Annotation(defaultClassAnnotation) == "true" || o.Annotation(betaDefaultClassAnnotation) == "true",
		Created:          yamltree.Text(o.Node, "metadata", "creationTimestamp"),
	}
	if class.Provisioner == "kubernetes.io/no-provisioner" {
		class.Provisioner = ""
	}
	for _, topology := range yamltree.Items(yamltree.Get(o.Node, "allowedTopologies")) {
		var term corev1.NodeSelectorTerm
		for _, e := range yamltree.Items(yamltree.Get(topology, "matchLabelExpressions")) {
			term.MatchExpressions = append(term.MatchExpressions, labelexpr.In(yamltree.Text(e, "key"), yamltree.Strings(yamltree.Get(e, "values"))...))
		}
		class.AllowedTopologies = append(class.AllowedTopologies, term)
	}
	return class, nil
}

func readCSIDriver(o workload.Object) (cluster.Object, error) {
	spec := yamltree.Get(o.Node, "spec")
	return &cluster.CSIDriver{
		Name: o.Name, SkipsAttach: yamltree.Text(spec, "attachRequired") != "" && !yamltree.IsTrue(spec, "attachRequired"),
		PublishesCapacity: yamltree.IsTrue(spec, "storageCapacity"), MustBeOnNode: yamltree.IsTrue(spec, "preventPodSchedulingIfMissing"),
	}, nil
}

func readCSINode(o workload.Object) (cluster.Object, error) {
	node := &cluster.CSINode{Name: o.Name, Drivers: map[string]cluster.NodeDriver{}}
	for _, n := range yamltree.Items(yamltree.Get(o.Node, "spec", "drivers")) {
		driver := cluster.NodeDriver{TopologyKeys: yamltree.Strings(yamltree.Get(n, "topologyKeys"))}
		if limit, err := strconv.Atoi(yamltree.Text(n, "allocatable", "count")); err == nil {
			driver.AttachLimit = &limit
		}
		node.Drivers[yamltree.Text(n, "name")] = driver
	}
	return node, nil
}

func readStorageCapacity(o workload.Object) (cluster.Object, error) {
	largest, err := cluster.ParseQuantity(cmp.Or(yamltree.Text(o.Node, "maximumVolumeSize"), yamltree.Text(o.Node, "capacity"), "0"))
	if err != nil {
		return nil, yamltree.Errorf(o.Node, "capacity: %w", err)
	}
	nodes, err := yamltree.Decode[*metav1.LabelSelector](yamltree.Get(o.Node, "nodeTopology"))
	size := cluster.AmountsOf(corev1.ResourceList{corev1.ResourceStorage: largest})[corev1.ResourceStorage]
	return &cluster.StorageCapacity{Class: yamltree.Text(o.Node, "storageClassName"), Nodes: nodes, Largest: size}, err
}

func readAttachment(o workload.Object) (cluster.Object, error) {
	spec := yamltree.Get(o.Node, "spec")
	volume := yamltree.Text(spec, "source", "persistentVolumeName")
	if volume == "" { // an inline disk, which its pod counts
		return nil, nil
	}
	return &cluster.Attachment{Node: yamltree.Text(spec, "nodeName"), Driver: yamltree.Text(spec, "attacher"), Volume: volume}, nil
}
