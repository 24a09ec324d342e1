package admission

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// limitRanger fills in the missing requests and limits, sums them, and holds them to the LimitRanges' bounds.
func limitRanger(c *cluster.Catalog, namespace string, spec *cluster.PodSpec) Refusal {
	given := spec.Resources
	spec.Resources = given.WithDefaults(defaultsOf(c, namespace))
	spec.Totals = spec.Resources.Totals()
	if given.Unknown {
		return nil
	}
	for _, limitRange := range c.LimitRanges[namespace] {
		for _, item := range limitRange.Limits {
			if refusal := checkItem(item, spec); refusal != nil {
				refusal.LimitRange = limitRange.Name
				return *refusal
			}
		}
	}
	return nil
}

func defaultsOf(c *cluster.Catalog, namespace string) (requests, limits corev1.ResourceList) {
	for _, limitRange := range slices.Backward(c.LimitRanges[namespace]) {
		for _, item := range limitRange.Limits {
			if item.Type == corev1.LimitTypeContainer {
				requests = cluster.FirstOf(requests, item.DefaultRequest)
				limits = cluster.FirstOf(limits, item.Default)
			}
		}
	}
	return requests, limits
}

// WithDefaults returns the totals of a pod of the cluster as they are when it is made again: a LimitRange that is younger
// than the pod fills in what it lacks. The figure is that of its admitted template, or else that of one container.
func WithDefaults(c *cluster.Catalog, pod *cluster.Pod, template cluster.Totals) cluster.Totals {
	fill := func(own, ofTemplate cluster.Amounts, defaults corev1.ResourceList) cluster.Amounts {
		filled := cluster.Amounts{}
		for name, amount := range cluster.AmountsOf(defaults) {
			filled[name] = max(amount, ofTemplate[name])
		}
		maps.Copy(filled, own)
		return filled
	}
	requests, limits := defaultsOf(c, pod.Namespace)
	totals := pod.Totals
	totals.Requests = fill(totals.Requests, template.Requests, requests)
	totals.Limits = fill(totals.Limits, template.Limits, limits)
	return totals
}

func checkItem(item corev1.LimitRangeItem, spec *cluster.PodSpec) *OutOfRange {
	switch item.Type {
	case corev1.LimitTypePod:
		return checkBounds(item, spec.Requests, spec.Limits)
	case corev1.LimitTypeContainer:
		for _, c := range spec.Resources.Containers {
			if refusal := checkBounds(item, cluster.AmountsOf(c.Requests), cluster.AmountsOf(c.Limits)); refusal != nil {
				refusal.Container = c.Name
				return refusal
			}
		}
	}
	return nil
}

func checkBounds(item corev1.LimitRangeItem, requests, limits cluster.Amounts) *OutOfRange {
	least, most, defaults := cluster.AmountsOf(item.Min), cluster.AmountsOf(item.Max), cluster.AmountsOf(item.Default)
	for _, name := range slices.Sorted(maps.Keys(cluster.FirstOf(item.Min, item.Max, item.Default, item.MaxLimitRequestRatio))) {
		request, limit := requests[name], limits[name]
		_, hasMax := most[name]
		_, hasDefault := defaults[name]
		ratio, hasRatio := item.MaxLimitRequestRatio[name]
		switch {
		case request < least[name]:
			return &OutOfRange{Rule: RangeMin, Resource: name, Have: request, Bound: least[name]}
		case hasMax && (limit == 0 || max(request, limit) > most[name]):
			return &OutOfRange{Rule: RangeMax, Resource: name, Have: max(request, limit) * min(limit, 1), Bound: most[name]}
		case hasDefault && limit == defaults[name] && request > limit:
			return &OutOfRange{Rule: RangeDefault, Resource: name, Have: request, Bound: limit}
		case hasRatio && (request == 0 || limit == 0):
			return &OutOfRange{Rule: RangeRatio, Resource: name, Bound: ratio.MilliValue()}
		case hasRatio && float64(limit)/float64(request)*1000 > float64(ratio.MilliValue()):
			return &OutOfRange{Rule: RangeRatio, Resource: name, Have: int64(float64(limit) / float64(request) * 1000), Bound: ratio.MilliValue()}
		}
	}
	return nil
}
