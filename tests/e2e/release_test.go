//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/tests/internal/manifest"
)

var firstSeed = flag.Int("seed", 0, "the first seed of the releases that are applied to a live cluster")

// A releaseResult is what becomes of a release.
type releaseResult struct {
	Completes bool // every pod runs, and no old pod is left

	// Running and Preempts are given only for a first release. In an update they depend on which controller acts first.
	Running  int
	Preempts bool
}

func TestCheckAgreesWithALiveCluster(t *testing.T) {
	const count = 100
	cluster := startLiveCluster(t)
	var releases []generate.Release
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		draw := func(t *rapid.T) generate.Release { return generate.NewRelease(t, fmt.Sprint("seed-", seed)) }
		releases = append(releases, rapid.Custom(draw).Example(seed))
	}
	cluster.stageReleases(releases)

	dump := cluster.dump()
	var verdicts []verdict
	var predicted []releaseResult
	for _, r := range releases {
		stdout, stderr, ok := shell{TB: t, stdin: r.Manifest()}.try("set-placement", "check", "--nodes", dump, "-o", "json")
		if stderr != "" {
			t.Fatal(stderr)
		}
		v := manifest.Read[verdict](t, stdout)[0]
		verdicts = append(verdicts, v)
		predicted = append(predicted, resultOf(r, ok, v.Workloads[0].Fit, v.has("preempts")))
	}

	cluster.apply(manifestsOf(releases, generate.Release.Manifest))
	// A controller that was refused backs off for longer than settle waits, so a difference is given more time.
	var actual []releaseResult
	for start := time.Now(); !slices.Equal(actual, predicted) && time.Since(start) < time.Minute; {
		cluster.settle()
		actual = cluster.resultsOf(releases)
	}

	seen := map[string]int{}
	for i, r := range releases {
		if actual[i] != predicted[i] {
			t.Errorf("%+v\nends as %+v, and check says %+v: %+v", r, actual[i], predicted[i], verdicts[i])
		}
		seen[fmt.Sprintf("update=%t completes=%t", r.RunningReplicas > 0, actual[i].Completes)]++
		for _, finding := range verdicts[i].Findings {
			seen[finding.Code]++
		}
	}
	t.Log(seen)
	for _, outcome := range []string{
		"update=true completes=true", "update=true completes=false", "update=false completes=true", "update=false completes=false",
		"no-node", "too-few-nodes", "refused", "rollout-blocked", "preempts",
	} {
		if seen[outcome] == 0 {
			t.Errorf("no release has %s: the generator is too one-sided to show agreement", outcome)
		}
	}
}

// stageReleases makes the cluster as it is before the releases are applied.
func (c liveCluster) stageReleases(releases []generate.Release) {
	c.t.Helper()
	c.createAll(generate.SharedByReleases() + manifestsOf(releases, generate.Release.Cluster))
	c.settle()
	c.apply(manifestsOf(releases, generate.Release.Running))
	c.settle()
}

func manifestsOf(releases []generate.Release, part func(generate.Release) string) string {
	var text strings.Builder
	for _, r := range releases {
		text.WriteString(part(r))
	}
	return text.String()
}

func resultOf(r generate.Release, completes bool, running int, preempts bool) releaseResult {
	if r.RunningReplicas > 0 {
		return releaseResult{Completes: completes}
	}
	return releaseResult{completes, running, preempts && completes}
}

func (c liveCluster) resultsOf(releases []generate.Release) []releaseResult {
	c.t.Helper()
	running, old, busy := map[string]int{}, map[string]int{}, map[string]int{}
	for _, pod := range list[corev1.Pod](c.controlPlane, "/api/v1/pods") {
		switch {
		case pod.Namespace == "default":
			busy[pod.Labels["release"]]++
		case pod.Labels["revision"] != "2":
			old[pod.Namespace]++
		case pod.Status.Phase == corev1.PodRunning:
			running[pod.Namespace]++
		}
	}
	daemons := map[string]int{}
	for _, set := range list[appsv1.DaemonSet](c.controlPlane, "/apis/apps/v1/daemonsets") {
		daemons[set.Namespace] = int(set.Status.DesiredNumberScheduled)
	}

	var results []releaseResult
	for _, r := range releases {
		wanted := r.Replicas
		if r.Kind == "DaemonSet" {
			wanted = daemons[r.Namespace]
		}
		busyBefore := slices.DeleteFunc(slices.Clone(r.Nodes), func(node generate.ReleaseNode) bool { return node.BusyCPU == 0 })
		completes := running[r.Namespace] == wanted && old[r.Namespace] == 0
		results = append(results, resultOf(r, completes, running[r.Namespace], busy[r.Namespace] < len(busyBefore)))
	}
	return results
}

// The stand-ins and the controllers together must keep a budget, or the tests that drain a node show nothing.
func TestALiveClusterKeepsADisruptionBudget(t *testing.T) {
	t.Parallel()
	cluster := startLiveCluster(t)
	r := generate.Release{
		Namespace: "team", Nodes: []generate.ReleaseNode{{Name: "only", Zone: "a", CPU: 2}},
		Kind: "Deployment", Strategy: "{}", Replicas: 2,
	}
	cluster.createAll(r.Cluster() + r.Manifest() + `---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: app, namespace: team}, spec: {maxUnavailable: 1, selector: {}}}`)
	var pods []corev1.Pod
	cluster.await("the first eviction", func() bool {
		cluster.settle()
		pods = list[corev1.Pod](cluster.controlPlane, "/api/v1/pods")
		return len(pods) == 2 && pods[0].Status.Phase == corev1.PodRunning && cluster.evict(pods[0]) == nil
	})
	if cluster.evict(pods[1]) == nil {
		t.Error("the second pod was evicted before the first was replaced")
	}
	cluster.await("the second eviction", func() bool {
		cluster.settle()
		return cluster.evict(pods[1]) == nil
	})
}
