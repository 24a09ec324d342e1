package admission

import (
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
		if !c.Calls(webhook, pod) {
			continue
		}
		down := WebhookDown{Webhook: webhook.Name, Service: webhook.Service}
		switch service := c.Services[webhook.Service.String()]; {
		case service == nil && c.Given.Has(cluster.KindService):
			down.IsServiceMissing = true
			return down
		case service != nil && len(service.Selector) > 0 && c.Given.Has(cluster.KindPod) && !isServed(down.Need()):
			return down
		}
	}
	return nil
}
