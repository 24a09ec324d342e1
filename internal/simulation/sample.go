package simulation

import (
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/lists"
)

// sampleWorkloads adapts the workloads of a bundle once for all the samples that lack the same cloud labels.
type sampleWorkloads struct {
	once            sync.Once
	cloudLabels     []string // that the workloads mention
	byMissingLabels sync.Map // each a func() []*cluster.Workload
}

func (s *sampleWorkloads) on(c *cluster.Cluster, workloads []*cluster.Workload) []*cluster.Workload {
	if !c.IsSample {
		return workloads
	}
	s.once.Do(func() { s.cloudLabels = lists.Unique(slices.Concat(lists.Map(workloads, cloudLabelsOf)...)) })
	missing := lists.Keep(s.cloudLabels, func(key string) bool { return isCloudLabelMissing(key, c) })
	adapt, _ := s.byMissingLabels.LoadOrStore(strings.Join(missing, " "), sync.OnceValue(func() []*cluster.Workload {
		return lists.Map(workloads, func(w *cluster.Workload) *cluster.Workload { return asSampleHasIt(w, c) })
	}))
	return adapt.(func() []*cluster.Workload)()
}

// asSampleHasIt returns the workload without the rules about what a sample lacks by accident: the zones, regions and
// instance types that a cloud gives its nodes. On a real cluster it returns the workload itself.
func asSampleHasIt(w *cluster.Workload, c *cluster.Cluster) *cluster.Workload {
	if !c.IsSample || len(cloudLabelsOf(w)) == 0 {
		return w
	}
	spec := (&corev1.PodSpec{NodeSelector: w.Spec.NodeSelector, Affinity: w.Spec.Affinity, TopologySpreadConstraints: w.Spec.Spread}).DeepCopy()
	maps.DeleteFunc(spec.NodeSelector, func(key, _ string) bool { return isCloudLabelMissing(key, c) })
	spread := slices.DeleteFunc(spec.TopologySpreadConstraints, func(s corev1.TopologySpreadConstraint) bool {
		return isCloudLabelMissing(s.TopologyKey, c)
	})
	p := cluster.PodPlacement{NodeSelector: spec.NodeSelector, Affinity: spec.Affinity, Tolerations: w.Spec.Tolerations, Spread: spread}
	for _, term := range p.RequiredTerms() {
		for i, e := range term.MatchExpressions {
			if isCloudLabelMissing(e.Key, c) {
				term.MatchExpressions[i] = labelexpr.Exists(corev1.LabelOSStable) // which every node has
			}
		}
	}
	if p.Affinity != nil && p.Affinity.PodAffinity != nil {
		required := &p.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
		*required = slices.DeleteFunc(*required, func(term corev1.PodAffinityTerm) bool { return isCloudLabelMissing(term.TopologyKey, c) })
	}
	adapted := *w
	adapted.Spec.PodPlacement = p
	return &adapted
}

func isCloudLabelMissing(key string, c *cluster.Cluster) bool {
	return cluster.IsCloudLabel(key) && !c.Has(labelexpr.Exists(key))
}

// cloudLabelsOf returns the cloud labels that a workload selects, spreads over, or must sit beside a pod by.
func cloudLabelsOf(w *cluster.Workload) []string {
	p := w.Spec.PodPlacement
	keys := slices.Collect(maps.Keys(p.NodeSelector))
	for _, term := range p.RequiredTerms() {
		for _, e := range term.MatchExpressions {
			keys = append(keys, e.Key)
		}
	}
	for _, c := range p.Spread {
		keys = append(keys, c.TopologyKey)
	}
	if p.Affinity != nil && p.Affinity.PodAffinity != nil {
		for _, term := range p.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
			keys = append(keys, term.TopologyKey)
		}
	}
	return lists.Keep(keys, cluster.IsCloudLabel)
}
