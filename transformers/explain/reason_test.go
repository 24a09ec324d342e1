package explain

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/scheduler"
)

func rejecting(nodes int, reason scheduler.Reason) scheduler.Rejection {
	return scheduler.Rejection{Reason: reason, Nodes: slices.Repeat([]*cluster.NodeInfo{{Node: &cluster.Node{}}}, nodes)}
}

func TestReasonsAreWordedByTheirNodes(t *testing.T) {
	ssd := scheduler.MissingLabels{Labels: []labelexpr.Expression{labelexpr.In("disk", "ssd")}}
	gpu := scheduler.UntoleratedTaints{Taints: []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}}}
	for want, rejections := range map[string][]scheduler.Rejection{
		"3 lack the label disk=ssd":                     {rejecting(1, ssd), rejecting(2, ssd)},
		"1 has the taint gpu:NoSchedule; 1 is cordoned": {rejecting(1, gpu), rejecting(1, scheduler.Cordoned{})},
		"its claim data does not exist":                 {rejecting(4, scheduler.UnusableClaim{Claim: "data"})},
	} {
		if got := byNodes(rejections); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
