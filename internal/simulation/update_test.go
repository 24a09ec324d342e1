package simulation_test

import (
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/internal/simulation"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

func describeUpdate(r simulation.Result) string {
	words := []string{describe(r)}
	addIf := func(holds bool, word string) {
		if holds {
			words = append(words, word)
		}
	}
	addIf(r.MayStopFirst, "may stop first")
	addIf(len(r.Awaited) > 0, "awaits")
	addIf(r.Stranded != nil, "stranded")
	addIf(slices.Contains(r.Unchecked, simulation.Unchecked{Kind: simulation.UncheckedTemplate}), "unchecked")
	return strings.Join(words, ", ")
}

func TestUpdate(t *testing.T) {
	const (
		v1       = "containers: [{name: main, image: 'app:1', resources: {requests: {cpu: 3}}}]"
		v2       = "containers: [{name: main, image: 'app:2', resources: {requests: {cpu: 3}}}]"
		omitted  = "containers: [{name: main, image: omitted, resources: {requests: {cpu: 3}}}]"
		onA      = "nodeName: a, "
		onSSD    = "nodeSelector: {disk: ssd}, "
		parallel = "podManagementPolicy: Parallel"
	)
	cordoned := Node("a", "unschedulable: true")
	baseline := Object("Namespace", "default, labels: {pod-security.kubernetes.io/enforce: baseline}", "")
	web := func(podSpec string) string { return Controller("Deployment", "web", "replicas: 1", podSpec) }
	db := func(spec, podSpec string) string { return Controller("StatefulSet", "db", spec, podSpec) }
	job := func(spec, podSpec string) string { return Controller("Job", "once", spec, podSpec) }
	webPod := PodOf("Deployment", "web", "web-1", onA+v1)
	dbPod := PodOf("StatefulSet", "db", "db-0", onA+v1)
	pendingPod := PodOf("StatefulSet", "db", "db-0", onSSD+v1)
	oldReplicaSet := strings.Replace(Controller("ReplicaSet", "web", "replicas: 1", v1), "name: web", "name: web-abc", 1)
	dbPodOfRevision := strings.Replace(dbPod, "app: db", "app: db, controller-revision-hash: db-1", 1)
	claims := func(size string) string {
		return "volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: " + size + "}}}}]"
	}
	for _, test := range []struct {
		name         string
		objects      []string
		bundle, want string
	}{
		{"a new image starts a rollout", with(nodeA, web(v1), webPod), web(v2), "0/1 blocked, may stop first"},
		{"the same image starts none", with(nodeA, web(v1), webPod), web(v1), "1/1 next update blocked, may stop first"},
		{"a pod on a cordoned node must not stop first", with(cordoned, web(v1), webPod), web(v1), "1/1 next update blocked"},
		{"a rollout that hangs still does", with(nodeA, web(v2), oldReplicaSet, webPod), web(v2), "0/1 blocked, may stop first"},
		{"going back ends it", with(nodeA, web(v2), oldReplicaSet, webPod), web(v1), "1/1 next update blocked, may stop first"},
		{"a StatefulSet's status tells an old pod", with(cordoned, withStatus(db("", v2), "updateRevision: db-2"), dbPodOfRevision), db("", v2), "0/1"},
		{"an older snapshot cannot tell", with(cordoned, db("", omitted), dbPod), db("", v2), "1/1, unchecked"},
		{"nor can pods alone", with(cordoned, dbPod), db("", v2), "1/1, unchecked"},
		{"which does not matter if a rollout would end", with(nodeA, db("", omitted), dbPod), db("", v2), "1/1"},

		{"a StatefulSet in order awaits its Pending pod", with(nodeA, db("", onSSD+v1), pendingPod), db("", v1), "1/1, awaits"},
		{"unless a node takes that pod", with(Node("a, labels: {disk: ssd}", ""), db("", onSSD+v1), pendingPod), db("", v1), "1/1"},
		{"a parallel StatefulSet replaces it", with(nodeA, db(parallel, onSSD+v1), pendingPod), db(parallel, v1), "1/1"},

		{"a Job's template", with(nodeA, job("", v1)), job("", v2), "0/1 refused"},
		{"the same Job", with(nodeA, job("", v1)), job("", v1), "1/1"},
		{"a Job of an older snapshot", with(nodeA, job("", omitted)), job("", v2), "1/1, unchecked"},
		{"a finished Job", with(nodeA, withStatus(job("", v1), "conditions: [{type: Complete, status: 'True'}]")), job("", v2), "0/1 refused"},
		{"a suspended Job's placement", with(nodeA, job("suspend: true", onSSD+v1)), job("", v1), "1/1"},
		{"its image", with(nodeA, job("suspend: true", v1)), job("", v2), "0/1 refused"},
		{"its placement once it has run",
			with(nodeA, withStatus(job("suspend: true", onSSD+v1), "startTime: '2020-01-01T00:00:00Z'")), job("", v1), "0/1 refused"},
		{"a hook", with(nodeA, job("", v1)), strings.Replace(job("", v2), "name: once", "name: once, annotations: {helm.sh/hook: pre-upgrade}", 1), "1/1"},
		{"a claim template", with(nodeA, db(claims("1Gi"), v1)), db(claims("2Gi"), v1), "0/1 refused"},
		{"a size that is only respelled", with(nodeA, db(claims("1Gi"), v1)), db(claims("1024Mi"), v1), "1/1"},
		{"a selector", with(nodeA, db("selector: {matchLabels: {app: db}}", v1)), db("selector: {matchLabels: {a: b}}", v1), "0/1 refused"},

		{"Pod Security refuses a new pod", with(nodeA, baseline), db("", "hostPID: true, "+v1), "0/1 refused"},
		{"it goes by what a webhook has made of the same template",
			with(nodeA, baseline, withStatus(db("", "hostPID: true, "+v1), "updateRevision: db-1"), dbPodOfRevision), db("", "hostPID: true, "+v2), "1/1"},
		{"it leaves a running pod", with(nodeA, baseline, db("", "hostPID: true, "+v1), dbPod), db("", "hostPID: true, "+v1), "1/1, stranded"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := describeUpdate(try(Cluster(t, test.objects...), apply(t, test.bundle)).Results[0]); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
