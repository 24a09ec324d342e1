package inventory

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// readPod returns nil for a finished pod that has a controller.
func readPod(o workload.Object) (cluster.Object, error) {
	spec := yamltree.Get(o.Node, "spec")
	var quantities workload.QuantityReader
	resources := quantities.Resources(spec).WithDefaults(nil, nil)
	countResizes(o, &resources, &quantities)
	p, err := readPlacement(spec)
	phase := corev1.PodPhase(yamltree.Text(o.Node, "status", "phase"))
	isFinished := phase == corev1.PodSucceeded || phase == corev1.PodFailed
	if err := cmp.Or(quantities.Strict(), err); err != nil || isFinished && o.Owner().Kind != "" {
		return nil, err
	}
	pod := &cluster.Pod{
		PodSpec: new(workload.ReadPodSpec(spec)), Namespace: o.Namespace, Name: o.Name, Labels: o.Labels(), Owner: o.Owner(),
		Terminating: isDeleting(o), Unready: isUnready(o) || phase == corev1.PodPending, Mirror: o.Annotation(corev1.MirrorPodAnnotationKey) != "",
	}
	if pod.Plugin, err = o.ReadPodPlugin(); err != nil {
		return nil, err
	}
	pod.Starting = phase == corev1.PodPending
	pod.HasHostPath = hasHostDirectory(spec)
	pod.Skipped = o.IsSkipped()
	pod.PodPlacement = p
	pod.Security = workload.ReadSecurity(o.Node)
	pod.Terms = cluster.TermsOf(p.Affinity, pod.Namespace, pod.Labels)
	pod.Totals = resources.Totals()
	pod.NeverPreempts = yamltree.Text(spec, "preemptionPolicy") == string(corev1.PreemptNever)
	if pod.StatedPriority != nil {
		pod.Priority = *pod.StatedPriority
	} else if class := cluster.BuiltInPriorityClass(pod.PriorityClass); class != nil {
		pod.Priority = class.Value
	}
	pod.Node = cmp.Or(pod.NodeName, yamltree.Text(o.Node, "status", "nominatedNodeName"))
	pod.Nominated = pod.NodeName == "" && pod.Node != ""
	pod.Status = readPodStatus(o, pod)
	pod.NodeName = "" // the scheduler has set it, and its template is not known to have one
	pod.Claims = slices.Clip(pod.ClaimNames)
	for _, claim := range pod.Ephemeral {
		pod.Claims = append(pod.Claims, pod.Name+"-"+claim.Name)
	}
	if isFinished {
		return &cluster.FinishedPod{Pod: pod}, nil
	}
	return pod, nil
}

// countResizes raises each container's requests to what its status says that it holds. A resize that is infeasible
// holds nothing.
func countResizes(o workload.Object, resources *cluster.Resources, quantities *workload.QuantityReader) {
	infeasible := yamltree.Text(condition(o, string(corev1.PodResizePending)), "reason") == corev1.PodReasonInfeasible
	for _, status := range containerStatuses(o) {
		i := slices.IndexFunc(resources.Containers, func(c cluster.Container) bool { return c.Name == yamltree.Text(status, "name") })
		if i < 0 || yamltree.IsHollow(yamltree.Get(status, "resources")) {
			continue
		}
		requests := corev1.ResourceList{}
		lists := []corev1.ResourceList{
			quantities.List(yamltree.Get(status, "allocatedResources")),
			quantities.List(yamltree.Get(status, "resources", "requests")),
		}
		if !infeasible {
			lists = append(lists, resources.Containers[i].Requests)
		}
		for _, list := range lists {
			for name, quantity := range list {
				if quantity.Cmp(requests[name]) > 0 {
					requests[name] = quantity
				}
			}
		}
		resources.Containers[i].Requests = requests
	}
}

// readPlacement reads the tolerations by hand, since every pod has some and decoding them would double the time.
func readPlacement(spec *yaml.Node) (p cluster.PodPlacement, err error) {
	p.NodeSelector = yamltree.Texts(yamltree.Get(spec, "nodeSelector"))
	for _, item := range yamltree.Items(yamltree.Get(spec, "tolerations")) {
		t := corev1.Toleration{
			Key: yamltree.Text(item, "key"), Operator: corev1.TolerationOperator(yamltree.Text(item, "operator")),
			Value: yamltree.Text(item, "value"), Effect: corev1.TaintEffect(yamltree.Text(item, "effect")),
		}
		if seconds, err := strconv.ParseInt(yamltree.Text(item, "tolerationSeconds"), 10, 64); err == nil {
			t.TolerationSeconds = &seconds
		}
		p.Tolerations = append(p.Tolerations, t)
	}
	if p.Affinity, err = yamltree.Decode[*corev1.Affinity](yamltree.Get(spec, "affinity")); err != nil {
		return p, err
	}
	p.Spread, err = yamltree.Decode[[]corev1.TopologySpreadConstraint](yamltree.Get(spec, "topologySpreadConstraints"))
	return p, err
}
