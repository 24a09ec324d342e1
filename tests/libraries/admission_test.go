package libraries

import (
	"context"
	"errors"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/client-go/kubernetes/scheme"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"placement.fn/set-placement/transformers"
	policies "placement.fn/set-placement/transformers/policy"
)

// An object is a *corev1.Pod or an *appsv1.DaemonSet.
type object interface {
	runtime.Object
	metav1.Object
}

func newObject(kind string, metadata metav1.ObjectMeta, spec corev1.PodSpec) object {
	metadata.Name, spec.Containers = "app", []corev1.Container{{Name: "main", Image: "main"}}
	if kind == "Pod" {
		return &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind}, ObjectMeta: metadata, Spec: spec}
	}
	return &appsv1.DaemonSet{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: kind}, ObjectMeta: metadata,
		Spec: appsv1.DaemonSetSpec{Template: corev1.PodTemplateSpec{Spec: spec}},
	}
}

func specOf(o object) *corev1.PodSpec {
	if set, ok := o.(*appsv1.DaemonSet); ok {
		return &set.Spec.Template.Spec
	}
	return &o.(*corev1.Pod).Spec
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readSettings(t rapid.TB, text string) transformers.Settings {
	t.Helper()
	var settings transformers.Settings
	must(t, yaml.UnmarshalStrict([]byte(text), &settings))
	return settings
}

// A policy is one that is compiled as an API server does it.
type policy struct {
	compiler *cel.CompositedCompiler
	matcher  matchconditions.Matcher
	patcher  patch.Patcher
}

// compile allows the policy no more of CEL than the oldest supported API server does, which is what 1.33 had.
func compile(t rapid.TB, settings transformers.Settings) policy {
	t.Helper()
	d, err := settings.Compile()
	if err != nil {
		t.Fatal(err)
	}
	text, err := policies.Write(d.Plan, policies.Options{Profile: settings.Profile, APIVersion: "v1", AllNamespaces: true})
	must(t, err)
	first, _, _ := strings.Cut(text, "\n---\n")
	var p admissionv1.MutatingAdmissionPolicy
	must(t, yaml.UnmarshalStrict([]byte(first), &p))

	compiler, err := cel.NewCompositedCompiler(environment.MustBaseEnvSet(version.MajorMinor(1, 33)))
	must(t, err)
	var conditions []cel.ExpressionAccessor
	for _, condition := range p.Spec.MatchConditions {
		conditions = append(conditions, new(matchconditions.MatchCondition(condition)))
	}
	matcher := compiler.CompileCondition(conditions, cel.OptionalVariableDeclarations{}, environment.NewExpressions)
	for _, v := range p.Spec.Variables {
		variable := &mutating.Variable{Name: v.Name, Expression: v.Expression}
		if result := compiler.CompileAndStoreVariable(variable, cel.OptionalVariableDeclarations{}, environment.NewExpressions); result.Error != nil {
			t.Fatalf("variable %s: %v", v.Name, result.Error)
		}
	}
	mutation := compiler.CompileMutatingEvaluator(&patch.JSONPatchCondition{Expression: p.Spec.Mutations[0].JSONPatch.Expression},
		cel.OptionalVariableDeclarations{HasPatchTypes: true}, environment.NewExpressions)
	must(t, errors.Join(append(matcher.CompilationErrors(), mutation.CompilationErrors()...)...))
	return policy{compiler, matchconditions.NewMatcher(matcher, new(admissionv1.Fail), "policy", "mutate", p.Name), patch.NewJSONPatcher(mutation)}
}

// admit returns what becomes of an object that is created or, given an old one, updated. An error that the API server
// would ignore fails the test, and so does going over the cost limit.
func (p policy) admit(t rapid.TB, o, old object) object {
	t.Helper()
	kind, operation := o.GetObjectKind().GroupVersionKind(), admission.Create
	if old != nil {
		operation = admission.Update
	}
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	types := admission.NewObjectInterfacesFromScheme(scheme.Scheme)
	attributes, err := admission.NewVersionedAttributes(admission.NewAttributesRecord(
		o, old, kind, o.GetNamespace(), o.GetName(), resource, "", operation, nil, false, &user.DefaultInfo{}), kind, types)
	must(t, err)
	match := p.matcher.Match(context.Background(), attributes, nil, nil)
	must(t, match.Error)
	if !match.Matches {
		return o
	}
	patched, err := p.patcher.Patch(p.compiler.CreateContext(context.Background()),
		patch.Request{MatchedResource: resource, VersionedAttributes: attributes, ObjectInterfaces: types}, celconfig.RuntimeCELCostBudget)
	must(t, err)
	return patched.(object)
}
