package admission

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
)

// Validate returns the first mistake for which the API server refuses a placement, or nil. It follows kubernetes/kubernetes,
// pkg/apis/core/validation. A placeholder is valid anywhere.
func Validate(p cluster.PodPlacement) Refusal {
	var v validator
	for _, key := range slices.Sorted(maps.Keys(p.NodeSelector)) {
		v.label(field.NewPath("nodeSelector"), key, p.NodeSelector[key])
	}
	for i, t := range p.Tolerations {
		v.toleration(field.NewPath("tolerations").Index(i), t)
	}
	if a := p.Affinity; a != nil {
		path := field.NewPath("affinity")
		v.nodeAffinity(path.Child("nodeAffinity"), p.NodeAffinity())
		if own := a.PodAffinity; own != nil {
			v.podTerms(path.Child("podAffinity"), own.RequiredDuringSchedulingIgnoredDuringExecution, own.PreferredDuringSchedulingIgnoredDuringExecution)
		}
		if anti := a.PodAntiAffinity; anti != nil {
			v.podTerms(path.Child("podAntiAffinity"), anti.RequiredDuringSchedulingIgnoredDuringExecution, anti.PreferredDuringSchedulingIgnoredDuringExecution)
		}
	}
	for i, c := range p.Spread {
		v.spread(field.NewPath("topologySpreadConstraints").Index(i), c, p.Spread[:i])
	}
	return v.refusal()
}

// ValidateReplicas refuses a number below zero.
func ValidateReplicas(w *cluster.Workload) Refusal {
	if w.ReplicaSource == cluster.ReplicasNegative {
		return InvalidField{field.Invalid(field.NewPath("replicas"), field.OmitValueType{}, "want 0 or more")}
	}
	return nil
}

// validateResources refuses a request above its own limit.
func validateResources(_ *cluster.Catalog, _ string, spec *cluster.PodSpec) Refusal {
	var v validator
	for _, c := range spec.Resources.Containers {
		list := "containers"
		if c.Init {
			list = "initContainers"
		}
		v.requests(field.NewPath(list).Key(c.Name).Child("resources"), c.ResourceRequirements)
	}
	v.requests(field.NewPath("resources"), spec.Resources.Pod)
	return v.refusal()
}

// validateDeviceClaims refuses an entry of resourceClaims with no single source, and a container's claim that the pod lacks.
func validateDeviceClaims(_ *cluster.Catalog, _ string, spec *cluster.PodSpec) Refusal {
	var v validator
	var names []string
	for i, claim := range spec.DeviceClaims {
		path := field.NewPath("resourceClaims").Index(i)
		v.need((claim.Claim == "") != (claim.Template == ""), path, claim.Name, "want exactly one of resourceClaimName and resourceClaimTemplateName")
		v.need(len(content.IsDNS1123Label(claim.Name)) == 0, path.Child("name"), claim.Name, "want a name of lower-case letters, digits and dashes")
		v.need(!slices.Contains(names, claim.Name), path.Child("name"), claim.Name, "another entry has this name")
		names = append(names, claim.Name)
	}
	for _, use := range spec.DeviceUses {
		path := field.NewPath(use.List).Key(use.Container).Child("resources", "claims")
		isListed := slices.Contains(names, use.Claim) || slices.ContainsFunc(names, labelexpr.IsPlaceholder)
		v.need(isListed, path, use.Claim, "want the name of an entry in the pod's resourceClaims")
	}
	return v.refusal()
}

const (
	required  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred = "preferredDuringSchedulingIgnoredDuringExecution"
)

type validator struct {
	first *field.Error
}

func (v *validator) refusal() Refusal {
	if v.first == nil {
		return nil
	}
	return InvalidField{v.first}
}

func (v *validator) need(holds bool, path *field.Path, value, want string) {
	if !holds && v.first == nil && !labelexpr.IsPlaceholder(value) {
		v.first = field.Invalid(path, value, want)
	}
}

func (v *validator) label(path *field.Path, key string, values ...string) {
	v.need(len(content.IsLabelKey(key)) == 0, path, key, "want a valid label key")
	for _, value := range values {
		v.need(len(content.IsLabelValue(value)) == 0, path, value, "want a valid label value")
	}
}

func (v *validator) requests(path *field.Path, r corev1.ResourceRequirements) {
	for _, name := range slices.Sorted(maps.Keys(r.Limits)) {
		if request, limit := r.Requests[name], r.Limits[name]; request.Cmp(limit) > 0 {
			v.need(false, path.Child("requests", string(name)), request.String(), "want at most its limit of "+limit.String())
		}
	}
}

func (v *validator) toleration(path *field.Path, t corev1.Toleration) {
	operator, effect := string(t.Operator), string(t.Effect)
	v.need(t.Key != "" || t.Operator == corev1.TolerationOpExists, path.Child("operator"), operator, "want Exists where there is no key")
	v.need(slices.Contains([]string{"", "Equal", "Exists"}, operator), path.Child("operator"), operator, "want Equal or Exists")
	v.need(t.Operator != corev1.TolerationOpExists || t.Value == "", path.Child("value"), t.Value, "want none with the operator Exists")
	v.need(slices.Contains([]string{"", "NoSchedule", "PreferNoSchedule", "NoExecute"}, effect), path.Child("effect"), effect,
		"want NoSchedule, PreferNoSchedule or NoExecute")
	v.need(t.TolerationSeconds == nil || t.Effect == corev1.TaintEffectNoExecute, path.Child("effect"), effect, "want NoExecute with tolerationSeconds")
	if t.Key != "" {
		v.label(path, t.Key, t.Value)
	}
}

