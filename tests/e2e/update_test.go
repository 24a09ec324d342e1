//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/tests/internal/manifest"
)

// installedWorkload has a field for each default that the API server fills in, and meets the level restricted.
const installedWorkload = `
apiVersion: API_VERSION
kind: KIND
metadata: {name: app, namespace: NAMESPACE}
spec:
  SPEC
  template:
    metadata: {labels: {app: app}, annotations: {note: hunter2}}
    spec:
      POD_SPEC
      nodeSelector: {scene: NAMESPACE}
      serviceAccountName: app
      hostPID: false
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      initContainers:
      - {name: init, image: "registry.example:5000/init", securityContext: &secure {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
      containers:
      - name: main
        image: "main:1"
        command: [serve]
        securityContext: *secure
        resources: {requests: {cpu: 1000m, memory: 1024Mi}}
        ports: [{containerPort: 80}]
        env:
        - {name: PASSWORD, value: hunter2}
        - {name: EMPTY, value: ""}
        - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
        livenessProbe: {httpGet: {port: 80}, initialDelaySeconds: 0}
        startupProbe: {grpc: {port: 81}}
        lifecycle: {preStop: {httpGet: {port: 80}}}
        volumeMounts: [{name: scratch, mountPath: /scratch, readOnly: false}]
      volumes:
      - {name: scratch, emptyDir: {sizeLimit: 0.5Gi}}
      - {name: bare}
      - {name: keys, secret: {secretName: keys}}
      - name: token
        projected: {sources: [{serviceAccountToken: {path: token}}, {downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}]}
`

// An updateScene is a workload with one pod, on a node of its own, that is applied again.
type updateScene struct {
	name, kind, spec string
	edit             [2]string // the old text of the manifest, and the new text
	obstacle         string
}

func drawUpdateScene(seed int) updateScene {
	const selector = "selector: {matchLabels: {app: app}}"
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	kinds := [][2]string{
		{"Deployment", selector}, {"Deployment", selector}, {"DaemonSet", selector}, {"StatefulSet", selector},
		{"StatefulSet", selector + "\n  podManagementPolicy: Parallel"}, {"Job", "backoffLimit: 1"}, {"Job", "suspend: true"},
	}
	edits := [][2]string{
		{}, {}, {"1024Mi", "1Gi"}, {"0.5Gi", "512Mi"}, {"{containerPort: 80}", "{containerPort: 80, protocol: TCP}"},
		{"main:1", "main:2"}, {"value: hunter2", "value: hunter3"}, {"note: hunter2", "note: other"}, {"[serve]", "[serve, fast]"},
		{"secretName: keys", "secretName: other"}, {"hostPID: false", "hostPID: true"}, {"runAsNonRoot: true", "runAsNonRoot: false"},
		{selector, "selector: {matchExpressions: [{key: app, operator: Exists}]}"},
	}
	obstacles := []string{"none", "cordon", "full", "pending", "baseline", "restricted", "restarted"}
	kind := kinds[seed%len(kinds)]
	return updateScene{
		name: fmt.Sprint("update-", seed), kind: kind[0], spec: kind[1],
		edit: edits[random.IntN(len(edits))], obstacle: obstacles[seed/len(kinds)%len(obstacles)],
	}
}

func (s updateScene) manifest() string {
	apiVersion, podSpec := "apps/v1", ""
	if s.kind == "Job" {
		apiVersion, podSpec = "batch/v1", "restartPolicy: Never"
	}
	return strings.NewReplacer("API_VERSION", apiVersion, "KIND", s.kind, "NAMESPACE", s.name, "POD_SPEC", podSpec, "SPEC", s.spec).Replace(installedWorkload)
}

// isCordoned is also true of a restarted workload, so that a rollout which is foreseen in error shows.
func (s updateScene) isCordoned() bool {
	return s.obstacle == "cordon" || s.obstacle == "restarted"
}

func (s updateScene) updated() string {
	return strings.Replace(s.manifest(), s.edit[0], s.edit[1], 1)
}

func (s updateScene) installed() string {
	cpus, level, workload := 4, "privileged", s.manifest()
	switch s.obstacle {
	case "full":
		cpus = 1
	case "baseline", "restricted":
		level = s.obstacle
	case "pending":
		workload = strings.Replace(workload, "{scene: ", "{disk: ssd, scene: ", 1)
	}
	return fmt.Sprintf(`---
{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s, labels: {pod-security.kubernetes.io/enforce: %[2]s}}}
---
{apiVersion: v1, kind: Node, metadata: {name: %[1]s, labels: {scene: %[1]s}}, status: {allocatable: {cpu: %[3]d, memory: 8Gi, pods: 9}}}
---%[4]s`, s.name, level, cpus, workload)
}

// An updateState is what tells whether an update has ended.
type updateState struct {
	generation int64
	pods       []corev1.Pod
}

