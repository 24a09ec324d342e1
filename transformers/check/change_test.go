package check_test

import (
	"slices"
	"testing"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/check/checktest"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

func TestWhatAReplacementBreaks(t *testing.T) {
	replace := check.NodeChange{Action: check.Replace, Surge: 1}
	smaller, withoutDisk := replace, replace
	smaller.Allocatable = cluster.Amounts{"cpu": 3000}
	withoutDisk.Edit = simulation.NodeEdit{RemoveLabels: []string{"disk"}}
	web := Running("Deployment", "web", onSSD+CPU(3), "a")
	static := Pod("proxy-a, annotations: {kubernetes.io/config.mirror: x}", onA+CPU(1))
	for name, c := range map[string]struct {
		change check.NodeChange
		runningCase
	}{
		"a node like the old node":          {replace, runningCase{web, nil, ""}},
		"a smaller node that serves":        {smaller, runningCase{web, nil, ""}},
		"the static pod comes with it":      {smaller, runningCase{append(web, static), kinds(check.FitsNowhere), "the most any node has free is 2"}},
		"an agent is kept off the new node": {withoutDisk, runningCase{Running("DaemonSet", "log", onSSD+CPU(0), "a"), kinds(check.LeavesNodes), "new node 1"}},
	} {
		t.Run(name, func(t *testing.T) { c.judge(t, &c.change) })
	}
}

func TestAJobLosesARetryAtEachNodeOfAnUpgrade(t *testing.T) {
	job := "{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {backoffLimit: 1, template: {spec: {" + CPU(1) + "}}}, status: {active: 1}}"
	q := check.Question{Destination: checktest.Destination(t, "profile: none", nodeA, nodeB, job, ownedPod("Job", "j", "j-1", onA+CPU(1), "phase: Running"))}
	q.Change = &check.NodeChange{Action: check.Replace}
	for _, c := range []struct {
		nodes []string
		fails bool
	}{{[]string{"a"}, false}, {[]string{"a", "b"}, true}} {
		q.NodeSets = [][]string{c.nodes}
		faults := slices.Concat(check.Ask(q, q.Real(), func(p check.Pods) []check.Fault { return p.Faults })[0]...)
		if fails := slices.ContainsFunc(faults, func(f check.Fault) bool { return f.Kind == check.JobFails }); fails != c.fails {
			t.Errorf("with %v replaced, the Job fails: %v", c.nodes, fails)
		}
	}
}

func TestAChangeAtThePeakReportsWhatThePeakLeavesPending(t *testing.T) {
	autoscaler := Object("HorizontalPodAutoscaler", "web", "spec: {scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 20}")
	withController := Running("Deployment", "web", CPU(1), "a")
	byPodAlone := []string{ownedPod("ReplicaSet", "web-abc", "web-abc-1, labels: {pod-template-hash: abc}", onA+CPU(1), "phase: Running")}
	for name, web := range map[string][]string{"with its controller": withController, "by its pod alone": byPodAlone} {
		t.Run(name, func(t *testing.T) {
			d := checktest.Destination(t, "profile: none", append(web, nodeA, nodeB, autoscaler)...).AtPeak()
			q := check.Question{Destination: d, Change: &check.NodeChange{Add: 1}, NodeSets: [][]string{{"a"}}}
			got := check.Ask(q, q.Real(), func(p check.Pods) check.Pods { return p })[0][0]
			if on := got.On[0]; on.Fit != 12 || on.Replicas != 20 || !got.StopsPods() {
				t.Errorf("got %d of %d pods, and the faults %v", on.Fit, on.Replicas, got.Faults)
			}
		})
	}
}
