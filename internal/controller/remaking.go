package controller

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// A remaking says how a workload's pods differ once they are made again. A new pod comes from today's template and today's
// admission. What neither explains was added by a webhook, and is taken from the old pod.
type remaking struct {
	*cluster.Workload
	admitted  *cluster.Pod // the template after today's admission
	namespace cluster.Namespace
	// The requests and limits that admission, and not the template, gives a pod.
	defaultRequests, defaultLimits []corev1.ResourceName
	hasOneRevision                 bool // all the pods were made from one template
}

func newRemaking(c *cluster.Catalog, w *Workload) *remaking {
	r := &remaking{Workload: w.Workload, admitted: w.Template.Pod.Pod}
	if namespace := c.Namespaces[w.Namespace]; namespace != nil {
		r.namespace = *namespace
	}
	if len(c.LimitRanges[w.Namespace]) > 0 {
		stated := w.Spec.Resources.WithDefaults(nil, nil).Totals()
		r.defaultRequests = differingAmounts(r.admitted.Requests, stated.Requests)
		r.defaultLimits = differingAmounts(r.admitted.Limits, stated.Limits)
	}
	key := w.RevisionLabel()
	r.hasOneRevision = !slices.ContainsFunc(w.Pods, func(pod *cluster.Pod) bool { return pod.Labels[key] != w.Pods[0].Labels[key] })
	return r
}

func differingAmounts(admitted, stated cluster.Amounts) []corev1.ResourceName {
	return slices.DeleteFunc(slices.Collect(maps.Keys(admitted)), func(name corev1.ResourceName) bool { return admitted[name] == stated[name] })
}

// A templateAge says which template a pod was made from, and is made from again.
type templateAge int

const (
	todaysTemplate   templateAge = iota // the pod and its successor are from today's template
	replacedTemplate                    // the pod is from an earlier template, and its successor from today's template
	earlierTemplate                     // both are from an earlier template, which is not known
)

// ageOf goes by the pod's revision. If the dump does not say which revision is today's, a pod is taken to be outdated wherever
// its controller would leave an outdated pod in place.
func (r *remaking) ageOf(pod *cluster.Pod) templateAge {
	revision := r.todaysRevision()
	switch {
	case pod.MadeBy != nil:
		return todaysTemplate
	case !r.Daemon && r.Controller != cluster.StatefulSet:
		if r.hasOneRevision && !r.Strategy.KeepsOld && r.Controller != cluster.CronJob {
			return todaysTemplate
		}
		return earlierTemplate
	case revision.Key != "" && pod.Labels[revision.Key] == revision.Value:
		return todaysTemplate
	case r.isBelowPartition(pod):
		return earlierTemplate
	case revision.Key != "" || r.Strategy.KeepsOld || !r.hasOneRevision || pod.Node == "" && r.Ordered:
		return replacedTemplate
	}
	return todaysTemplate
}

// todaysRevision returns the label that the pods of today's template have. It is empty if the dump does not say.
func (r *remaking) todaysRevision() cluster.Label {
	switch {
	case r.TemplateGeneration != "":
		return cluster.Label{Key: "pod-template-generation", Value: r.TemplateGeneration}
	case r.UpdateRevision != "":
		return cluster.Label{Key: r.RevisionLabel(), Value: r.UpdateRevision}
	}
	return cluster.Label{}
}

func (r *remaking) isBelowPartition(pod *cluster.Pod) bool {
	ordinal, err := strconv.Atoi(strings.TrimPrefix(pod.Name, r.Name+"-"))
	return err == nil && !r.Daemon && ordinal-r.FirstOrdinal < r.Status.Partition
}

// apply turns a copy of an old pod into its successor, and reports whether its spec has changed.
func (r *remaking) apply(pod, old *cluster.Pod) (hasChanged bool) {
	age := r.ageOf(old)
	if age == replacedTemplate {
		r.replaceTemplate(pod)
		return true
	}
	hasDefaults := r.namespace.NodeSelector != nil || r.namespace.DefaultTolerations != nil || len(r.defaultRequests)+len(r.defaultLimits) > 0
	hasOtherPriority := age == todaysTemplate && r.admitted.PriorityClass != "" && r.knowsPriority() && pod.Priority != r.admitted.Priority
	if r.Spec.NodeName == "" && len(r.admitted.SelectorFrom) == 0 && !hasDefaults && !hasOtherPriority {
		return false
	}
	pod.PodSpec = r.readmitted(*pod.PodSpec, age == todaysTemplate)
	return true
}

