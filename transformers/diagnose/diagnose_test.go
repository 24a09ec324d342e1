package diagnose

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/finding"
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

func TestAFixReadsBackAsItsSettings(t *testing.T) {
	for _, name := range []string{"web", "yes", "1.0", `a\.b`, "a: b, c", "line\nbreak", "${NAME}"} {
		want := finding.Addition{Rules: []finding.AddedRule{{Target: finding.AddedTarget{Kind: "Pod", Name: name}, Tolerate: []string{"a=b:NoSchedule"}}}}
		text := strings.Join(FixLines(&finding.Fix{Settings: &want}), "\n")
		var got finding.Addition
		if err := yaml.UnmarshalStrict([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, %v", text, got, err)
		}
	}
}