func (s updateScene) state(c liveCluster) updateState {
	group := map[bool]string{true: "batch", false: "apps"}[s.kind == "Job"]
	objects := list[metav1.PartialObjectMetadata](c.controlPlane, "/apis/"+group+"/v1/namespaces/"+s.name+"/"+strings.ToLower(s.kind)+"s")
	return updateState{objects[0].Generation, list[corev1.Pod](c.controlPlane, "/api/v1/namespaces/"+s.name+"/pods")}
}

// hasEnded reports whether the workload runs one pod, which is new if its template is.
func (s updateScene) hasEnded(before, after updateState) bool {
	if s.spec == "suspend: true" {
		return true
	}
	isOld := func(pod corev1.Pod) bool { return pod.UID == after.pods[0].UID }
	return len(after.pods) == 1 && after.pods[0].Status.Phase == corev1.PodRunning &&
		(after.generation == before.generation || !slices.ContainsFunc(before.pods, isOld))
}

func TestCheckAgreesWithAnUpdate(t *testing.T) {
	cluster := startLiveCluster(t)
	var scenes []updateScene
	var installed strings.Builder
	for seed := range 98 {
		s := drawUpdateScene(seed)
		if s.spec == "suspend: true" && s.obstacle != "none" && s.obstacle != "pending" { // check judges the pod that it would have
			continue
		}
		scenes = append(scenes, s)
		installed.WriteString(s.installed())
	}
	cluster.apply(installed.String())
	cluster.await("the first pods", func() bool { return len(list[corev1.Pod](cluster.controlPlane, "/api/v1/pods")) > len(scenes)/2 })
	cluster.settle()
	for _, s := range scenes {
		if s.obstacle == "restarted" && s.kind != "Job" {
			cluster.kubectl("", "rollout", "restart", s.kind+"/app", "--namespace", s.name)
		}
	}
	cluster.settle()
	for _, s := range scenes {
		if s.isCordoned() {
			cluster.kubectl("", "cordon", s.name)
		}
	}
	t.Setenv("KUBECONFIG", cluster.kubeconfig())
	t.Setenv("KUBECACHEDIR", filepath.Join(cluster.dir, "cache"))
	snapshot := shell{TB: t}.run("set-placement", "snapshot")
	if strings.Contains(snapshot, "hunter2") {
		t.Error("the snapshot holds a password")
	}
	dumpFile, snapshotFile := cluster.dump(), writeFile(t, t.TempDir(), "snapshot.json", snapshot)

	type prediction struct {
		before            updateState
		report            string
		passes, isApplied bool
	}
	predictions := make([]prediction, len(scenes))
	for i, s := range scenes {
		p, sh := &predictions[i], shell{TB: t, stdin: s.updated()}
		p.before = s.state(cluster)
		p.report, _, p.passes = sh.try("set-placement", "check", "-o", "json", "--nodes", dumpFile)
		if stored, _, _ := sh.try("set-placement", "check", "-o", "json", "--nodes", snapshotFile); stored != p.report {
			t.Errorf("%+v: the dump gives\n%s\nand the snapshot\n%s", s, p.report, stored)
		}
		_, _, p.isApplied = sh.try("kubectl", "apply", "--server-side", "--validate=false", "-f", "-")
	}
	cluster.settle()

	var mended []int
	for i, s := range scenes {
		p := predictions[i]
		findings := manifest.Read[verdict](t, p.report)[0].Findings
		if ended := p.isApplied && s.hasEnded(p.before, s.state(cluster)); ended != p.passes {
			t.Errorf("%+v: the update has ended: %t, and check says %+v", s, ended, findings)
		} else if !ended && !s.isCordoned() && s.followAdvice(cluster, findings[0].Message) {
			mended = append(mended, i)
		}
	}
	cluster.settle()
	for _, i := range mended {
		if s := scenes[i]; !s.hasEnded(updateState{}, s.state(cluster)) {
			t.Errorf("%+v: the advice was followed in vain: %s", s, predictions[i].report)
		}
	}
	if t.Logf("the advice was followed in %d of %d scenes", len(mended), len(scenes)); len(mended) < 10 {
		t.Error("the generator is too one-sided to try the advice")
	}
}

var advisedDeletion = regexp.MustCompile("`(kubectl delete [^`]+)`")

// followAdvice reports whether the message has advice that a program can follow, and that is all that the scene needs.
func (s updateScene) followAdvice(c liveCluster, message string) bool {
	violatesLevel := s.obstacle == "baseline" || s.obstacle == "restricted"
	switch command := advisedDeletion.FindStringSubmatch(message); {
	case command != nil && !violatesLevel && strings.Contains(message, "After the apply"):
		c.kubectl("", append(strings.Fields(command[1])[1:], "--wait=false")...)
	case strings.Contains(message, "maxUnavailable of 1"):
		c.apply(strings.Replace(s.updated(), "\nspec:", "\nspec:\n  strategy: {rollingUpdate: {maxUnavailable: 1}}", 1))
	case command != nil && !violatesLevel:
		c.kubectl("", strings.Fields(command[1])[1:]...)
		c.kubectl("", "delete", "pods,replicasets", "--all", "--wait=false", "--namespace", s.name) // in place of the garbage collector
		c.apply(s.updated())
	default:
		return false
	}
	return true
}
