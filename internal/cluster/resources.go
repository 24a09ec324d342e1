package cluster

import (
	"errors"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelpers "k8s.io/component-helpers/resource"

	"placement.fn/set-placement/internal/pattern"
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
		if isCPU(name) {
			scale = resource.Milli
		}
		amounts[name] = most
		if quantity.AsApproximateFloat64() < most*math.Pow10(int(scale)) {
			amounts[name] = quantity.ScaledValue(scale)
		}
	}
	return amounts
}

// isCPU also knows the names that a quota has for it.
func isCPU(name corev1.ResourceName) bool {
	return name == corev1.ResourceCPU || name == corev1.ResourceRequestsCPU || name == corev1.ResourceLimitsCPU
}

// FormatAmount writes an amount as people do. A number of bytes that has no short form is rounded down to Mi.
func FormatAmount(name corev1.ResourceName, amount int64) string {
	if isCPU(name) {
		return resource.NewMilliQuantity(amount, resource.DecimalSI).String()
	}
	forms := []string{resource.NewQuantity(amount, resource.BinarySI).String(), resource.NewQuantity(amount, resource.DecimalSI).String()}
	if shortest := slices.MinFunc(forms, func(a, b string) int { return len(a) - len(b) }); len(shortest) <= len("99999Mi") {
		return shortest
	}
	return resource.NewQuantity(amount>>20<<20, resource.BinarySI).String()
}

// hugeExponent would keep the library's arithmetic busy for minutes.
var hugeExponent = pattern.Lazy(`[eE][+-]?\d{3}`)

// ErrQuantity says that a text is not one.
var ErrQuantity = errors.New("want a quantity, such as 500m or 2Gi")

// ParseQuantity reads a quantity that is not negative.
func ParseQuantity(text string) (resource.Quantity, error) {
	if !hugeExponent().MatchString(text) {
		if quantity, err := resource.ParseQuantity(text); err == nil && quantity.Sign() >= 0 {
			return quantity, nil
		}
	}
	return resource.Quantity{}, ErrQuantity
}

// IsExtended reports whether a resource is one that a device plugin or an administrator adds to nodes.
func IsExtended(name corev1.ResourceName) bool {
	return strings.Contains(string(name), "/") && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
}

// Resources are those of a pod's containers, and of the pod as a whole.
type Resources struct {
	Containers []Container
	Pod        corev1.ResourceRequirements
	Overhead   corev1.ResourceList
	Unknown    bool // an operator or a substitution will add to them
}

// A Container is the resources of one.
type Container struct {
	corev1.ResourceRequirements
	Name          string
	Init, Sidecar bool
}

// WithDefaults fills in what is missing, as the API server does: a request from the container's own limit, and then
// requests and limits from a LimitRange's defaults.
func (r Resources) WithDefaults(requests, limits corev1.ResourceList) Resources {
	r.Containers = slices.Clone(r.Containers)
	for i, c := range r.Containers {
		r.Containers[i].Requests = FirstOf(c.Requests, c.Limits, requests)
		r.Containers[i].Limits = FirstOf(c.Limits, limits)
	}
	return r
}

// Totals are the sums over a pod's containers.
type Totals struct {
	Requests, Limits Amounts
	// What scoring counts: a container with no request still takes some cpu and memory.
	ScoredCPU, ScoredMemory int64
	Containers              int
}

// Totals sums the resources as the scheduler does.
func (r Resources) Totals() Totals {
	if len(r.Containers)+len(r.Overhead) == 0 && !r.HasPodLevel() {
		return Totals{}
	}
	pod := r.apiPod()
	options := resourcehelpers.PodResourcesOptions{}
	totals := Totals{Requests: AmountsOf(resourcehelpers.PodRequests(pod, options)), Limits: AmountsOf(resourcehelpers.PodLimits(pod, options))}
	totals.Containers = len(r.Containers)
	totals.ScoredCPU = totals.Requests[corev1.ResourceCPU]
	totals.ScoredMemory = totals.Requests[corev1.ResourceMemory]
	for _, c := range pod.Spec.Containers {
		if _, given := c.Resources.Requests[corev1.ResourceCPU]; !given {
			totals.ScoredCPU += 100
		}
		if _, given := c.Resources.Requests[corev1.ResourceMemory]; !given {
			totals.ScoredMemory += 200 << 20
		}
	}
	return totals
}

// HasPodLevel reports whether any resources are given for the pod as a whole.
func (r Resources) HasPodLevel() bool {
	return len(r.Pod.Requests)+len(r.Pod.Limits) > 0
}

func (r Resources) apiPod() *corev1.Pod {
	pod := &corev1.Pod{Spec: corev1.PodSpec{Overhead: r.Overhead}}
	for _, c := range r.Containers {
		container := corev1.Container{Resources: c.ResourceRequirements}
		if c.Sidecar {
			container.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
		if c.Init {
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, container)
		} else {
			pod.Spec.Containers = append(pod.Spec.Containers, container)
		}
	}
	if r.HasPodLevel() {
		ofContainers := resourcehelpers.AggregateContainerRequests(pod, resourcehelpers.PodResourcesOptions{})
		pod.Spec.Resources = &corev1.ResourceRequirements{Requests: FirstOf(r.Pod.Requests, ofContainers, r.Pod.Limits), Limits: r.Pod.Limits}
	}
	return pod
}

// FirstOf returns each resource from the first list that has it, or nil if none has any.
func FirstOf(lists ...corev1.ResourceList) corev1.ResourceList {
	var first corev1.ResourceList
	for _, list := range slices.Backward(lists) {
		for name, quantity := range list {
			if first == nil {
				first = corev1.ResourceList{}
			}
			first[name] = quantity.DeepCopy()
		}
	}
	return first
}
