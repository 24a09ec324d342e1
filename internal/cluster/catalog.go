package cluster

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"placement.fn/set-placement/internal/labelexpr"
)

// A Catalog has the objects that no pod changes, by name. All the forks of a snapshot share it.
type Catalog struct {
	Given     sets.Set[Kind]
	Cloud     Cloud
	IsSample  bool
	IsPartial bool // as in Cluster

	Namespaces      map[string]*Namespace
	RuntimeClasses  map[string]*RuntimeClass
	PriorityClasses map[string]*PriorityClass
	StorageClasses  map[string]*StorageClass
	CSIDrivers      map[string]*CSIDriver
	CSINodes        map[string]*CSINode
	Services        map[string]*Service // by namespace/name
	ReplicaSets     map[WorkloadKey]*Workload

	Devices *Devices

	LimitRanges map[string][]*LimitRange      // by namespace
	Quotas      map[string][]*Quota           // by namespace
	Autoscalers map[string][]*Autoscaler      // by namespace
	Capacities  map[string][]*StorageCapacity // by class
	Attachments map[string][]*Attachment      // by node

	Webhooks          []InterceptorMatch // those that fail closed, and whose calls can be told
	RegisteredDrivers sets.Set[string]   // the CSI drivers that some CSINode lists

	budgets          func() budgetIndex
	freeVolumes      map[string]*freeVolumes // by class
	guessesNamespace bool                    // pods were given, and the labels of their namespaces were not
}

func newCatalog(c *Cluster) *Catalog {
	catalog := &Catalog{
		Given: c.Given, Cloud: NoCloud, IsSample: c.IsSample, IsPartial: c.IsPartial,
		guessesNamespace: len(c.Pods) > 0 && !c.Given.Has(KindNamespace),
		Namespaces:       map[string]*Namespace{}, RuntimeClasses: map[string]*RuntimeClass{}, PriorityClasses: builtInPriorityClasses(),
		StorageClasses: map[string]*StorageClass{}, CSIDrivers: map[string]*CSIDriver{}, CSINodes: map[string]*CSINode{},
		Services: map[string]*Service{}, RegisteredDrivers: sets.New[string](),
		ReplicaSets: map[WorkloadKey]*Workload{}, LimitRanges: map[string][]*LimitRange{}, Quotas: map[string][]*Quota{},
		Autoscalers: map[string][]*Autoscaler{}, Capacities: map[string][]*StorageCapacity{}, Attachments: map[string][]*Attachment{},
	}
	catalog.Devices = newDevices(c.Objects)
	catalog.budgets = sync.OnceValue(func() budgetIndex { return newBudgetIndex(catalog, c) })
	if !c.IsSample {
		catalog.Cloud = cloudOf(c.Nodes)
	}
	if !c.Given.Has(KindPriorityClass) {
		catalog.learnPriorityClasses(c.Pods)
	}
	for _, object := range c.Objects {
		catalog.add(object)
	}
	catalog.Webhooks = webhooksInForce(c.Objects)
	return catalog
}

// BuiltInPriorityClass returns a class that every cluster has, or nil.
func BuiltInPriorityClass(name string) *PriorityClass {
	if !strings.HasPrefix(name, "system-") {
		return nil
	}
	return builtInPriorityClasses()[name]
}

func builtInPriorityClasses() map[string]*PriorityClass {
	return map[string]*PriorityClass{
		"system-cluster-critical": {Name: "system-cluster-critical", Value: 2_000_000_000},
		"system-node-critical":    {Name: "system-node-critical", Value: 2_000_001_000},
	}
}

// learnPriorityClasses takes the classes from the pods that name a class.
func (c *Catalog) learnPriorityClasses(pods []*Pod) {
	for _, pod := range pods {
		if name := pod.PriorityClass; name != "" && c.PriorityClasses[name] == nil {
			c.PriorityClasses[name] = &PriorityClass{Name: name, Value: pod.Priority, NeverPreempts: pod.NeverPreempts}
		}
	}
}

