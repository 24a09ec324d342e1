//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/tests/internal/manifest"
)

// A mixedScene is a changeScene with a Deployment, a StatefulSet, a CronJob and a Job. Its namespace and its StatefulSet's template may
// change after the pods have started.
type mixedScene struct {
	changeScene
	enforcesSecurity bool
	newSelector      string // the value of the label disk in the new template of the OnDelete StatefulSet, as JSON
}

// The workloads of a mixedScene, by name.
const (
	sceneDeployment  = "web"
	sceneStatefulSet = "db"
	sceneCronJob     = "report"
	sceneJob         = "migrate"
)

func drawMixedScene(seed int) mixedScene {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	changes := []changeScene{
		{change: "--drain", kubectl: "cordon NODE"},
		{change: "--down", kubectl: "taint node NODE " + corev1.TaintNodeUnreachable + ":NoSchedule " + corev1.TaintNodeUnreachable + ":NoExecute"},
		{change: "--lose", kubectl: "delete node NODE"},
		{change: "--label disk-", kubectl: "label node NODE disk-"},
	}
	template := func(name, restartPolicy string) string {
		// The toleration spares the test the five minutes for which a pod stays on an unreachable node.
		return fmt.Sprintf(`template: {metadata: {labels: {app: %s}}, spec: {containers: [{name: main, image: main}], restartPolicy: %s,
  tolerations: [{key: %s, operator: Exists, effect: NoExecute, tolerationSeconds: 0}], hostPID: %s, nodeSelector: {%s}}}`,
			name, restartPolicy, corev1.TaintNodeUnreachable, oneOf("true", "false", "false"), oneOf("disk: ssd", "", ""))
	}
	s := mixedScene{changeScene: changes[seed%len(changes)], enforcesSecurity: random.IntN(2) == 0, newSelector: oneOf("", "null", `"ssd"`, `"tape"`)}
	s.name = fmt.Sprint("mixed-", seed)
	s.manifests = fmt.Sprintf(`---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {replicas: 1, selector: {matchLabels: {app: %[1]s}}, %[2]s}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: %[3]s}, spec: {replicas: 1, selector: {matchLabels: {app: %[3]s}},
  updateStrategy: {type: OnDelete}, %[4]s}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: %[5]s}, spec: {schedule: '@yearly', jobTemplate: {spec: {%[6]s}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: %[7]s}, spec: {backoffLimit: %[9]s, %[8]s}}
`, sceneDeployment, template(sceneDeployment, "Always"), sceneStatefulSet, template(sceneStatefulSet, "Always"),
		sceneCronJob, template(sceneCronJob, "Never"), sceneJob, template(sceneJob, "Never"), oneOf("0", "3"))
	return s
}

// A sceneWorkload names a workload of a mixedScene.
type sceneWorkload struct{ Namespace, Name string }

// An answer is what audit or what-if says.
type answer struct {
	Workloads []struct {
		sceneWorkload
		Fit int
	}
	Findings []struct {
		Code, Severity string
		Resource       sceneWorkload
	}
}

func ask(t *testing.T, dump string, args ...string) answer {
	t.Helper()
	stdout, stderr, _ := shell{TB: t}.try(slices.Concat([]string{"set-placement"}, args, []string{"--nodes", dump, "-o", "json"})...)
	if stderr != "" {
		t.Fatal(stderr)
	}
	return manifest.Read[answer](t, stdout)[0]
}

func (a answer) reports(w sceneWorkload, codes ...string) bool {
	for _, f := range a.Findings {
		if f.Resource == w && f.Severity != "info" && slices.Contains(codes, f.Code) {
			return true
		}
	}
	return false
}

// warnsOfMissingPod reports whether the answer says that a pod does not run, or would not come back.
func (a answer) warnsOfMissingPod(w sceneWorkload) bool {
	return a.reports(w, "no-node", "too-few-nodes", "stranded", "refused")
}

func (a answer) fit(w sceneWorkload) int {
	for _, row := range a.Workloads {
		if row.sceneWorkload == w {
			return row.Fit
		}
	}
	return 0
}

