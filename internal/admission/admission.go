// Package admission does to a pod what the API server does when it is created: it validates its placement, fills in what
// its namespace and classes add, and holds it to the quotas. Each file follows the plugins in kubernetes/kubernetes,
// plugin/pkg/admission that it names.
package admission

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"placement.fn/set-placement/internal/cluster"
)

// A Refusal is why the API server does not create a workload or its pods. All its types are below.
//
//sumtype:decl
type Refusal interface {
	isRefusal()
}

type (
	// InvalidField is a field for which the object itself is refused, however many pods it has.
	InvalidField struct{ *field.Error }
	// ImmutableField is a field that differs from the object in the cluster, and cannot be updated.
	ImmutableField struct{ Kind, Namespace, Name, Field string }

	// ViolatesPodSecurity is a pod that the level of Pod Security in its namespace forbids.
	ViolatesPodSecurity struct {
		Namespace  string
		Enforced   api.LevelVersion
		Violations policy.AggregateCheckResult
	}

	// MissingClass is a PriorityClass or a RuntimeClass.
	MissingClass struct{ cluster.Origin }
	// WrongPriority is a spec.priority that is not the one which admission works out.
	WrongPriority struct {
		Class        string // empty if the pod has none
		Stated, Want int32
	}
	// NamespaceTerminating is a namespace in which nothing can be created.
	NamespaceTerminating struct{ Name string }
	// SelectorConflict is a label for which the pod's nodeSelector has another value than its namespace or RuntimeClass.
	SelectorConflict struct {
		cluster.Origin
		Key, Own, Added string
	}
	// TolerationNotAllowed is a toleration that the namespace's list lacks.
	TolerationNotAllowed struct{ Toleration corev1.Toleration }
	// OutOfRange is a request or a limit that a LimitRange does not allow.
	OutOfRange struct {
		LimitRange string
		Rule       RangeRule
		Container  string // empty for the pod as a whole
		Claim      string // set if it is about a claim's size
		Resource   corev1.ResourceName
		Have       int64 // 0 if it is missing. A ratio is in thousandths
		Bound      int64
	}
	// OverQuota is a pod, or its claims, that a ResourceQuota has no room for.
	OverQuota struct {
		Quota                 string
		Resource              corev1.ResourceName
		Requested, Used, Hard int64
	}
	// TooManyObjects is a workload, or its ReplicaSet, past the number that a ResourceQuota allows of that kind.
	TooManyObjects struct {
		Quota    string
		Resource corev1.ResourceName
		Hard     int64
	}
	// UnspecifiedForQuota is a request or a limit that a ResourceQuota counts, and a container lacks.
	UnspecifiedForQuota struct {
		Quota    string
		Resource corev1.ResourceName
	}
)

// A RangeRule is a key of a LimitRange's item.
type RangeRule string

// The rules.
const (
	RangeMin     RangeRule = "min"
	RangeMax     RangeRule = "max"
	RangeDefault RangeRule = "default"
	RangeRatio   RangeRule = "maxLimitRequestRatio"
)

func (InvalidField) isRefusal()         {}
func (ImmutableField) isRefusal()       {}
func (ViolatesPodSecurity) isRefusal()  {}
func (MissingClass) isRefusal()         {}
func (WrongPriority) isRefusal()        {}
func (NamespaceTerminating) isRefusal() {}
func (SelectorConflict) isRefusal()     {}
func (TolerationNotAllowed) isRefusal() {}
func (OutOfRange) isRefusal()           {}
func (OverQuota) isRefusal()            {}
func (TooManyObjects) isRefusal()       {}
func (UnspecifiedForQuota) isRefusal()  {}

// Admit returns the spec of the pods that are made from a template in a namespace, and the first refusal if there is any.
// The spec is filled in as far as can be in either case. Quotas are for CheckQuotas, pod by pod.
func Admit(c *cluster.Catalog, namespace string, template cluster.PodSpec) (*cluster.PodSpec, Refusal) {
	spec := &template
	var first Refusal
	for _, plugin := range []func(*cluster.Catalog, string, *cluster.PodSpec) Refusal{
		namespaceLifecycle, validateResources, validateDeviceClaims,
		podNodeSelector, priority, runtimeClass, limitRanger, cloudTolerations, podTolerationRestriction, podSecurity,
	} {
		if refusal := plugin(c, namespace, spec); first == nil {
			first = refusal
		}
	}
	return spec, first
}

func namespaceLifecycle(c *cluster.Catalog, name string, _ *cluster.PodSpec) Refusal {
	if namespace := c.Namespaces[name]; namespace != nil && namespace.Terminating {
		return NamespaceTerminating{name}
	}
	return nil
}

// IsOfPodsOnly reports whether the API server takes the workload's own object, and refuses only its pods.
func IsOfPodsOnly(r Refusal) bool {
	switch r.(type) {
	case InvalidField, ImmutableField, NamespaceTerminating, TooManyObjects:
		return false
	default:
		return true
	}
}
