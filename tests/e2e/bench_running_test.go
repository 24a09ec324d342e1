//go:build peers

package e2e

import (
	"encoding/json"
	"fmt"
	"testing"
)

func BenchmarkAClusterThatRuns(b *testing.B) {
	for _, nodes := range []int{100, 1000} {
		askOf := func(title, dump string) {
			ask := func(name string, args ...string) {
				args = append(args, "--nodes", "-")
				measure(b, fmt.Sprintf("%s/%d-nodes/%s", title, nodes, name), dump, append([]string{"set-placement"}, args...)...)
			}
			ask("audit", "audit")
			ask("drain-each-node", "what-if", "--drain", "--each", "kubernetes.io/hostname")
			ask("replace-all-nodes", "what-if", "--replace", "-l", "kubernetes.io/hostname")
			ask("lose-each-zone", "what-if", "--lose", "--each", "topology.kubernetes.io/zone")
		}
		askOf("pods", jsonDump(b, nodes))
		askOf("controllers", dumpWithControllers(nodes, "16"))
		askOf("full", dumpWithControllers(nodes, "3500m"))
	}
}

// BenchmarkShrink also reports how many nodes go, beside a bound from the requests: a node holds 2.7 cpus of pods that move,
// and its DaemonSets take 0.3.
func BenchmarkShrink(b *testing.B) {
	for _, nodes := range []int{100, 1000} {
		for _, milliCPU := range []int{4000, 8000} {
			dump, name := dumpWithControllers(nodes, fmt.Sprint(milliCPU, "m")), fmt.Sprintf("%d-nodes/%dm", nodes, milliCPU)
			command := []string{"set-placement", "what-if", "--shrink", "-l", "kubernetes.io/hostname", "-o", "json", "--nodes"}
			measure(b, name, dump, append(command, "-")...)

			sh := shell{TB: b, dir: b.TempDir()}
			var report struct{ Removable []string }
			must(b, json.Unmarshal([]byte(sh.run(append(command, writeFile(b, sh.dir, "dump.json", dump))...)), &report))
			holds := milliCPU - 300
			b.Logf("%s: %d nodes can go, of at most %d", name, len(report.Removable), nodes-(nodes*2700+holds-1)/holds)
		}
	}
}

// dumpWithControllers has only the fields that a snapshot keeps. A node has 30 pods of 100m: three of DaemonSets, and the
// others of Deployments with nine replicas and a budget. Of the Deployments, a fifth have an anti-affinity and a fifth a
// spread.
func dumpWithControllers(nodes int, cpu string) string {
	const replicas, daemons = 9, 3
	node := func(n int) string {
		return fmt.Sprintf(`{"apiVersion":"v1","kind":"Node","metadata":{"name":"node%[1]d","labels":{"kubernetes.io/hostname":"node%[1]d",
			"topology.kubernetes.io/zone":"zone%[2]d"}},"status":{"allocatable":{"cpu":%[3]q,"memory":"64Gi","pods":"110"}}}`, n, n%3, cpu)
	}
	deployment := func(n int) string {
		w := benchWorkload{name: fmt.Sprint("app", n), namespace: fmt.Sprint("team", n%40)}
		switch n % 5 {
		case 0:
			w.rules = `"affinity":{"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[
				{"topologyKey":"kubernetes.io/hostname","labelSelector":` + w.selector() + `}]}},`
		case 1:
			w.rules = `"topologySpreadConstraints":[{"topologyKey":"topology.kubernetes.io/zone","maxSkew":1,
				"whenUnsatisfiable":"DoNotSchedule","labelSelector":` + w.selector() + `}],`
		}
		pod := func(i int) string { return w.pod("ReplicaSet", w.name+"-abc", (n*replicas+i)%nodes) }
		return w.controller("Deployment", replicas) + "," + w.budget() + repeat(replicas, ",", pod)
	}
	daemon := func(n int) string {
		w := benchWorkload{name: fmt.Sprint("agent", n), namespace: "kube-system"}
		return w.controller("DaemonSet", 0) + repeat(nodes, ",", func(node int) string { return w.pod("DaemonSet", w.name, node) })
	}
	items := repeat(nodes, ",", node) + repeat(nodes*(podsOnANode-daemons)/replicas, ",", deployment) + repeat(daemons, ",", daemon)
	return `{"apiVersion":"v1","kind":"List","items":[` + items[1:] + "]}\n"
}

type benchWorkload struct {
	name, namespace string
	rules           string // fields of its pod spec, each with a comma after it
}

const benchContainers = `"containers":[{"name":"main","resources":{"requests":{"cpu":"100m","memory":"256Mi"}}}]`

func (w benchWorkload) selector() string {
	return fmt.Sprintf(`{"matchLabels":{"app":%q}}`, w.name)
}

func (w benchWorkload) controller(kind string, replicas int) string {
	return fmt.Sprintf(`{"apiVersion":"apps/v1","kind":%[1]q,"metadata":{"name":%[2]q,"namespace":%[3]q},
		"spec":{"replicas":%[4]d,"template":{"metadata":{"labels":{"app":%[2]q}},"spec":{%[5]s}}}}`,
		kind, w.name, w.namespace, replicas, w.rules+benchContainers)
}

func (w benchWorkload) budget() string {
	return fmt.Sprintf(`{"apiVersion":"policy/v1","kind":"PodDisruptionBudget","metadata":{"name":%q,"namespace":%q},
		"spec":{"maxUnavailable":1,"selector":%s}}`, w.name, w.namespace, w.selector())
}

func (w benchWorkload) pod(ownerKind, owner string, node int) string {
	return fmt.Sprintf(`{"apiVersion":"v1","kind":"Pod","metadata":{"name":"%[1]s-%[2]d","namespace":%[3]q,"labels":{"app":%[4]q},
		"ownerReferences":[{"kind":%[5]q,"name":%[1]q,"controller":true}]},"spec":{"nodeName":"node%[2]d",%[6]s}}`,
		owner, node, w.namespace, w.name, ownerKind, w.rules+benchContainers)
}