func (v *validator) nodeAffinity(path *field.Path, a corev1.NodeAffinity) {
	if selector := a.RequiredDuringSchedulingIgnoredDuringExecution; selector != nil {
		terms := path.Child(required, "nodeSelectorTerms")
		v.need(len(selector.NodeSelectorTerms) > 0, terms, "", "want at least one term")
		for i, term := range selector.NodeSelectorTerms {
			v.nodeTerm(terms.Index(i), term)
			for j, e := range term.MatchExpressions {
				v.label(terms.Index(i).Child("matchExpressions").Index(j), e.Key, e.Values...)
			}
		}
	}
	for i, p := range a.PreferredDuringSchedulingIgnoredDuringExecution {
		v.weight(path.Child(preferred).Index(i), p.Weight)
		v.nodeTerm(path.Child(preferred).Index(i).Child("preference"), p.Preference)
	}
}

func (v *validator) weight(path *field.Path, weight int32) {
	v.need(weight >= 1 && weight <= 100, path.Child("weight"), strconv.Itoa(int(weight)), "want 1 to 100")
}

func (v *validator) nodeTerm(path *field.Path, term corev1.NodeSelectorTerm) {
	for i, e := range term.MatchExpressions {
		at := path.Child("matchExpressions").Index(i)
		if e.Operator == corev1.NodeSelectorOpGt || e.Operator == corev1.NodeSelectorOpLt {
			v.need(len(e.Values) == 1, at.Child("operator"), string(e.Operator), "want exactly one value with it")
		} else {
			v.expression(at, e)
		}
	}
	for i, e := range term.MatchFields {
		at := path.Child("matchFields").Index(i)
		v.need(e.Key == "metadata.name", at.Child("key"), e.Key, "want metadata.name")
		v.need((e.Operator == corev1.NodeSelectorOpIn || e.Operator == corev1.NodeSelectorOpNotIn) && len(e.Values) == 1,
			at.Child("operator"), string(e.Operator), "want In or NotIn, with exactly one value")
	}
}

func (v *validator) expression(path *field.Path, e labelexpr.Expression) {
	operator := path.Child("operator")
	switch e.Operator {
	case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn:
		v.need(len(e.Values) > 0, operator, string(e.Operator), "want values with it")
	case corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist:
		v.need(len(e.Values) == 0, operator, string(e.Operator), "want no values with it")
	default:
		v.need(false, operator, string(e.Operator), "want In, NotIn, Exists or DoesNotExist")
	}
	v.label(path, e.Key)
}

func (v *validator) podTerms(path *field.Path, hard []corev1.PodAffinityTerm, soft []corev1.WeightedPodAffinityTerm) {
	for i, term := range hard {
		v.podTerm(path.Child(required).Index(i), term)
	}
	for i, term := range soft {
		v.weight(path.Child(preferred).Index(i), term.Weight)
		v.podTerm(path.Child(preferred).Index(i).Child("podAffinityTerm"), term.PodAffinityTerm)
	}
}

func (v *validator) podTerm(path *field.Path, term corev1.PodAffinityTerm) {
	v.label(path.Child("topologyKey"), term.TopologyKey)
	for _, e := range slices.Concat(cluster.Expressions(term.LabelSelector), cluster.Expressions(term.NamespaceSelector)) {
		v.expression(path.Child("labelSelector"), e)
	}
}

func (v *validator) spread(path *field.Path, c corev1.TopologySpreadConstraint, earlier []corev1.TopologySpreadConstraint) {
	action := string(c.WhenUnsatisfiable)
	isTwin := func(other corev1.TopologySpreadConstraint) bool {
		return other.TopologyKey == c.TopologyKey && other.WhenUnsatisfiable == c.WhenUnsatisfiable
	}
	v.need(c.MaxSkew > 0, path.Child("maxSkew"), strconv.Itoa(int(c.MaxSkew)), "want at least 1")
	v.need(c.TopologyKey != "", path.Child("topologyKey"), "", "want a label key")
	v.need(c.WhenUnsatisfiable == corev1.DoNotSchedule || c.WhenUnsatisfiable == corev1.ScheduleAnyway, path.Child("whenUnsatisfiable"), action,
		"want DoNotSchedule or ScheduleAnyway")
	v.need(c.MinDomains == nil || c.WhenUnsatisfiable == corev1.DoNotSchedule, path.Child("whenUnsatisfiable"), action, "want DoNotSchedule with minDomains")
	v.need(!slices.ContainsFunc(earlier, isTwin), path.Child("topologyKey"), c.TopologyKey, "another constraint has it, with the same whenUnsatisfiable")
}
