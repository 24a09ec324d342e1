package admission

import (
	"encoding/json"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
)

// The plugin PodSecurity, with no exemptions, and no level for a namespace that has no label.

var securityChecks = sync.OnceValue(func() policy.Evaluator {
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil {
		panic(fmt.Sprintf("the default checks of Pod Security are invalid: %v", err))
	}
	return evaluator
})

func podSecurity(c *cluster.Catalog, namespace string, spec *cluster.PodSpec) Refusal {
	enforced, isEnforced := enforcedLevel(c, namespace)
	if !isEnforced {
		return nil
	}
	pod, isKnown := securedPod(spec)
	if !isKnown {
		return nil
	}
	result := policy.AggregateCheckResults(securityChecks().EvaluatePod(enforced, &pod.ObjectMeta, &pod.Spec))
	if result.Allowed {
		return nil
	}
	return ViolatesPodSecurity{Namespace: namespace, Enforced: enforced, Violations: result}
}

// IsOfPodSecurity reports whether Pod Security is the cause of a refusal.
func IsOfPodSecurity(refusal Refusal) bool {
	_, violates := refusal.(ViolatesPodSecurity)
	return violates
}

// IsSecurityUnknown reports whether the namespace enforces a level of Pod Security that the pod cannot be held to.
func IsSecurityUnknown(c *cluster.Catalog, namespace string, spec *cluster.PodSpec) bool {
	if _, isEnforced := enforcedLevel(c, namespace); !isEnforced {
		return false
	}
	_, isKnown := securedPod(spec)
	return !isKnown
}

func securedPod(spec *cluster.PodSpec) (pod *corev1.PodTemplateSpec, isKnown bool) {
	pod = &corev1.PodTemplateSpec{}
	return pod, json.Unmarshal([]byte(spec.Security), pod) == nil
}

// enforcedLevel takes a misspelt level for the strictest, and a misspelt version for the latest, as the plugin does.
func enforcedLevel(c *cluster.Catalog, name string) (enforced api.LevelVersion, isEnforced bool) {
	namespace := c.Namespaces[name]
	if namespace == nil || namespace.Labels[api.EnforceLevelLabel] == "" || labelexpr.IsPlaceholder(namespace.Labels[api.EnforceLevelLabel]) {
		return enforced, false
	}
	levels, _ := api.PolicyToEvaluate(namespace.Labels, api.Policy{Enforce: api.LevelVersion{Version: api.LatestVersion()}})
	return levels.Enforce, levels.Enforce.Level != api.LevelPrivileged
}
