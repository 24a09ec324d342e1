// Package policy writes a plan as a MutatingAdmissionPolicy, so that the API server places the pods that are in no manifest.
//
// The templates are the logic of the packages placement and plan, said again in CEL. All of its data comes from those
// packages, and a test in tests/libraries holds the two engines to the same answers.
package policy

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/transformers/plan"
)

// Options are what a policy needs besides a plan.
type Options struct {
	Profile       string
	APIVersion    string
	Namespaces    []string
	AllNamespaces bool // but for kube-system, unless Namespaces has it
}

// A manifest is what the templates are filled from.
type manifest struct {
	constants
	stages
	Name       string
	APIVersion string
	Scope      *metav1.LabelSelectorRequirement // nil for every namespace
	Remembers  bool
	MemoryKey  string // the annotation that keeps a placed pod's class; it differs with the settings and the scope
}

// Write returns the policy and its binding as YAML. The plan's rules must target by namespace, labels and
// annotations alone.
func Write(p *plan.Plan, o Options) (string, error) {
	m := manifest{constants: constantsOf(p), APIVersion: o.APIVersion, Scope: o.scope()}
	identity, err := json.Marshal([]any{m.constants, m.Scope})
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256(identity)
	m.Name = nameOf(m.Scope)
	m.stages = stagesOf(m.constants)
	m.MemoryKey = fmt.Sprintf("placement.fn/set-placement-%s-%x", o.Profile, digest[:5])
	if m.Remembers, err = needsMemory(p); err != nil {
		return "", err
	}
	return render(m)
}

// nameOf goes by the scope alone, so that a policy with other settings replaces the old policy when it is applied. No
// namespace has a dot in its name.
func nameOf(scope *metav1.LabelSelectorRequirement) string {
	switch {
	case scope == nil || scope.Operator == metav1.LabelSelectorOpNotIn:
		return "set-placement"
	case len(scope.Values) == 1:
		return "set-placement." + scope.Values[0]
	}
	digest := sha256.Sum256([]byte(strings.Join(scope.Values, ",")))
	return fmt.Sprintf("set-placement.%s.%x", scope.Values[0], digest[:5])
}

func (o Options) scope() *metav1.LabelSelectorRequirement {
	scope := &metav1.LabelSelectorRequirement{Key: corev1.LabelMetadataName}
	switch {
	case !o.AllNamespaces:
		scope.Operator = metav1.LabelSelectorOpIn
		scope.Values = slices.Compact(slices.Sorted(slices.Values(o.Namespaces)))
	case slices.Contains(o.Namespaces, metav1.NamespaceSystem):
		return nil
	default:
		scope.Operator = metav1.LabelSelectorOpNotIn
		scope.Values = []string{metav1.NamespaceSystem}
	}
	return scope
}
