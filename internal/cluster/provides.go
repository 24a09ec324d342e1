package cluster

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"placement.fn/set-placement/internal/labelexpr"
)

// WebhookServices are the Services that the API server calls when a pod is created.
type WebhookServices []*Service

// WebhookServicesOf finds the Services that the webhooks among some objects name.
func WebhookServicesOf(objects []Object) WebhookServices {
	named := map[types.NamespacedName]bool{}
	for _, interceptor := range ObjectsOf[*Interceptor](objects) {
		for _, webhook := range interceptor.Matches {
			named[webhook.Service] = named[webhook.Service] || webhook.covers("", "pods", "CREATE")
		}
	}
	return slices.DeleteFunc(ObjectsOf[*Service](objects), func(s *Service) bool { return !named[s.NamespacedName] || len(s.Selector) == 0 })
}

// Provides returns what the workload does for other pods, sorted and in the words of the annotation placement.fn/provides.
func (w *Workload) Provides(webhooks WebhookServices) []string {
	var words []string
	selects := func(s *Service) bool {
		return s.Namespace == w.Namespace && labelexpr.Matches(w.PodLabels, labelexpr.OfSelector(s.Selector)...)
	}
	if slices.ContainsFunc(webhooks, selects) {
		words = append(words, string(NeedWebhook))
	}
	if w.Spec.Plugin == nil {
		return words
	}
	for _, provision := range w.Spec.Plugin.Provides {
		if slices.Contains([]NeedKind{NeedNetwork, NeedCloud, NeedVolumes, NeedProvisioner, NeedDevices, NeedWebhook}, provision.Kind) {
			words = append(words, provision.Text())
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// Text writes the need as KIND, or as KIND:NAME.
func (n Need) Text() string {
	if n.Name == "" {
		return string(n.Kind)
	}
	return string(n.Kind) + ":" + n.Name
}
