package workload

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

// ReadPod returns what the scheduler reads of a pod spec, but for its placement and resources. What cannot be read counts
// as not given.
func ReadPod(spec *yaml.Node) cluster.Pod {
	pod := cluster.Pod{
		NodeName: yamltree.Text(spec, "nodeName"), HostNetwork: yamltree.IsTrue(spec, "hostNetwork"),
		Runtime: yamltree.Text(spec, "runtimeClassName"), OS: yamltree.Text(spec, "os", "name"), Gated: len(yamltree.Items(yamltree.Get(spec, "schedulingGates"))) > 0,
	}
	sidecars := slices.DeleteFunc(slices.Clone(yamltree.Items(yamltree.Get(spec, "initContainers"))), func(c *yaml.Node) bool { return !isSidecar(c) })
	for _, container := range slices.Concat(yamltree.Items(yamltree.Get(spec, "containers")), sidecars) {
		for _, port := range yamltree.Items(yamltree.Get(container, "ports")) {
			if held := readPort(port, pod.HostNetwork); held.Number != "0" && !slices.Contains(pod.Ports, held) {
				pod.Ports = append(pod.Ports, held)
			}
		}
	}
	for _, volume := range yamltree.Items(yamltree.Get(spec, "volumes")) {
		if claim := yamltree.Text(volume, "persistentVolumeClaim", "claimName"); claim != "" {
			pod.Claims = append(pod.Claims, claim)
		}
	}
	return pod
}

func isSidecar(initContainer *yaml.Node) bool {
	return yamltree.Text(initContainer, "restartPolicy") == string(corev1.ContainerRestartPolicyAlways)
}

// readPort returns one with the number 0 if the container's port is not its node's too.
func readPort(port *yaml.Node, hostNetwork bool) cluster.Port {
	held := cluster.Port{
		Number: cmp.Or(yamltree.Text(port, "hostPort"), "0"), Protocol: cmp.Or(yamltree.Text(port, "protocol"), string(corev1.ProtocolTCP)), Address: yamltree.Text(port, "hostIP"),
	}
	if hostNetwork && held.Number == "0" {
		held.Number = cmp.Or(yamltree.Text(port, "containerPort"), "0")
	}
	if held.Address == "0.0.0.0" {
		held.Address = ""
	}
	return held
}

// A Scale reads quantities, and keeps the first that it cannot.
type Scale struct {
	Err         error
	Placeholder *yaml.Node // one that awaits a substitution, if any
}

// Strict returns the error for what a cluster has printed, where no placeholder belongs.
func (s *Scale) Strict() error {
	if s.Err == nil && s.Placeholder != nil {
		return yamltree.Errorf(s.Placeholder, "%w", cluster.ErrQuantity)
	}
	return s.Err
}

// List reads a map of quantities. Its errors never quote a value.
func (s *Scale) List(n *yaml.Node) corev1.ResourceList {
	if !yamltree.IsNull(n) && !yamltree.IsMap(n) || isPlaceholder(n) {
		s.fail(n, yamltree.Errorf(n, "want a map of quantities"))
		return nil
	}
	var list corev1.ResourceList
	for name, value := range yamltree.Entries(n) {
		quantity, err := cluster.ParseQuantity(cmp.Or(yamltree.Canonical(value), "0"))
		if err != nil || value.Kind != yaml.ScalarNode {
			s.fail(value, yamltree.Errorf(value, "%s: %w", name, cmp.Or(err, cluster.ErrQuantity)))
			continue
		}
		if list == nil {
			list = corev1.ResourceList{}
		}
		list[corev1.ResourceName(name)] = quantity
	}
	return list
}

func (s *Scale) fail(n *yaml.Node, err error) {
	if isPlaceholder(n) {
		s.Placeholder = n
	} else if s.Err == nil {
		s.Err = err
	}
}

func (s *Scale) requirements(resources *yaml.Node) corev1.ResourceRequirements {
	if isPlaceholder(resources) {
		s.Placeholder = resources
	}
	return corev1.ResourceRequirements{Requests: s.List(yamltree.Get(resources, "requests")), Limits: s.List(yamltree.Get(resources, "limits"))}
}

// Demand reads the resources of a pod spec.
func (s *Scale) Demand(spec *yaml.Node) cluster.Demand {
	d := cluster.Demand{Whole: s.requirements(yamltree.Get(spec, "resources")), Overhead: s.List(yamltree.Get(spec, "overhead"))}
	for _, c := range yamltree.Items(yamltree.Get(spec, "containers")) {
		d.Containers = append(d.Containers, cluster.Container{ResourceRequirements: s.requirements(yamltree.Get(c, "resources"))})
	}
	for _, c := range yamltree.Items(yamltree.Get(spec, "initContainers")) {
		d.Containers = append(d.Containers, cluster.Container{ResourceRequirements: s.requirements(yamltree.Get(c, "resources")), Init: true, Sidecar: isSidecar(c)})
	}
	return d
}
