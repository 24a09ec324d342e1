package cluster

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

func TestWhichTaintsAreExpectedToGo(t *testing.T) {
	const cilium, cloud = "node.cilium.io/agent-not-ready", "node.cloudprovider.kubernetes.io/uninitialized"
	tolerating := func(isDaemon bool, key string, selector map[string]string) []*Workload {
		tolerations := []corev1.Toleration{{Key: key, Operator: corev1.TolerationOpExists}}
		return []*Workload{{Daemon: isDaemon, Spec: PodSpec{PodPlacement: PodPlacement{NodeSelector: selector, Tolerations: tolerations}}}}
	}
	for _, test := range []struct {
		name, key                  string
		onEveryNode, hasPods, goes bool
		applied                    []*Workload
	}{
		{name: "a start-up taint, if no pods are given", key: cilium, goes: true},
		{name: "a start-up taint in a cluster in use", key: cilium, hasPods: true},
		{name: "the bundle has an agent for the node", key: cilium, hasPods: true, applied: tolerating(true, "", nil), goes: true},
		{name: "the agent is for other nodes", key: cilium, hasPods: true, applied: tolerating(true, "", map[string]string{"pool": "old"})},
		{name: "the agent does not tolerate the taint", key: cilium, hasPods: true, applied: tolerating(true, "gpu", nil)},
		{name: "a Deployment is no agent", key: cilium, hasPods: true, applied: tolerating(false, cilium, nil)},
		{name: "the bundle has a cloud controller", key: cloud, hasPods: true, applied: tolerating(false, cloud, nil), goes: true},
		{name: "to tolerate everything makes no cloud controller", key: cloud, hasPods: true, applied: tolerating(false, "", nil)},
		{name: "no node is ready", key: corev1.TaintNodeNotReady, onEveryNode: true, goes: true},
		{name: "no node is ready in a cluster in use", key: corev1.TaintNodeNotReady, onEveryNode: true, hasPods: true},
		{name: "one node is not ready", key: corev1.TaintNodeNotReady},
		{name: "pressure", key: corev1.TaintNodeDiskPressure, onEveryNode: true},
		{name: "unreachable", key: corev1.TaintNodeUnreachable, onEveryNode: true},
		{name: "a cordon", key: corev1.TaintNodeUnschedulable, onEveryNode: true},
		{name: "a node that is being removed", key: "ToBeDeletedByClusterAutoscaler"},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := &Cluster{Nodes: []Node{{Name: "a", Taints: []corev1.Taint{{Key: test.key, Effect: corev1.TaintEffectNoSchedule}}}}}
			if !test.onEveryNode {
				c.Nodes = append(c.Nodes, Node{Name: "b"})
			}
			if test.hasPods {
				c.Given = sets.New(KindPod)
			}
			if goes := !c.Settled(test.applied).Nodes[0].HasTaint(test.key); goes != test.goes {
				t.Errorf("got %t", goes)
			}
			if !c.Nodes[0].HasTaint(test.key) {
				t.Error("the cluster itself was changed")
			}
		})
	}
}
