package workload

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

// ReadPodSpec returns what the control plane reads of a pod spec, but for its placement and resources. What cannot be read
// counts as not given.
func ReadPodSpec(spec *yaml.Node) cluster.PodSpec {
	pod := cluster.PodSpec{
		NodeName:      yamltree.Text(spec, "nodeName"),
		HostNetwork:   yamltree.IsTrue(spec, "hostNetwork"),
		RuntimeClass:  yamltree.Text(spec, "runtimeClassName"),
		PriorityClass: yamltree.Text(spec, "priorityClassName"),
		OS:            yamltree.Text(spec, "os", "name"),
		HasDeadline:   yamltree.Text(spec, "activeDeadlineSeconds") != "",
		Unmodelled:    uncheckedFields(spec),
	}
	if priority, err := strconv.ParseInt(yamltree.Text(spec, "priority"), 10, 32); err == nil {
		pod.StatedPriority = new(int32(priority))
	}
	sidecars := slices.DeleteFunc(slices.Clone(yamltree.Items(yamltree.Get(spec, "initContainers"))), func(c *yaml.Node) bool { return !isSidecar(c) })
	for _, container := range slices.Concat(yamltree.Items(yamltree.Get(spec, "containers")), sidecars) {
		for _, port := range yamltree.Items(yamltree.Get(container, "ports")) {
			if held := readPort(port, pod.HostNetwork); held.Number != "0" && !slices.Contains(pod.Ports, held) {
				pod.Ports = append(pod.Ports, held)
			}
		}
	}
	for _, claim := range yamltree.Items(yamltree.Get(spec, "resourceClaims")) {
		source := cmp.Or(yamltree.Get(claim, "source"), claim) // as it was written until Kubernetes 1.30
		pod.DeviceClaims = append(pod.DeviceClaims, cluster.DeviceClaim{
			Name:     yamltree.Text(claim, "name"),
			Claim:    yamltree.Text(source, "resourceClaimName"),
			Template: yamltree.Text(source, "resourceClaimTemplateName"),
		})
	}
	pod.DeviceUses = readDeviceUses(spec)
	for _, volume := range yamltree.Items(yamltree.Get(spec, "volumes")) {
		readPodVolume(volume, &pod)
	}
	return pod
}

func readDeviceUses(spec *yaml.Node) []cluster.DeviceUse {
	var uses []cluster.DeviceUse
	for _, list := range []string{"initContainers", "containers"} {
		for _, container := range yamltree.Items(yamltree.Get(spec, list)) {
			for _, claim := range yamltree.Items(yamltree.Get(container, "resources", "claims")) {
				uses = append(uses, cluster.DeviceUse{List: list, Container: yamltree.Text(container, "name"), Claim: yamltree.Text(claim, "name")})
			}
		}
	}
	return uses
}

func isSidecar(initContainer *yaml.Node) bool {
	return yamltree.Text(initContainer, "restartPolicy") == string(corev1.ContainerRestartPolicyAlways)
}

// readPort returns a port with the number 0 if the container's port is not its node's too.
func readPort(port *yaml.Node, hostNetwork bool) cluster.Port {
	held := cluster.Port{
		Number:   cmp.Or(yamltree.Text(port, "hostPort"), "0"),
		Protocol: cmp.Or(yamltree.Text(port, "protocol"), string(corev1.ProtocolTCP)),
		Address:  yamltree.Text(port, "hostIP"),
	}
	if hostNetwork && held.Number == "0" {
		held.Number = cmp.Or(yamltree.Text(port, "containerPort"), "0")
	}
	if held.Address == "0.0.0.0" {
		held.Address = ""
	}
	return held
}
