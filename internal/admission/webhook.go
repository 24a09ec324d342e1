package admission

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"placement.fn/set-placement/internal/cluster"
)

// The plugins MutatingAdmissionWebhook and ValidatingAdmissionWebhook, as far as a webhook cannot be called. What it answers
// is not known.

// WebhookDown is a webhook that fails closed, and whose Service is missing or has no ready pod.
type WebhookDown struct {
	Webhook          string
	Service          types.NamespacedName
	IsServiceMissing bool
}

func (WebhookDown) isRefusal() {}

// Need returns what the refused pod waits for.
func (w WebhookDown) Need() cluster.Need {
	return cluster.Need{Kind: cluster.NeedWebhook, Name: w.Service.String()}
}

// CheckWebhooks returns the first webhook that must be called for a pod, and cannot be. Nothing is exempt by itself, not even
// the webhook's own pods.
func CheckWebhooks(c *cluster.Catalog, pod *cluster.Pod, isServed func(cluster.Need) bool) Refusal {
	for _, webhook := range c.Webhooks {
		isOutOfSight := c.IsPartial && webhook.Service.Namespace != pod.Namespace
		if isOutOfSight || !c.Calls(webhook, pod) {
			continue
		}
		down := WebhookDown{Webhook: webhook.Name, Service: webhook.Service}
		switch service := c.Services[webhook.Service.String()]; {
		case service == nil && c.Given.Has(cluster.KindService) && !hasOnlyServicesOf(c, pod.Namespace, webhook.Service):
			down.IsServiceMissing = true
			return down
		case service != nil && len(service.Selector) > 0 && c.Given.Has(cluster.KindPod) && !isServed(down.Need()):
			return down
		}
	}
	return nil
}

// hasOnlyServicesOf reports whether the Services look like a dump of one namespace, which says nothing of a Service elsewhere.
// The namespace default is never taken for such a dump, since every cluster has a Service there.
func hasOnlyServicesOf(c *cluster.Catalog, namespace string, wanted types.NamespacedName) bool {
	for _, service := range c.Services {
		if service.Namespace != namespace {
			return false
		}
	}
	return len(c.Services) > 0 && namespace != wanted.Namespace && namespace != metav1.NamespaceDefault
}