func TestWhatIfAndAuditAgreeWithSeededChanges(t *testing.T) {
	const sceneCount = 20
	cluster := startLiveCluster(t)
	var scenes []mixedScene
	for seed := range sceneCount {
		scenes = append(scenes, drawMixedScene(seed))
	}
	cluster.stageMixedScenes(scenes)

	dump, whatIf := cluster.dump(), map[string]answer{}
	auditBefore := ask(t, dump, "audit")
	for _, s := range scenes {
		whatIf[s.name] = ask(t, dump, slices.Concat([]string{"what-if", s.firstNode()}, strings.Fields(s.change))...)
		cluster.kubectl("", strings.Fields(strings.Replace(s.kubectl, "NODE", s.firstNode(), 1))...)
	}
	cluster.evictFromCordonedNodes()
	cluster.settle()
	auditAfter := ask(t, cluster.dump(), "audit")
	running, failedJobs := cluster.runningPods(), cluster.failedJobs()
	cluster.restartMixedScenes(scenes)
	restarted := cluster.runningPods()

	outcomes := map[string]int{}
	for _, s := range scenes {
		expect := func(w sceneWorkload, question string, predicted, actual bool) {
			outcomes[fmt.Sprint(w.Name, ", ", question, ": ", actual)]++
			if predicted != actual {
				t.Errorf("%v, %s: %t, and in the cluster %t. The scene is %+v", w, question, predicted, actual, s)
			}
		}
		job := sceneWorkload{s.name, sceneJob}
		expect(job, "what-if fails it", whatIf[s.name].reports(job, "lost"), failedJobs[job])
		for _, name := range []string{sceneDeployment, sceneStatefulSet, sceneCronJob} {
			w := sceneWorkload{s.name, name}
			lacksPod := restarted[w] == 0
			expect(w, "audit or what-if warns beforehand", auditBefore.warnsOfMissingPod(w) || whatIf[s.name].warnsOfMissingPod(w), lacksPod)
			expect(w, "audit warns afterwards", auditAfter.warnsOfMissingPod(w), lacksPod)
			if name != sceneCronJob {
				expect(w, "what-if lets it run", whatIf[s.name].fit(w) > 0, running[w] > 0)
			}
		}
	}
	const questionCount = 9
	if len(outcomes) != 2*questionCount {
		t.Errorf("the scenes are too one-sided to show agreement: %v", outcomes)
	}
}

func (c liveCluster) stageMixedScenes(scenes []mixedScene) {
	c.t.Helper()
	var plain []changeScene
	for _, s := range scenes {
		plain = append(plain, s.changeScene)
	}
	c.stageScenes(plain)
	for _, s := range scenes {
		if s.newSelector != "" {
			c.patch("/apis/apps/v1/namespaces/"+s.name+"/statefulsets/"+sceneStatefulSet,
				`{"spec": {"template": {"spec": {"nodeSelector": {"disk": `+s.newSelector+`}}}}}`)
		}
		if s.enforcesSecurity {
			c.patch("/api/v1/namespaces/"+s.name, `{"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "baseline"}}}`)
		}
	}
	c.settle()
}

// restartMixedScenes deletes the pods of the Deployments and StatefulSets, and has each CronJob make up for a run that it has missed.
func (c liveCluster) restartMixedScenes(scenes []mixedScene) {
	c.t.Helper()
	c.kubectl("", "delete", "pods", "--all-namespaces", "--wait=false", "--selector", "app in ("+sceneDeployment+","+sceneStatefulSet+")")
	for _, s := range scenes {
		c.patch("/apis/batch/v1/namespaces/"+s.name+"/cronjobs/"+sceneCronJob+"/status", `{"status": {"lastScheduleTime": "2020-01-01T00:00:00Z"}}`)
	}
	c.settle()
}

// runningPods counts the pods that run, and are not terminating.
func (c liveCluster) runningPods() map[sceneWorkload]int {
	c.t.Helper()
	counts := map[sceneWorkload]int{}
	for _, pod := range list[corev1.Pod](c.controlPlane, "/api/v1/pods?fieldSelector=status.phase=Running") {
		if pod.DeletionTimestamp == nil {
			counts[sceneWorkload{pod.Namespace, pod.Labels["app"]}]++
		}
	}
	return counts
}

// failedJobs goes by FailureTarget, since a Job is Failed only once its pods have stopped.
func (c liveCluster) failedJobs() map[sceneWorkload]bool {
	c.t.Helper()
	failed := map[sceneWorkload]bool{}
	isFailure := func(condition batchv1.JobCondition) bool { return condition.Type == batchv1.JobFailureTarget }
	for _, job := range list[batchv1.Job](c.controlPlane, "/apis/batch/v1/jobs") {
		failed[sceneWorkload{job.Namespace, job.Name}] = slices.ContainsFunc(job.Status.Conditions, isFailure)
	}
	return failed
}
