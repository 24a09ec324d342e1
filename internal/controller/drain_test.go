package controller_test

import (
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/internal/controller"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

func TestHowManyPodsABudgetLetsGo(t *testing.T) {
	pod := func(kind, name string) string { return PodOf(kind, "web", name, "nodeName: a") }
	inState := func(status string) string {
		return strings.Replace(pod("Deployment", "web-0"), "spec:", "status: {"+status+"}, spec:", 1)
	}
	budget := func(fields string) []string { return with(Budget("web", "web", fields)) }
	three := with(pod("Deployment", "web-1"), pod("Deployment", "web-2"), pod("Deployment", "web-3"))
	failing := append(with(inState("conditions: [{type: Ready, status: 'False'}]")), three...)
	starting := append(with(inState("phase: Pending")), three...)
	bare := with(Pod("p, labels: {app: web}", "nodeName: a"))
	for _, test := range []struct {
		name          string
		pods, budgets []string
		want          int
	}{
		{"minAvailable keeps so many", three, budget("minAvailable: 2"), 1},
		{"its percentage rounds up", three, budget("minAvailable: 34%"), 1},
		{"so does that of maxUnavailable", three, budget("maxUnavailable: 34%"), 2},
		{"which counts from the controller's replicas", append(with(web("replicas: 4", "")), three...), budget("maxUnavailable: 1"), 0},
		{"and allows nothing without a controller", bare, budget("maxUnavailable: 1"), 0},
		{"or with one that has no scale", with(pod("Job", "web-1")), budget("maxUnavailable: 1"), 0},
		{"a number as minAvailable needs none", bare, budget("minAvailable: 0"), 1},
		{"a budget with neither field allows nothing", three, budget(""), 0},
		{"nor do two for one pod", three, append(budget("minAvailable: 0"), Budget("other", "web", "minAvailable: 0")), 0},
		{"of two with one name the later counts", three, append(budget("minAvailable: 3"), budget("minAvailable: 1")...), 2},
		{"another namespace's has no say", three, with(Budget("web, namespace: other", "web", "minAvailable: 3")), 3},
		{"an empty selector picks every pod", three, with(Object("PodDisruptionBudget", "all", "spec: {selector: {}, minAvailable: 3}")), 0},
		{"no selector picks none", three, with(Object("PodDisruptionBudget", "none", "spec: {minAvailable: 3}")), 3},
		{"a failing pod goes while the budget is met", failing, budget("minAvailable: 3"), 1},
		{"and stays while it is not", failing, budget("minAvailable: 4"), 0},
		{"unless its policy is AlwaysAllow", failing, budget("minAvailable: 4, unhealthyPodEvictionPolicy: AlwaysAllow"), 1},
		{"a pod that has not started always goes", starting, budget("minAvailable: 4"), 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := Cluster(t, slices.Concat(with(nodeA), test.pods, test.budgets)...)
			m, evicted := controller.NewManager(c).Fork(), 0
			for _, pod := range c.Pods {
				if len(m.BudgetsRefusing(pod)) == 0 {
					m.RemovePod(pod)
					evicted++
				}
			}
			if evicted != test.want {
				t.Errorf("%d are evicted, want %d", evicted, test.want)
			}
		})
	}
}
