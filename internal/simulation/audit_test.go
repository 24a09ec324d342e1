package simulation_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/internal/simulation"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

func withStatus(object, status string) string {
	return strings.TrimSuffix(object, "}") + ", status: {" + status + "}}"
}

// describeLosses names the faults of the first workload.
func describeLosses(outcome *simulation.Outcome) string {
	r := outcome.Results[0]
	var words []string
	addIf := func(holds bool, word string) {
		if holds {
			words = append(words, word)
		}
	}
	addIf(r.IsRefused(), "refused")
	addIf(r.Stranded != nil, "stranded")
	addIf(len(r.Stuck) > 0, "stuck")
	addIf(r.FailedJob != nil, "fails")
	addIf(r.Observed.Missing > 0, fmt.Sprint(r.Observed.Missing, " missing"))
	return strings.Join(words, ", ")
}

func TestPodSecurityJudgesTheTemplateThatAPodIsMadeAgainFrom(t *testing.T) {
	const allowed, forbidden = "hostPID: false", "hostPID: true"
	baseline := Object("Namespace", "default, labels: {pod-security.kubernetes.io/enforce: baseline}", "")
	db := func(partition int, podSpec string) string {
		strategy := fmt.Sprintf("replicas: 2, updateStrategy: {rollingUpdate: {partition: %d}}", partition)
		return withStatus(Controller("StatefulSet", "db", strategy, podSpec), "updateRevision: new")
	}
	pod := func(name, node, podSpec string) string {
		return strings.Replace(PodOf("StatefulSet", "db", name, "nodeName: "+node+", "+podSpec), "app: db", "app: db, controller-revision-hash: old", 1)
	}
	paused := func(podSpec string) string { return Controller("Deployment", "web", "paused: true", podSpec) }
	for _, test := range []struct {
		name         string
		objects      []string
		audit, drain string
	}{
		{"below the partition, the old template", with(db(2, allowed), pod("db-0", "a", forbidden), pod("db-1", "b", forbidden)), "stranded", "refused"},
		{"and not the new template", with(db(2, forbidden), pod("db-0", "a", allowed), pod("db-1", "b", allowed)), "", ""},
		{"above the partition, the new template", with(db(1, forbidden), pod("db-0", "b", allowed), pod("db-1", "a", allowed)), "stranded", "refused"},
		{"each pod by itself", with(db(1, forbidden), pod("db-0", "a", allowed), pod("db-1", "b", allowed)), "stranded", ""},
		{"a paused Deployment's old template", append(podsOf("Deployment", "web", forbidden, "a"), paused(allowed)), "stranded", "refused"},
		{"and not its new template", append(podsOf("Deployment", "web", allowed, "a"), paused(forbidden)), "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := Cluster(t, slices.Concat(with(nodeA, nodeB, baseline), test.objects)...)
			if got := describeLosses(simulation.Audit(simulation.Start(c))); got != test.audit {
				t.Errorf("the audit has %q, want %q", got, test.audit)
			}
			if got := describeLosses(try(c, drainNode("a"))); got != test.drain {
				t.Errorf("the drain has %q, want %q", got, test.drain)
			}
		})
	}
}

func TestAuditOfJobs(t *testing.T) {
	job := func(spec, podSpec string) string { return Controller("Job", "once", "backoffLimit: 6, "+spec, podSpec) }
	cronJob := func(podSpec string) string {
		return Object("CronJob", "daily", "spec: {jobTemplate: {spec: {template: {spec: {"+podSpec+"}}}}}")
	}
	run := Object("Job", "daily-1, ownerReferences: [{kind: CronJob, name: daily, controller: true}]", "spec: {template: {spec: {"+CPU(3)+"}}}")
	podOfJob, podOfRun := PodOf("Job", "once", "once-a", "nodeName: a"), PodOf("Job", "daily-1", "daily-1-a", "nodeName: a, "+CPU(3))
	for _, test := range []struct {
		name    string
		objects []string
		want    string
	}{
		{"a Job lacks parallel pods", with(job("parallelism: 3", CPU(1)), podOfJob), "2 missing"},
		{"unless few are left to run", with(withStatus(job("parallelism: 3, completions: 3", CPU(1)), "succeeded: 2"), podOfJob), ""},
		{"a Job with no parallelism is paused", with(job("parallelism: 0", CPU(1))), ""},
		{"a Job waits to retry", with(withStatus(job("", CPU(1)), "failed: 1")), ""},
		{"and its next pod fits no node", with(withStatus(job("", CPU(5)), "failed: 1")), "stranded"},
		{"a CronJob's run has no pod", with(cronJob(CPU(3)), run), "1 missing"},
		{"the next run takes the room of this run", with(cronJob(CPU(3)), run, podOfRun), ""},
		{"the next run has a newer template", with(cronJob(CPU(5)), run, podOfRun), "stranded"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := describeLosses(simulation.Audit(simulation.Start(Cluster(t, append(test.objects, nodeA)...)))); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAJobLosesItsPod(t *testing.T) {
	const (
		ignoreDisruption = "{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}"
		failOnAnyCode    = "{action: FailJob, onExitCodes: {operator: NotIn, values: [0]}}"
		expires          = "tolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: 300}]"
	)
	policy := func(rules ...string) string { return "podFailurePolicy: {rules: [" + strings.Join(rules, ", ") + "]}" }
	down := simulation.FailNodes{Nodes: with("a")}
	for _, test := range []struct {
		name, spec string
		step       simulation.Step
		want       string
	}{
		{"the exit code fails it", policy(failOnAnyCode, ignoreDisruption), drainNode("a"), "fails"},
		{"unless an earlier rule matches", policy(ignoreDisruption, failOnAnyCode), drainNode("a"), ""},
		{"or no kubelet reports the code", policy(failOnAnyCode), removeNode("a"), ""},
		{"another exit code", policy("{action: FailJob, onExitCodes: {operator: In, values: [42]}}"), drainNode("a"), ""},
		{"a rule for a false condition", "backoffLimit: 0, " + policy(strings.Replace(ignoreDisruption, "}]", ", status: 'False'}]", 1)), drainNode("a"), "fails"},
		{"a Terminating pod is replaced", "", down, ""},
		{"unless the Job waits for it to fail", "podReplacementPolicy: Failed", down, "stuck"},
		{"as with any podFailurePolicy", policy(ignoreDisruption), down, "stuck"},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := Cluster(t, nodeA, nodeB, Controller("Job", "once", test.spec, expires), PodOf("Job", "once", "once-a", "nodeName: a, "+expires))
			if got := describeLosses(try(c, test.step)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAFinishedPodIsComparedWithItsManifest(t *testing.T) {
	c := Cluster(t, nodeA, withStatus(Pod("once", "nodeName: a, "+CPU(3)), "phase: Succeeded"))
	for cpu, want := range map[int]string{3: "", 2: "refused"} {
		manifest := Workloads(t, Controller("Deployment", "once", "", CPU(cpu)))
		manifest[0].APIVersion, manifest[0].Kind, manifest[0].Controller = "v1", "Pod", ""
		if got := describeLosses(try(c, &simulation.Apply{Workloads: manifest})); got != want {
			t.Errorf("with %d cpus: got %q, want %q", cpu, got, want)
		}
	}
}
