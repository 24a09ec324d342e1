package simulation

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/labelexpr"
)

// An Unchecked is something that was not given or is not played out, and so is not held against a workload.
type Unchecked struct {
	Kind UncheckedKind
	Name string // of the resource, class or field, for the kinds that say so
}

// An UncheckedKind says what was not judged.
type UncheckedKind int

// The kinds.
const (
	UncheckedRoom            UncheckedKind = iota // a node that admits it gives no allocatable
	UncheckedNodeSize                             // it needs a new node from a NodePool, whose instance types are not known
	UncheckedNodeResource                         // that node must have this extended resource
	UncheckedNodeZones                            // or a zone, a region or another domain that the NodePool does not list
	UncheckedRequests                             // an operator or a substitution sets them
	UncheckedOperatorLabels                       // a rule about its neighbours asks for a label that its operator may add
	UncheckedReplicas                             // their number is a placeholder
	UncheckedFurtherPods                          // it will have more pods than are judged
	UncheckedKeptPods                             // its strategy keeps pods that it has changed
	UncheckedTemplate                             // its template cannot be compared with the cluster's, and a change would not be rolled out
	UncheckedPodUpdate                            // it is a Pod that exists, and only what the scheduler reads of it is compared
	UncheckedPodSecurity                          // its namespace enforces a level, and its security contexts are not known
	UncheckedField                                // this field of its pod spec is not played out
	UncheckedNamesake                             // a later workload has its name, and stands for both when all are judged together
	UncheckedNamespaces                           // it picks its neighbours' by labels, or a pod that may repel it does
	UncheckedLeader                               // it must sit beside a pod that may be running
	UncheckedClaims                               // of this kind, what its claims need was not given
	UncheckedStorageCapacity                      // its driver publishes that, and none was given
	UncheckedAttachLimits                         // it has volumes, and no CSINode was given
	UncheckedProvisioner                          // a claim of it needs a new volume of this class
	UncheckedDeviceSelector                       // this object asks more of a device than its driver
	UncheckedDeviceCount                          // the devices of this driver cannot be counted
	UncheckedDeviceKind                           // this kind was not given, and device claims need it
	UncheckedNewDevices                           // it claims devices, and is on a node that has yet to publish any
	UncheckedInterceptor                          // this webhook configuration or admission policy matches it
	UncheckedAddedSelector                        // something has added this entry to the nodeSelector of other pods
	UncheckedPendingPods                          // this Pending pod fits a node that admits it
	UncheckedMissingNode                          // a pod of it is on a node that was not given
	UncheckedRuntimeClass                         // the class of this name was not given
	UncheckedPriorityClass                        // the class of this name was not given
)

func (a *application) note(i int, kind UncheckedKind) {
	a.unchecked[i] = append(a.unchecked[i], Unchecked{Kind: kind})
}

