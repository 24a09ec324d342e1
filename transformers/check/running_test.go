package check_test

import (
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/check/checktest"
	"placement.fn/set-placement/transformers/explain"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

const (
	onA   = "nodeName: a, "
	onSSD = "nodeSelector: {disk: ssd}, "
)

var (
	nodeA = Node("a, labels: {kubernetes.io/hostname: a, disk: ssd}", "")
	nodeB = Node("b, labels: {kubernetes.io/hostname: b}", "")
	// A pod that was made an hour after the others sets the time of the dump.
	anHourLater = Pod("clock, creationTimestamp: '2030-01-01T01:00:00Z'", "nodeName: b, "+CPU(0))
)

// with adds fields to an object.
func with(object, fields string) string {
	return strings.TrimSuffix(strings.TrimSpace(object), "}") + ", " + fields + "}"
}

func ownedPod(kind, owner, metadata, spec, status string) string {
	reference := ", creationTimestamp: '2030-01-01T00:00:00Z', ownerReferences: [{apiVersion: apps/v1, kind: " + kind + ", name: " + owner +
		", controller: true}]"
	return Object("Pod", metadata+reference, "spec: {"+spec+"}, status: {"+status+"}")
}

type runningCase struct {
	objects []string
	want    []check.FaultKind
	says    string
}

func (c runningCase) judge(t *testing.T, change *check.NodeChange) {
	t.Helper()
	q := check.Question{Destination: checktest.Destination(t, "profile: none", append([]string{nodeA, nodeB, None("Pod")}, c.objects...)...)}
	q.Change = change
	q.NodeSets = [][]string{{"a"}}
	faults := slices.Concat(check.Ask(q, q.Real(), func(p check.Pods) []check.Fault { return p.Faults })[0]...)
	var said string
	for _, f := range faults {
		said += explain.Fault(f)[0].Cause + " " + explain.Fault(f)[0].Advice
	}
	if got := lists.Map(faults, func(f check.Fault) check.FaultKind { return f.Kind }); !slices.Equal(got, c.want) || !strings.Contains(said, c.says) {
		t.Errorf("got %v, want %v: %s", got, c.want, said)
	}
}

func kinds(all ...check.FaultKind) []check.FaultKind {
	return all
}

func cronJob(fields, podSpec string) string {
	return "{apiVersion: batch/v1, kind: CronJob, metadata: {name: backup}, spec: {" + fields + "jobTemplate: {spec: {template: {spec: {" + podSpec + "}}}}}}"
}

func TestAnAuditBelievesTheCluster(t *testing.T) {
	db := Controller("StatefulSet", "db", "", CPU(1))
	waits := func(reason string) string {
		return ownedPod("StatefulSet", "db", "db-0", onA+CPU(1), "phase: Pending, containerStatuses: [{name: c, state: {waiting: {reason: "+reason+"}}}]")
	}
	const unschedulable = "phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: the words}]"
	revision := func(hash, spec, status string) string {
		return ownedPod("ReplicaSet", "web-"+hash, "web-"+hash+"-1, labels: {pod-template-hash: "+hash+"}", onSSD+spec, status)
	}
	pinned := "nodeSelector: {node-role.kubernetes.io/master: ''}, "
	for name, c := range map[string]runningCase{
		"a missing replica": {[]string{db}, kinds(check.Observed), "lacks 1 pod"},
		"a failure to create": {[]string{with(db, "status: {conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreate}]}")},
			kinds(check.Observed), "FailedCreate"},
		"a pod that starts":       {[]string{db, waits("ContainerCreating")}, nil, ""},
		"a pod that never does":   {[]string{db, waits("ContainerCreating"), anHourLater}, kinds(check.Observed), "for 60m"},
		"a pod with a cause":      {[]string{db, waits("ErrImagePull")}, kinds(check.Observed), "ErrImagePull"},
		"a pod that would fit":    {[]string{db, ownedPod("StatefulSet", "db", "db-0", CPU(1), unschedulable)}, kinds(check.Observed), "the words"},
		"a pod of an old spec":    {[]string{db, ownedPod("StatefulSet", "db", "db-0", CPU(9), unschedulable)}, kinds(check.Outdated), "delete pod"},
		"a pinned DaemonSet":      {[]string{Controller("DaemonSet", "cloud", "", pinned+CPU(1))}, kinds(check.FitsNowhere), "master"},
		"another DaemonSet":       {[]string{Controller("DaemonSet", "gpu", "", "nodeSelector: {gpu: 'yes'}, "+CPU(1))}, nil, ""},
		"a DaemonSet's own count": {[]string{with(Controller("DaemonSet", "agent", "", CPU(1)), "status: {desiredNumberScheduled: 0}")}, nil, ""},
		"a CronJob that fits":     {[]string{cronJob("", CPU(1))}, nil, ""},
		"a CronJob that does not": {[]string{cronJob("", CPU(9))}, kinds(check.Stranded), "next run"},
		"a suspended CronJob":     {[]string{cronJob("suspend: true, ", CPU(9))}, nil, ""},
		"no replicas":             {[]string{Controller("Deployment", "web", "replicas: 0", CPU(9))}, kinds(check.Stranded), "scaled to zero"},
		"a rollout that hangs": {
			[]string{Controller("Deployment", "web", "", onSSD+CPU(3)), revision("old", onA+CPU(3), ""), revision("new", CPU(3), unschedulable)},
			kinds(check.RolloutHangs), "maxUnavailable",
		},
	} {
		t.Run(name, func(t *testing.T) { c.judge(t, nil) })
	}
}

func TestWhatADrainBreaks(t *testing.T) {
	job := func(fields string) []string {
		return []string{
			"{apiVersion: batch/v1, kind: Job, metadata: {name: etl}, spec: {" + fields + ", template: {spec: {" + CPU(1) + "}}}}",
			ownedPod("Job", "etl", "etl-1", onA+CPU(1), ""),
		}
	}
	web := ownedPod("ReplicaSet", "web", "web-1, labels: {app: web}", onA+CPU(1), "")
	instance := func(name, role, node string) string {
		const owner = ", ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: pg, controller: true}]"
		return Pod(name+", labels: {app: "+role+", cnpg.io/instanceRole: "+role+"}"+owner, "nodeName: "+node+", "+CPU(1))
	}
	primary := []string{instance("pg-1", "primary", "a"), Budget("pg", "primary", "minAvailable: 1")}
	onDelete := func(podSpec string) string {
		return Controller("StatefulSet", "db", "updateStrategy: {type: OnDelete}", podSpec)
	}
	for name, c := range map[string]runningCase{
		"a Job with no retry": {job("backoffLimit: 0"), kinds(check.JobFails), "etl"},
		"a Job with retries":  {job("backoffLimit: 1"), nil, ""},
		"a Job that ignores it": {
			job("backoffLimit: 0, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}"), nil, "",
		},
		"a pod that tolerates all": {
			[]string{ownedPod("ReplicaSet", "web", "web-1", onA+onSSD+"tolerations: [{operator: Exists}], "+CPU(1), "")}, kinds(check.Returns), "cordon",
		},
		"a hostPath": {
			[]string{ownedPod("StatefulSet", "db", "db-0", onA+"volumes: [{name: d, hostPath: {path: /d}}], "+CPU(1), "")}, kinds(check.LeavesHostPath), "db-0",
		},
		"a budget that allows it": {[]string{web, Budget("web", "web", "maxUnavailable: 1")}, nil, ""},
		"a budget whose status does not": {
			[]string{web, with(Budget("web", "web", "maxUnavailable: 1"), "status: {observedGeneration: 1, disruptionsAllowed: 0}")},
			kinds(check.DrainBlocked), "its status",
		},
		"a primary alone":            {primary, kinds(check.DrainBlocked), "pg"},
		"a primary with a replica":   {append(slices.Clip(primary), instance("pg-2", "replica", "b")), nil, ""},
		"the only node of a CronJob": {[]string{cronJob("", onSSD+CPU(1))}, kinds(check.Stranded), "next run"},
		"Pod Security, since it started": {
			[]string{
				Object("Namespace", "default, labels: {pod-security.kubernetes.io/enforce: baseline}", ""),
				ownedPod("ReplicaSet", "web", "web-1", onA+"hostPID: true, "+CPU(1), ""),
			},
			kinds(check.Refused), "baseline",
		},
		"a template that has grown": {[]string{onDelete(CPU(9)), ownedPod("StatefulSet", "db", "db-0", onA+CPU(1), "")}, kinds(check.FitsNowhere), "cpu"},
		"a template that was freed": {[]string{onDelete(CPU(1)), ownedPod("StatefulSet", "db", "db-0", onA+onSSD+CPU(1), "")}, nil, ""},
		"a selector from a webhook": {
			[]string{
				with(onDelete(CPU(1)), "status: {updateRevision: db-1}"),
				ownedPod("StatefulSet", "db", "db-0, labels: {controller-revision-hash: db-1}", onA+onSSD+CPU(1), ""),
			},
			kinds(check.FitsNowhere), "disk=ssd",
		},
		"a controller that cannot create pods": {
			[]string{with(Controller("ReplicaSet", "web", "", CPU(1)), "status: {conditions: [{type: ReplicaFailure, status: 'True'}]}"), web},
			kinds(check.Doubted), "ReplicaFailure",
		},
	} {
		t.Run(name, func(t *testing.T) { c.judge(t, &check.NodeChange{Action: check.Drain}) })
	}
}

func TestWhatANodeThatStopsAnsweringBreaks(t *testing.T) {
	const spread = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, " +
		"labelSelector: {matchLabels: {app: web}}}], "
	web := func(name, spec string) string {
		return ownedPod("ReplicaSet", "web", name+", labels: {app: web}", spec+CPU(1), "")
	}
	for name, c := range map[string]runningCase{
		"a replica moves":       {[]string{web("web-1", onA)}, nil, ""},
		"a StatefulSet's stays": {[]string{ownedPod("StatefulSet", "db", "db-0", onA+CPU(1), "")}, kinds(check.StuckTerminating), "out-of-service"},
		"a toleration for ever": {[]string{web("web-1", onA+"tolerations: [{operator: Exists}], ")}, kinds(check.StuckTerminating), "for ever"},
		"it counts in a spread": {[]string{web("web-1", onA+spread), web("web-2", "nodeName: b, "+spread)}, kinds(check.TooFewFit), "skew"},
	} {
		t.Run(name, func(t *testing.T) { c.judge(t, &check.NodeChange{Action: check.Down}) })
	}
}
