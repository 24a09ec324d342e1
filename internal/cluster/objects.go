package cluster

import (
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"placement.fn/set-placement/internal/labelexpr"
)

// An Object is an API object that has a say in where a pod can run. Each keeps only the fields that are read.
type Object interface {
	isObject()
}

func (*Node) isObject()            {}
func (*Pod) isObject()             {}
func (*Workload) isObject()        {}
func (*Namespace) isObject()       {}
func (*RuntimeClass) isObject()    {}
func (*PriorityClass) isObject()   {}
func (*LimitRange) isObject()      {}
func (*Quota) isObject()           {}
func (*Autoscaler) isObject()      {}
func (*Budget) isObject()          {}
func (*Claim) isObject()           {}
func (*Volume) isObject()          {}
func (*StorageClass) isObject()    {}
func (*CSIDriver) isObject()       {}
func (*CSINode) isObject()         {}
func (*StorageCapacity) isObject() {}
func (*Attachment) isObject()      {}

// A Namespace has labels, and may have annotations that admission acts on.
type Namespace struct {
	Name               string
	Labels             map[string]string
	NodeSelector       map[string]string // nil unless it is annotated
	DefaultTolerations []corev1.Toleration
	AllowedTolerations []corev1.Toleration // none means any
	Terminating        bool
}

// A RuntimeClass adds to the pods that name it.
type RuntimeClass struct {
	Name         string
	NodeSelector map[string]string
	Tolerations  []corev1.Toleration
	Overhead     corev1.ResourceList
}

// A PriorityClass gives pods their priority.
type PriorityClass struct {
	Name          string
	Value         int32
	IsDefault     bool
	NeverPreempts bool
}

// A LimitRange bounds and fills in the resources of a namespace's pods.
type LimitRange struct {
	Namespace, Name string
	Limits          []corev1.LimitRangeItem // with the API server's defaults
}

// A Quota is a ResourceQuota.
type Quota struct {
	Namespace, Name string
	Hard, Used      Amounts
	Scopes          []labelexpr.Expression // each key is the name of a scope

	counted *sync.Map // what UsedAtFirst has found, by figure. Each catalog has its own
}

// UsedAtFirst returns how much of a figure was used when the cluster was read: what the status says, or what count gives
// if that is more. It calls count once, since every new pod asks.
func (q *Quota) UsedAtFirst(name corev1.ResourceName, count func() int64) int64 {
	used, found := q.counted.Load(name)
	if !found {
		used, _ = q.counted.LoadOrStore(name, max(q.Used[name], count()))
	}
	return used.(int64)
}

// An Autoscaler decides how many pods the workload that it names has.
type Autoscaler struct {
	Namespace, Kind, Name string
	MinReplicas           int
	MaxReplicas           int // 0 if it is not known
}

// A Budget is a PodDisruptionBudget.
type Budget struct {
	Namespace, Name              string
	Selector                     PodSelector
	MinAvailable, MaxUnavailable *intstr.IntOrString
	AlwaysEvictsUnready          bool
	Reported                     *ReportedBudget // nil if the budget has no status
}

// A ReportedBudget is what the cluster says of a budget.
type ReportedBudget struct {
	DisruptionsAllowed int
	SyncFailed         bool // the controller cannot work the budget out, and so allows no eviction
}
