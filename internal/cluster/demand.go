package cluster

import (
	"errors"
	"math"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelpers "k8s.io/component-helpers/resource"
)

// Amounts are quantities as the scheduler counts them: thousandths of a cpu, and whole units of all else.
type Amounts map[corev1.ResourceName]int64

// AmountsOf returns nil for an empty list.
func AmountsOf(list corev1.ResourceList) Amounts {
	if len(list) == 0 {
		return nil
	}
	const most = math.MaxInt64 >> 8 // so that the pods of a node add up
	amounts := make(Amounts, len(list))
	for name, quantity := range list {
		scale := resource.Scale(0)
		if name == corev1.ResourceCPU {
			scale = resource.Milli
		}
		amounts[name] = most
		if quantity.AsApproximateFloat64() < most*math.Pow10(int(scale)) {
			amounts[name] = quantity.ScaledValue(scale)
		}
	}
	return amounts
}

// FormatAmount writes an amount as people do. A number of bytes that has no short form is rounded down to Mi.
func FormatAmount(name corev1.ResourceName, amount int64) string {
	if name == corev1.ResourceCPU {
		return resource.NewMilliQuantity(amount, resource.DecimalSI).String()
	}
	forms := []string{resource.NewQuantity(amount, resource.BinarySI).String(), resource.NewQuantity(amount, resource.DecimalSI).String()}
	if shortest := slices.MinFunc(forms, func(a, b string) int { return len(a) - len(b) }); len(shortest) <= len("99999Mi") {
		return shortest
	}
	return resource.NewQuantity(amount>>20<<20, resource.BinarySI).String()
}

// hugeExponent would keep the library's arithmetic busy for minutes.
var hugeExponent = regexp.MustCompile(`[eE][+-]?\d{3}`)

// ErrQuantity says that a text is not one.
var ErrQuantity = errors.New("want a quantity, such as 500m or 2Gi")

// ParseQuantity reads one that is not negative.
func ParseQuantity(text string) (resource.Quantity, error) {
	if !hugeExponent.MatchString(text) {
		if quantity, err := resource.ParseQuantity(text); err == nil && quantity.Sign() >= 0 {
			return quantity, nil
		}
	}
	return resource.Quantity{}, ErrQuantity
}

// A Demand is the resources of a pod, as its author wrote them.
type Demand struct {
	Containers []Container
	Whole      corev1.ResourceRequirements // for the pod as a whole
	Overhead   corev1.ResourceList
	Unknown    bool // an operator or a substitution will add to it
}

// A Container is the resources of one.
type Container struct {
	corev1.ResourceRequirements
	Init, Sidecar bool
}

// Requests returns what the scheduler will count, once the API server has filled in what is missing: a container's
// request from its limit, and else from defaults.
func (d Demand) Requests(defaults corev1.ResourceList) Amounts {
	pod := corev1.Pod{Spec: corev1.PodSpec{Overhead: d.Overhead}}
	for _, c := range d.Containers {
		container := corev1.Container{Resources: corev1.ResourceRequirements{Requests: FirstOf(c.Requests, c.Limits, defaults)}}
		if c.Sidecar {
			container.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
		if c.Init {
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, container)
		} else {
			pod.Spec.Containers = append(pod.Spec.Containers, container)
		}
	}
	if len(d.Whole.Requests)+len(d.Whole.Limits) > 0 {
		own := resourcehelpers.AggregateContainerRequests(&pod, resourcehelpers.PodResourcesOptions{})
		pod.Spec.Resources = &corev1.ResourceRequirements{Requests: FirstOf(d.Whole.Requests, own, d.Whole.Limits)}
	}
	return AmountsOf(resourcehelpers.PodRequests(&pod, resourcehelpers.PodResourcesOptions{}))
}

// FirstOf returns each resource from the first list that has it.
func FirstOf(lists ...corev1.ResourceList) corev1.ResourceList {
	first := corev1.ResourceList{}
	for _, list := range slices.Backward(lists) {
		for name, quantity := range list {
			first[name] = quantity.DeepCopy()
		}
	}
	return first
}
