package config

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/policy"
	"placement.fn/set-placement/transformers/profile"
)

// PolicyDestination is Destination, which also takes for mistakes a bad scope and the settings that a policy cannot honour.
func (l *Loader) PolicyDestination(options policy.Options) (check.Destination, error) {
	return l.compile(slices.Concat(scopeMistakes(options), policyMistakes(l.Settings)))
}

func scopeMistakes(o policy.Options) []error {
	var mistakes []error
	scope := field.NewPath("--namespace")
	if len(o.Namespaces) == 0 && !o.AllNamespaces {
		mistakes = append(mistakes, field.Required(scope, "a policy needs a scope; name each namespace, or give --all-namespaces"))
	}
	for _, name := range o.Namespaces {
		if faults := content.IsDNS1123Label(name); len(faults) > 0 {
			mistakes = append(mistakes, field.Invalid(scope, name, faults[0]))
		}
	}
	if versions := []string{"v1", "v1beta1"}; o.APIVersion != "" && !slices.Contains(versions, o.APIVersion) {
		mistakes = append(mistakes, field.NotSupported(field.NewPath("--api-version"), o.APIVersion, versions))
	}
	return mistakes
}

// policyMistakes returns the settings that a policy cannot honour. It honours operators and namespace by doing nothing: it meets
// an operator's pods as pods, and every pod has a namespace.
func policyMistakes(s transformers.Settings) []error {
	var mistakes []error
	forbid := func(given bool, path *field.Path, why string) {
		if given {
			mistakes = append(mistakes, field.Forbidden(path, why))
		}
	}
	forbid(s.Profile == profile.Original, field.NewPath("profile"), "a policy cannot restore a record; rewrite the manifests with the profile `original`")
	base, _ := profile.Find(s.Profile)
	forbid(len(base.PoolAlternatives) > 0 && s.PoolSelector == "", field.NewPath("profile"),
		"a policy runs in one cluster, and cannot select a pool in several spellings; use that cluster's profile, or auto")
	forbid(s.Reversible, field.NewPath("reversible"), "a policy cannot write a record; turn it off, and to undo a policy delete it and make the pods again")
	forbid(s.Embedded, field.NewPath("embedded"), "a policy sees pods, and not the manifests that they came from; turn it off")
	forbid(len(s.PodSpecs) > 0, field.NewPath("podSpecs"), "a policy sees pods, whichever kind made them; leave the rows out")
	checkTaints := func(path *field.Path, taints []string) {
		for i, text := range taints {
			t, _ := placement.ParseTaint(text) // a mistake in it is told with the others
			forbid(t.Effect == corev1.TaintEffectNoExecute && (t.Key == corev1.TaintNodeNotReady || t.Key == corev1.TaintNodeUnreachable), path.Index(i),
				"the API server gives a pod a five-minute toleration of that taint before a policy sees it, and the shortest one wins; rewrite the manifests")
		}
	}
	checkTaints(field.NewPath("tolerate"), s.Tolerate)
	const instead = "; target the pods' labels, as in {labelSelector: app=web}"
	for i, rule := range s.Rules {
		path := field.NewPath("rules").Index(i).Child("target")
		target := rule.Target
		checkTaints(field.NewPath("rules").Index(i).Child("tolerate"), rule.Tolerate)
		forbid(target.Name != "", path.Child("name"), "a policy sees pods, and a pod's name is generated"+instead)
		const noKind = "a policy sees pods, and not the kind that made them" + instead + ", or give the rule `classes`"
		forbid(target.Kind != "", path.Child("kind"), noKind)
		forbid(target.Group != "", path.Child("group"), noKind)
		forbid(target.Version != "", path.Child("version"), noKind)
	}
	return mistakes
}
