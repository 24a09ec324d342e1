package inventory

import (
	"cmp"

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