func (a *application) noteUnchecked(result *Result, rollout *controller.Rollout) {
	w, pod := result.Workload, rollout.Pod
	noteIf := func(holds bool, kind UncheckedKind, name string) {
		if u := (Unchecked{kind, name}); holds && !slices.Contains(result.Unchecked, u) {
			result.Unchecked = append(result.Unchecked, u)
		}
	}
	requested := requestedResources(pod.Pod)
	noteIf(slices.ContainsFunc(a.start.Nodes(), func(node *cluster.NodeInfo) bool {
		return !knowsRoom(node, requested) && !node.IsNodePool() && rollout.Nodes.Admits(node)
	}), UncheckedRoom, "")
	noteIf(w.Spec.Resources.Unknown, UncheckedRequests, "")
	noteIf(w.Operated && asksForOtherLabels(rollout), UncheckedOperatorLabels, "")
	noteIf(w.ReplicaSource == cluster.ReplicasUnreadable, UncheckedReplicas, "")
	noteIf(rollout.Replicas > 0 && max(w.Parallelism, controller.MinReplicas(a.start.Catalog, w)) > rollout.Replicas, UncheckedFurtherPods, "")
	noteIf(w.Strategy.KeepsOld && len(rollout.Current) > 0, UncheckedKeptPods, "")
	noteIf(admission.IsSecurityUnknown(a.start.Catalog, w.Namespace, &w.Spec), UncheckedPodSecurity, "")
	for _, u := range slices.Concat(uncheckedOfFields(rollout.Snapshot(), &w.Spec), uncheckedOfDevices(rollout.Snapshot(), rollout.Created)) {
		noteIf(true, u.Kind, u.Name)
	}
	isUnresolved := func(term cluster.Term) bool { return term.Required && !a.start.CanResolve(term.PodSelector) }
	noteIf(slices.ContainsFunc(pod.Terms, isUnresolved) || a.start.HasUnresolvedTermFor(pod.Pod), UncheckedNamespaces, "")
	noteIf(pod.RuntimeClass != "" && a.start.RuntimeClasses[pod.RuntimeClass] == nil && rollout.Refusal == nil, UncheckedRuntimeClass, pod.RuntimeClass)
	noteIf(pod.PriorityClass != "" && a.start.PriorityClasses[pod.PriorityClass] == nil && rollout.Refusal == nil, UncheckedPriorityClass, pod.PriorityClass)
	noteIf(w.Operated && w.Controller == cluster.StatefulSet && len(rollout.Current)+len(rollout.Old) < rollout.Replicas, UncheckedClaims, "")
	for _, u := range slices.Concat(uncheckedOfNewNodes(rollout.Snapshot(), rollout.Created), uncheckedOfClaims(rollout.Snapshot(), rollout.Created)) {
		noteIf(true, u.Kind, u.Name)
	}
}

// uncheckedOfPods returns what was not judged of pods that were bound.
func uncheckedOfPods(s *cluster.Snapshot, pods []*cluster.Pod) []Unchecked {
	found := slices.Concat(uncheckedOfNewNodes(s, pods), uncheckedOfClaims(s, pods), uncheckedOfDevices(s, pods))
	for _, pod := range pods {
		found = append(found, uncheckedOfFields(s, pod.PodSpec)...)
		if admission.IsSecurityUnknown(s.Catalog, pod.Namespace, pod.PodSpec) {
			found = append(found, Unchecked{Kind: UncheckedPodSecurity})
		}
		if node := s.Node(pod.Node); node == nil {
			found = append(found, Unchecked{Kind: UncheckedMissingNode})
		} else if node.Allocatable == nil && node.Group == nil {
			found = append(found, Unchecked{Kind: UncheckedRoom})
		}
	}
	slices.SortFunc(found, func(a, b Unchecked) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name)) })
	return slices.Compact(found)
}

func requestedResources(pod *cluster.Pod) (names []corev1.ResourceName) {
	for name, amount := range pod.Requests {
		if amount > 0 {
			names = append(names, name)
		}
	}
	return names
}

// knowsRoom reports whether the node gives its allocatable, for each of some resources.
func knowsRoom(node *cluster.NodeInfo, resources []corev1.ResourceName) bool {
	for _, name := range resources {
		if _, _, known := node.Room(name); !known {
			return false
		}
	}
	return node.Allocatable != nil
}

// uncheckedOfNewNodes is for the pods that are on a node which a NodePool would start.
func uncheckedOfNewNodes(s *cluster.Snapshot, pods []*cluster.Pod) []Unchecked {
	for _, pod := range pods {
		node := s.Node(pod.Node)
		if node == nil || node.Group == nil || !node.Group.IsNodePool {
			continue
		}
		var found []Unchecked
		if hasUnlistedDomain(s, pod, node) {
			found = append(found, Unchecked{Kind: UncheckedNodeZones})
		}
		if node.Allocatable != nil {
			return found
		}
		for _, name := range slices.Sorted(maps.Keys(pod.Requests)) {
			if cluster.IsExtended(name) {
				found = append(found, Unchecked{UncheckedNodeResource, string(name)})
			}
		}
		return append(found, Unchecked{Kind: UncheckedNodeSize})
	}
	return nil
}

