//go:build peers

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// The peers only add this toleration.
const toleration = `{"key":"dedicated","operator":"Exists"}`

var place = []string{"set-placement", "--profile", "dedicated-controller-pool"}

// measure times a whole process with a file as its stdin, and reports its median time, its median CPU time, which
// other processes disturb less, and its peak of memory.
func measure(b *testing.B, name, input string, command ...string) {
	b.Helper()
	dir := b.TempDir()
	path := writeFile(b, dir, "input.yaml", input)
	writeFile(b, dir, "kustomization.yaml", `resources: [input.yaml]
patches:
- target: {kind: Deployment}
  patch: '[{"op":"add","path":"/spec/template/spec/tolerations","value":[`+toleration+`]}]'`)
	run := func(b *testing.B, command ...string) (elapsed, cpu time.Duration) {
		b.Helper()
		stdin, err := os.Open(path)
		must(b, err)
		defer stdin.Close()
		cmd, start := exec.Command(command[0], command[1:]...), time.Now()
		cmd.Dir, cmd.Stdin = dir, stdin
		err = cmd.Run()
		if hasFindings := cmd.ProcessState.ExitCode() == 1 && slices.Contains(command, "set-placement"); !hasFindings {
			must(b, err)
		}
		return time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	b.Run(name, func(b *testing.B) {
		var times, cpuTimes []time.Duration
		for b.Loop() {
			elapsed, cpu := run(b, command...)
			times = append(times, elapsed)
			cpuTimes = append(cpuTimes, cpu)
		}
		slices.Sort(times)
		slices.Sort(cpuTimes)
		// A child's own account of its peak starts at its parent's size, so a small program has to be the parent.
		run(b, append([]string{"time", "-q", "-f", "%M", "-o", "peak"}, command...)...)
		peak, err := strconv.ParseFloat(strings.TrimSpace(readFile(b, filepath.Join(dir, "peak"))), 64)
		must(b, err)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(times[len(times)/2].Seconds()*1e3, "median-ms")
		b.ReportMetric(cpuTimes[len(cpuTimes)/2].Seconds()*1e3, "CPU-ms")
		b.ReportMetric(peak/1e3, "peak-MB")
		b.ReportMetric(float64(len(input))/1e6, "input-MB")
	})
}

func BenchmarkRewrite(b *testing.B) {
	yq := []string{"yq", `(select(.kind == "Deployment") | .spec.template.spec.tolerations) += [` + toleration + `]`}
	bundle := repeat(70, "---\n", crd) + repeat(12, "---\n", component)
	measure(b, "CRDs/set-placement", bundle, place...)
	measure(b, "CRDs/ResourceList", asResourceList(bundle), place...)
	measure(b, "CRDs/yq", bundle, yq...)
	measure(b, "CRDs/kustomize", bundle, "kustomize", "build")
	measure(b, "plain/set-placement", repeat(130, "---\n", component), place...)
	measure(b, "plain/yq", repeat(130, "---\n", component), yq...)
	measure(b, "plain-times-10/set-placement", repeat(1300, "---\n", component), place...)
	measure(b, "1000-terms/set-placement", manyTerms(1000), place...)
}

func BenchmarkCheck(b *testing.B) {
	nodes := writeFile(b, b.TempDir(), "nodes.yaml", "apiVersion: v1\nitems:\n"+repeat(5000, "", node)+"kind: List\n")
	for _, format := range []string{"table", "json"} {
		measure(b, "5000-nodes-500-workloads/"+format, repeat(500, "---\n", component),
			"set-placement", "check", "--profile", "auto", "--nodes", nodes, "-o", format)
	}
}

func repeat(count int, separator string, part func(int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(separator + part(i))
	}
	return text.String()
}

func asResourceList(bundle string) string {
	items := regexp.MustCompile(`(?m)^.`).ReplaceAllString(bundle, "  $0")
	return "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n" + strings.ReplaceAll(items, "  ---\n  ", "- ")
}

// crd is 35 kB, most of it descriptions, as in Cluster API.
func crd(n int) string {
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: things%d.example.com
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
`, n) + repeat(150, "", func(i int) string {
		return fmt.Sprintf(`          field%d:
            description: |-
              This field says what the controller is to do with the thing
              when nothing else does. It has no default.
            maxLength: 256
            type: string
`, i)
	})
}

// component is 8 kB: a controller with three containers, and its role.
func component(n int) string {
	container := func(i int) string {
		const container = "      - name: part%d\n        image: part:1.0\n        resources: {requests: {cpu: 100m}}\n        env:\n"
		return fmt.Sprintf(container, i) + repeat(8, "", func(i int) string {
			return fmt.Sprintf("        - name: SETTING_%[1]d\n          valueFrom:\n            configMapKeyRef:\n"+
				"              name: settings\n              key: setting%[1]d\n", i)
		})
	}
	rule := func(i int) string {
		return fmt.Sprintf("- apiGroups:\n  - example.com\n  resources:\n  - things%d\n  verbs:\n  - get\n  - list\n  - watch\n", i)
	}
	return fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata:
  name: controller%[1]d
spec:
  replicas: 3
  template:
    metadata:
      labels:
        app: controller%[1]d
    spec:
      nodeSelector:
        kubernetes.io/os: linux
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels:
                app: controller%[1]d
      containers:
%[2]s---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: controller%[1]d
rules:
%[3]s`, n, repeat(3, "", container), repeat(40, "", rule))
}

// manyTerms returns a pod that is pinned to the control plane in so many ways.
func manyTerms(count int) string {
	return `apiVersion: v1
kind: Pod
metadata: {name: choosy}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
` + repeat(count, "", func(i int) string {
		return fmt.Sprintf(`        - matchExpressions:
          - {key: node-role.kubernetes.io/master, operator: Exists}
          - {key: rack, operator: NotIn, values: [rack%d]}
`, i)
	})
}

// node is 9 kB, nearly all of it the list of images in its status.
func node(n int) string {
	role, taints := "pool: pool"+fmt.Sprint(n%20), ""
	if n < 3 {
		role, taints = `node-role.kubernetes.io/control-plane: ""`, "    taints:\n    - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}\n"
	}
	return fmt.Sprintf(`- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      node.alpha.kubernetes.io/ttl: "0"
    labels:
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: node%[1]d
      kubernetes.io/os: linux
      topology.kubernetes.io/zone: zone%[2]d
      %[3]s
    name: node%[1]d
  spec:
    providerID: cloud://node%[1]d
%[4]s  status:
    allocatable:
      cpu: "16"
      memory: 64Gi
      pods: "110"
    images:
`, n, n%3, role, taints) + repeat(50, "", func(i int) string {
		return fmt.Sprintf("    - names:\n      - team/application%[1]d@sha256:%064[1]d\n      - team/application%[1]d:1.0\n      sizeBytes: 123456789\n", i)
	})
}
