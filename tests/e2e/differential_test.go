//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/tests/internal/manifest"
)

const clusters, workloadsEach = 40, 30

func drawWorkload(t *rapid.T, name string, port int32, namespace string) manifest.Workload {
	spec := generate.Placement(t, name)
	if spec.Affinity != nil && spec.Affinity.PodAntiAffinity != nil {
		term := &spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution[0]
		term.Namespaces = generate.OneOf(t, term.Namespaces, term.Namespaces, []string{namespace})
	}
	spec.HostNetwork = generate.OneOf(t, true, false, false, false, false)
	ports := generate.OneOf(t, nil, nil, []corev1.ContainerPort{{ContainerPort: port}}, []corev1.ContainerPort{{ContainerPort: port, HostPort: port}})
	spec.Containers = []corev1.Container{{Name: "main", Image: "main", Ports: ports}}
	w := manifest.NewWorkload(generate.OneOf(t, "Deployment", "Deployment", "DaemonSet"), name, generate.OneOf(t, 1, 2, 3, 5), spec)
	w.Namespace = namespace
	return w
}

// probe returns a pod with the workload's rules on nodes, and none on other pods, that can go only to one node.
func probe(w manifest.Workload, node string) manifest.Workload {
	source := w.Spec.Template.Spec
	spec := corev1.PodSpec{Tolerations: source.Tolerations, NodeSelector: map[string]string{corev1.LabelHostname: node}}
	maps.Copy(spec.NodeSelector, source.NodeSelector)
	if source.Affinity != nil {
		spec.Affinity = &corev1.Affinity{NodeAffinity: source.Affinity.NodeAffinity}
	}
	return manifest.NewWorkload("Pod", w.Name+"-on-"+node, 1, spec)
}

type claim struct {
	Nodes         []string
	Replicas, Fit int
}

func TestCheckAgreesWithTheScheduler(t *testing.T) {
	t.Parallel()
	plane := startControlPlane(t)
	var none, some, all int
	for seed := range clusters {
		nodes := rapid.Custom(generate.Cluster).Example(seed)
		var workloads, probes []manifest.Workload
		for i := range workloadsEach {
			n := seed*workloadsEach + i
			w := rapid.Custom(func(t *rapid.T) manifest.Workload {
				return drawWorkload(t, fmt.Sprint("w", n), int32(1024+n), plane.nextNamespace())
			}).Example(clusters + n)
			workloads = append(workloads, w)
			for _, node := range nodes {
				if w.Kind != "DaemonSet" {
					probes = append(probes, probe(w, node.Name))
				}
			}
		}
		file := writeFile(t, t.TempDir(), "nodes.json", manifest.JSON(nodes...))
		stdout, _, _ := shell{TB: t, stdin: manifest.JSON(workloads...)}.try("set-placement", "check", "--nodes", file, "-o", "json")
		claims := manifest.Read[struct{ Workloads []claim }](t, stdout)[0].Workloads

		landings := plane.schedule(nodes, slices.Concat(workloads, probes))
		for i, w := range workloads {
			l := landings[w.Name]
			truth := claim{l.aimed, len(l.bound) + l.pending, len(l.bound)}
			for _, node := range nodes {
				truth.Nodes = append(truth.Nodes, landings[probe(w, node.Name).Name].bound...)
			}
			if slices.Sort(claims[i].Nodes); fmt.Sprint(claims[i]) != fmt.Sprint(truth) {
				t.Errorf("check says %+v, the scheduler %+v, of\n%son\n%s", claims[i], truth, manifest.JSON(w), manifest.JSON(nodes...))
			}
			switch truth.Fit {
			case 0:
				none++
			case truth.Replicas:
				all++
			default:
				some++
			}
		}
	}
	t.Logf("%d pairs: no pod fits in %d, some in %d, all in %d", none+some+all, none, some, all)
	if min(none, some, all) < 100 {
		t.Error("the generator is too one-sided to show agreement")
	}
}