// hasUnlistedDomain reports whether the pod minds a topology key whose values the node's pool does not list, or asks for
// a zone or region that it does not list and no node is in.
func hasUnlistedDomain(s *cluster.Snapshot, pod *cluster.Pod, node *cluster.NodeInfo) bool {
	isListed := func(key string) bool {
		return key == corev1.LabelHostname || slices.ContainsFunc(node.Group.Requirements, func(e labelexpr.Expression) bool {
			return e.Key == cluster.KarpenterLabel(key) && e.Operator == corev1.NodeSelectorOpIn
		})
	}
	isUnseen := func(e labelexpr.Expression) bool {
		key := cluster.KarpenterLabel(e.Key)
		isThere := func(other *cluster.NodeInfo) bool {
			return other != nil && (other.Group == nil || other.IsTemplate) && labelexpr.Matches(other.Labels, e)
		}
		return (key == corev1.LabelTopologyZone || key == corev1.LabelTopologyRegion) && !isListed(key) && !slices.ContainsFunc(s.Nodes(), isThere)
	}
	return slices.ContainsFunc(pod.Terms, func(term cluster.Term) bool { return term.Required && !isListed(term.TopologyKey) }) ||
		slices.ContainsFunc(pod.Spread, func(c corev1.TopologySpreadConstraint) bool {
			return c.WhenUnsatisfiable == corev1.DoNotSchedule && !isListed(c.TopologyKey)
		}) ||
		slices.ContainsFunc(pod.NodeTerms(), func(term corev1.NodeSelectorTerm) bool { return slices.ContainsFunc(term.MatchExpressions, isUnseen) })
}

func uncheckedOfClaims(s *cluster.Snapshot, pods []*cluster.Pod) []Unchecked {
	var found []Unchecked
	for _, pod := range pods {
		for _, name := range pod.Claims {
			if kind := s.MissingKind(pod.ClaimName(name)); kind != "" {
				found = append(found, Unchecked{UncheckedClaims, string(kind)})
				continue
			}
			volume := s.VolumeOf(pod.ClaimName(name))
			if volume != nil && volume.IsProvisioned {
				found = append(found, Unchecked{Kind: UncheckedProvisioner, Name: volume.Class})
			}
			if volume == nil || volume.Driver == "" {
				continue
			}
			if !s.Given.Has(cluster.KindCSINode) {
				found = append(found, Unchecked{Kind: UncheckedAttachLimits})
			}
			if driver := s.CSIDrivers[volume.Driver]; driver != nil && driver.PublishesCapacity && volume.IsProvisioned && !s.Given.Has(cluster.KindCapacity) {
				found = append(found, Unchecked{Kind: UncheckedStorageCapacity})
			}
		}
	}
	return found
}

// asksForOtherLabels reports whether a hard rule about neighbours names a label that the pods are not known to have, or
// leaves it to the operator to say which pods are to be spread.
func asksForOtherLabels(rollout *controller.Rollout) bool {
	var terms []corev1.PodAffinityTerm
	if a := rollout.Spec.Affinity; a != nil && a.PodAffinity != nil {
		terms = append(terms, a.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution...)
	}
	if a := rollout.Spec.Affinity; a != nil && a.PodAntiAffinity != nil {
		terms = append(terms, a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution...)
	}
	for _, c := range rollout.Spec.Spread {
		if c.WhenUnsatisfiable == corev1.DoNotSchedule && c.LabelSelector == nil {
			return true
		}
		if c.WhenUnsatisfiable == corev1.DoNotSchedule {
			terms = append(terms, corev1.PodAffinityTerm{LabelSelector: c.LabelSelector, MatchLabelKeys: c.MatchLabelKeys})
		}
	}
	isUnknown := func(key string) bool {
		_, known := rollout.Pod.Labels[key]
		return !known && key != rollout.ShardLabel
	}
	return slices.ContainsFunc(terms, func(term corev1.PodAffinityTerm) bool {
		return slices.ContainsFunc(slices.Concat(term.MatchLabelKeys, term.MismatchLabelKeys), isUnknown) ||
			slices.ContainsFunc(cluster.Expressions(term.LabelSelector), func(e labelexpr.Expression) bool { return isUnknown(e.Key) })
	})
}
