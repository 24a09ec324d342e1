package placement

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Needs returns the taints that a narrowed workload goes on tolerating: the order's own, and the taints in the way of a
// pod that helps to start a cluster. Of not-ready it is only NoSchedule, so that the pod is evicted from a dead node.
func (o Order) Needs() []Taint {
	keys := []string{
		corev1.TaintNodeNotReady, corev1.TaintNodeNetworkUnavailable,
		"node.cloudprovider.kubernetes.io/uninitialized", "node.cluster.x-k8s.io/uninitialized",
	}
	for _, s := range spellings {
		if s.taint && (s.key != MasterKey || !o.DropMaster) {
			keys = append(keys, s.key)
		}
	}
	needs := slices.Concat(o.Pool.taints, o.Tolerate)
	for _, key := range keys {
		needs = append(needs, Taint{Taint: corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule}, AnyValue: true})
	}
	return append(needs, Taint{Taint: corev1.Taint{Key: "CriticalAddonsOnly"}, AnyValue: true})
}

// narrow removes the tolerations of every key, and returns as much of needs as they covered.
func (p *Placement) narrow(needs []Taint) (covered []Taint) {
	p.Tolerations = slices.DeleteFunc(p.Tolerations, func(t corev1.Toleration) bool {
		if t.Key != "" || t.Operator != corev1.TolerationOpExists {
			return false
		}
		for _, need := range needs {
			if t.Effect == "" || need.Effect == "" || t.Effect == need.Effect {
				need.Effect = cmp.Or(need.Effect, t.Effect)
				covered = append(covered, need)
			}
		}
		return true
	})
	return covered
}