// knowsPriority reports whether the template's PriorityClass was given.
func (r *remaking) knowsPriority() bool {
	return !r.admitted.PriorityUnknown
}

// replaceTemplate keeps of the old pod only its name, its claims, and the room of the containers that the template lacks.
func (r *remaking) replaceTemplate(pod *cluster.Pod) {
	spec := *r.admitted.PodSpec
	if pod.Containers > spec.Containers {
		spec.Totals = withAmountsOf(spec.Totals, pod.Totals, slices.Collect(maps.Keys(spec.Requests)), slices.Collect(maps.Keys(spec.Limits)))
	}
	if !r.knowsPriority() {
		spec.Priority = pod.Priority
	}
	ofClaimTemplates := slices.DeleteFunc(slices.Clone(pod.ClaimNames), func(name string) bool { return !strings.HasSuffix(name, "-"+pod.Name) })
	spec.ClaimNames = slices.Concat(spec.ClaimNames, ofClaimTemplates)
	pod.PodSpec = &spec
	pod.Claims = spec.ClaimNames
	pod.Labels = maps.Clone(pod.Labels)
	if pod.Labels != nil {
		maps.Copy(pod.Labels, r.PodLabels)
	}
	pod.Terms = cluster.TermsOf(spec.Affinity, pod.Namespace, pod.Labels)
}

// readmitted gives a pod's spec what admission adds today. If the pod is of today's template, it loses what admission added before.
func (r *remaking) readmitted(spec cluster.PodSpec, isOfTemplate bool) *cluster.PodSpec {
	selector := map[string]string{}
	if isOfTemplate && r.namespace.NodeSelector != nil {
		maps.Copy(selector, r.admitted.NodeSelector)
	} else {
		maps.Copy(selector, spec.NodeSelector)
	}
	for key := range r.admitted.SelectorFrom {
		selector[key] = r.admitted.NodeSelector[key]
	}
	spec.NodeName = r.Spec.NodeName
	spec.NodeSelector = selector
	spec.SelectorFrom = r.admitted.SelectorFrom
	spec.Tolerations = slices.Concat(spec.Tolerations, r.namespace.DefaultTolerations)
	if !isOfTemplate {
		return &spec
	}
	if r.namespace.DefaultTolerations != nil {
		ofControlPlane := slices.DeleteFunc(spec.Tolerations, func(t corev1.Toleration) bool { return !strings.HasPrefix(t.Key, "node.kubernetes.io/") })
		spec.Tolerations = slices.Concat(r.admitted.Tolerations, ofControlPlane)
	}
	if r.admitted.PriorityClass != "" && r.knowsPriority() {
		spec.Priority = r.admitted.Priority
	}
	spec.Totals = withAmountsOf(r.admitted.Totals, spec.Totals, r.defaultRequests, r.defaultLimits)
	return &spec
}

// withAmountsOf returns a pod's totals with the named requests and limits of its template. A pod with more containers than its
// template keeps any larger amount.
func withAmountsOf(template, pod cluster.Totals, requests, limits []corev1.ResourceName) cluster.Totals {
	hasSidecars := pod.Containers > template.Containers
	merge := func(ofTemplate, ofPod cluster.Amounts, names []corev1.ResourceName) cluster.Amounts {
		merged := cluster.Amounts{}
		maps.Copy(merged, ofPod)
		for _, name := range names {
			if !hasSidecars || ofTemplate[name] > merged[name] {
				merged[name] = ofTemplate[name]
			}
		}
		return merged
	}
	pod.Requests = merge(template.Requests, pod.Requests, requests)
	pod.Limits = merge(template.Limits, pod.Limits, limits)
	return pod
}