func (c *Catalog) add(object Object) {
	switch o := object.(type) {
	case *Namespace:
		c.Namespaces[o.Name] = o.appliedTo(c.Namespaces[o.Name])
	case *Workload:
		if o.Kind == "ReplicaSet" {
			c.ReplicaSets[o.Key()] = o
		}
	case *RuntimeClass:
		c.RuntimeClasses[o.Name] = o
	case *PriorityClass:
		c.PriorityClasses[o.Name] = o
	case *StorageClass:
		c.StorageClasses[o.Name] = o
	case *CSIDriver:
		c.CSIDrivers[o.Name] = o
	case *CSINode:
		c.CSINodes[o.Name] = o
		c.RegisteredDrivers.Insert(slices.Collect(maps.Keys(o.Drivers))...)
	case *Service:
		c.Services[o.String()] = o
	case *LimitRange:
		others := slices.DeleteFunc(c.LimitRanges[o.Namespace], func(old *LimitRange) bool { return old.Name == o.Name })
		c.LimitRanges[o.Namespace] = append(others, o)
	case *Quota:
		c.addQuota(*o)
	case *Autoscaler:
		others := slices.DeleteFunc(c.Autoscalers[o.Namespace], func(old *Autoscaler) bool { return old.Kind == o.Kind && old.Name == o.Name })
		c.Autoscalers[o.Namespace] = append(others, o)
	case *StorageCapacity:
		c.Capacities[o.Class] = append(c.Capacities[o.Class], o)
	case *Attachment:
		c.Attachments[o.Node] = append(c.Attachments[o.Node], o)
	}
}

// addQuota keeps the status of the one that it replaces.
func (c *Catalog) addQuota(quota Quota) {
	quota.counted = &sync.Map{}
	quotas := c.Quotas[quota.Namespace]
	i := slices.IndexFunc(quotas, func(old *Quota) bool { return old.Name == quota.Name })
	if i < 0 {
		c.Quotas[quota.Namespace] = append(quotas, &quota)
		return
	}
	if quota.Used == nil {
		quota.Used = quotas[i].Used
	}
	quotas[i] = &quota
}

// appliedTo keeps the labels and annotations that others have given the old namespace, which may be nil.
func (n Namespace) appliedTo(old *Namespace) *Namespace {
	old = cmp.Or(old, &Namespace{})
	labels := map[string]string{corev1.LabelMetadataName: n.Name}
	maps.Copy(labels, old.Labels)
	maps.Copy(labels, n.Labels)
	n.Labels = labels
	n.Terminating = n.Terminating || old.Terminating
	if n.NodeSelector == nil {
		n.NodeSelector = old.NodeSelector
	}
	if n.DefaultTolerations == nil {
		n.DefaultTolerations = old.DefaultTolerations
	}
	if n.AllowedTolerations == nil {
		n.AllowedTolerations = old.AllowedTolerations
	}
	return &n
}

// Selects reports whether the selector picks the pod. One that cannot be resolved picks only the namespaces that it names.
func (c *Catalog) Selects(s PodSelector, pod *Pod) bool {
	if s.SelectsNothing || !labelexpr.Matches(pod.Labels, s.Labels...) {
		return false
	}
	if slices.Contains(s.Namespaces, pod.Namespace) {
		return true
	}
	if !s.ByNamespace || !c.CanResolve(s) {
		return false
	}
	if namespace := c.Namespaces[pod.Namespace]; namespace != nil {
		return labelexpr.Matches(namespace.Labels, s.NamespaceLabels...)
	}
	return labelexpr.Matches(map[string]string{corev1.LabelMetadataName: pod.Namespace}, s.NamespaceLabels...)
}

// SelectAll reports whether every one of the selectors picks the pod.
func (c *Catalog) SelectAll(selectors []PodSelector, pod *Pod) bool {
	for _, s := range selectors {
		if !c.Selects(s, pod) {
			return false
		}
	}
	return true
}

// CanResolve is false for a selector that picks namespaces by labels which were not given.
func (c *Catalog) CanResolve(s PodSelector) bool {
	return !c.guessesNamespace || !slices.ContainsFunc(s.NamespaceLabels, func(e labelexpr.Expression) bool { return e.Key != corev1.LabelMetadataName })
}

// DefaultStorageClass returns the newest of those that are marked so, or nil.
func (c *Catalog) DefaultStorageClass() *StorageClass {
	const yetToBeCreated = "9"
	var newest *StorageClass
	for _, name := range slices.Sorted(maps.Keys(c.StorageClasses)) {
		class := c.StorageClasses[name]
		if class.IsDefault && (newest == nil || cmp.Or(class.Created, yetToBeCreated) > cmp.Or(newest.Created, yetToBeCreated)) {
			newest = class
		}
	}
	return newest
}

// ClaimName returns the key of a claim that a pod names.
func (p *Pod) ClaimName(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: p.Namespace, Name: name}
}
