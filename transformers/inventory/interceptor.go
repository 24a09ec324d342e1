package inventory

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// readInterceptor reads a webhook configuration or an admission policy.
func readInterceptor(o workload.Object) (cluster.Object, error) {
	matches := yamltree.Items(yamltree.Get(o.Node, "webhooks"))
	if constraints := yamltree.Get(o.Node, "spec", "matchConstraints"); constraints != nil {
		matches = []*yaml.Node{constraints}
	}
	interceptor := &cluster.Interceptor{Kind: o.Kind, Name: o.Name}
	for _, n := range matches {
		namespaces, namespacesErr := yamltree.Decode[*metav1.LabelSelector](yamltree.Get(n, "namespaceSelector"))
		objects, objectsErr := yamltree.Decode[*metav1.LabelSelector](yamltree.Get(n, "objectSelector"))
		if err := cmp.Or(namespacesErr, objectsErr); err != nil {
			return nil, err
		}
		match := cluster.InterceptorMatch{NamespaceLabels: cluster.Expressions(namespaces), ObjectLabels: cluster.Expressions(objects)}
		if o.Kind == "MutatingWebhookConfiguration" || o.Kind == "ValidatingWebhookConfiguration" {
			readWebhook(o, n, &match)
		}
		for _, rule := range yamltree.Items(cmp.Or(yamltree.Get(n, "rules"), yamltree.Get(n, "resourceRules"))) {
			match.Rules = append(match.Rules, cluster.InterceptorRule{
				APIGroups:  yamltree.Strings(yamltree.Get(rule, "apiGroups")),
				Resources:  yamltree.Strings(yamltree.Get(rule, "resources")),
				Operations: yamltree.Strings(yamltree.Get(rule, "operations")),
			})
		}
		interceptor.Matches = append(interceptor.Matches, match)
	}
	return interceptor, nil
}

func readWebhook(configuration workload.Object, webhook *yaml.Node, match *cluster.InterceptorMatch) {
	defaultPolicy := "Fail"
	if strings.HasSuffix(configuration.APIVersion, "/v1beta1") {
		defaultPolicy = "Ignore"
	}
	match.Name = yamltree.Text(webhook, "name")
	match.Service.Namespace = yamltree.Text(webhook, "clientConfig", "service", "namespace")
	match.Service.Name = yamltree.Text(webhook, "clientConfig", "service", "name")
	match.FailsClosed = cmp.Or(yamltree.Text(webhook, "failurePolicy"), defaultPolicy) == "Fail"
	match.HasConditions = len(yamltree.Items(yamltree.Get(webhook, "matchConditions"))) > 0
}

func readService(o workload.Object) (cluster.Object, error) {
	service := &cluster.Service{Selector: yamltree.Texts(yamltree.Get(o.Node, "spec", "selector"))}
	service.Namespace = o.Namespace
	service.Name = o.Name
	return service, nil
}
