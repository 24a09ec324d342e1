package cluster

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"placement.fn/set-placement/internal/labelexpr"
)

// An Interceptor is a webhook configuration or an admission policy. It may change or refuse the objects that it matches,
// and what it does is not played out.
type Interceptor struct {
	Kind, Name string
	Matches    []InterceptorMatch // one for each webhook
	IsNew      bool               // a bundle brings it, after its workloads
}

func (*Interceptor) isObject() {}

// An InterceptorMatch says which requests a webhook or a policy is asked about.
type InterceptorMatch struct {
	Rules                         []InterceptorRule
	NamespaceLabels, ObjectLabels []labelexpr.Expression

	// Of a webhook:
	Name          string
	Service       types.NamespacedName // empty if the webhook has a URL
	FailsClosed   bool
	HasConditions bool // in CEL, which is not evaluated
}

// An InterceptorRule has the fields of a rule in the API, where * stands for any value.
type InterceptorRule struct {
	APIGroups  []string
	Resources  []string
	Operations []string
}

// MayIntercept reports whether the interceptor may be asked when a workload is applied, or when its pods are created.
// namespaceLabels is nil if the labels of the workload's namespace are not known.
func (i *Interceptor) MayIntercept(w *Workload, namespaceLabels map[string]string) bool {
	group, _, _ := strings.Cut(w.APIVersion, "/")
	return slices.ContainsFunc(i.Matches, func(m InterceptorMatch) bool {
		isRuledOut := func(e labelexpr.Expression) bool {
			if e.Key == corev1.LabelMetadataName {
				return !labelexpr.Matches(map[string]string{e.Key: w.Namespace}, e)
			}
			return namespaceLabels != nil && !labelexpr.Matches(namespaceLabels, e)
		}
		if slices.ContainsFunc(m.NamespaceLabels, isRuledOut) {
			return false
		}
		// A workload's own labels are not kept, so an objectSelector is only held against its pods.
		return m.covers("", "pods", "CREATE") && labelexpr.Matches(w.PodLabels, m.ObjectLabels...) ||
			m.covers(group, strings.ToLower(w.Kind)+"s", "CREATE", "UPDATE")
	})
}

func (m InterceptorMatch) covers(group, resource string, operations ...string) bool {
	hasAny := func(list []string, wanted ...string) bool {
		return slices.ContainsFunc(list, func(item string) bool { return item == "*" || item == "*/*" || slices.Contains(wanted, item) })
	}
	return slices.ContainsFunc(m.Rules, func(r InterceptorRule) bool {
		return hasAny(r.APIGroups, group) && hasAny(r.Resources, resource) && hasAny(r.Operations, operations...)
	})
}

// webhooksInForce returns the webhooks that refuse a pod if their Service does not answer. A configuration that a bundle brings
// is applied after the bundle's workloads, so the earlier configuration of its name still counts.
func webhooksInForce(objects []Object) (webhooks []InterceptorMatch) {
	seen := map[[2]string]bool{}
	for _, interceptor := range slices.Backward(ObjectsOf[*Interceptor](objects)) {
		name := [2]string{interceptor.Kind, interceptor.Name}
		if interceptor.IsNew || seen[name] {
			continue
		}
		seen[name] = true
		for _, m := range interceptor.Matches {
			if m.FailsClosed && m.Service.Name != "" && !m.HasConditions && m.covers("", "pods", "CREATE") {
				webhooks = append(webhooks, m)
			}
		}
	}
	return webhooks
}

// Calls reports whether a webhook's selectors are known to pick a pod.
func (c *Catalog) Calls(webhook InterceptorMatch, pod *Pod) bool {
	return c.Selects(PodSelector{Labels: webhook.ObjectLabels, ByNamespace: true, NamespaceLabels: webhook.NamespaceLabels}, pod)
}
