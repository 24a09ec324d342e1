//go:build e2e

package e2e

import (
	"maps"
	"net/http"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/tests/internal/manifest"
)

// A prediction is what check or what-if says of a scene.
type prediction struct {
	passes bool
	starts map[string]bool // by Deployment, each of which has one replica
	output string
}

func predict(t *testing.T, stdin string, args ...string) prediction {
	t.Helper()
	stdout, stderr, passes := shell{TB: t, stdin: stdin}.try(slices.Concat([]string{"set-placement"}, args, []string{"-o", "json"})...)
	if stderr != "" {
		t.Fatal(stderr)
	}
	p := prediction{passes: passes, starts: map[string]bool{}, output: stdout}
	type workload struct {
		Kind, Name string
		Fit        int
	}
	for _, w := range manifest.Read[struct{ Workloads []workload }](t, stdout)[0].Workloads {
		if w.Kind == "Deployment" {
			p.starts[w.Name] = w.Fit > 0
		}
	}
	return p
}

func (s pluginScene) pods(c liveCluster) runningPods {
	return list[corev1.Pod](c.controlPlane, "/api/v1/namespaces/"+s.name+"/pods")
}

// dump returns the path of a file with the scene's own objects.
func (s pluginScene) dump(c liveCluster) string {
	core, apps, own := "/api/v1/namespaces/"+s.name, "/apis/apps/v1/namespaces/"+s.name, "?labelSelector=scene="+s.name
	var lists []byte
	for _, path := range []string{
		"/api/v1/nodes" + own, "/apis/storage.k8s.io/v1/storageclasses" + own, "/api/v1/persistentvolumes",
		core + "/pods", core + "/persistentvolumeclaims", apps + "/deployments", apps + "/replicasets", apps + "/daemonsets",
	} {
		lists = append(lists, c.call(http.MethodGet, path, "")...)
	}
	return writeFile(c.t, c.t.TempDir(), "dump.json", string(lists))
}

// started reports of each predicted Deployment whether it has a pod that runs.
func (s pluginScene) started(c liveCluster, p prediction) map[string]bool {
	started, pods := map[string]bool{}, s.pods(c)
	for name := range p.starts {
		started[name] = pods.serve(s.name, name, "")
	}
	return started
}

// isUp reports whether each Deployment runs. The database then has all the plugins that it needs.
func (s pluginScene) isUp(c liveCluster, p prediction) bool {
	return len(p.starts) > 0 && !slices.Contains(slices.Collect(maps.Values(s.started(c, p))), false)
}

func (s pluginScene) assertStarts(c liveCluster, p prediction) {
	c.t.Helper()
	if started := s.started(c, p); !maps.Equal(started, p.starts) {
		c.t.Errorf("%+v: these start: %v. set-placement says\n%s", s, started, p.output)
	}
}

func (s pluginScene) assertVerdict(c liveCluster, p prediction) {
	c.t.Helper()
	if isUp := s.isUp(c, p); isUp != p.passes {
		c.t.Errorf("%+v: it is up: %v. set-placement says\n%s", s, isUp, p.output)
	}
}

// The scenes go through each stage side by side. A stage finds them as the stage before has left them.
func TestPluginsAgreeWithTheControlPlane(t *testing.T) {
	c, scenes := startLiveCluster(t), make([]pluginScene, 20)
	var clusters string
	for seed := range scenes {
		scenes[seed] = newPluginScene(seed)
		clusters += scenes[seed].cluster()
	}
	c.createAll(clusters)
	c.runInTurn([]planeTest{
		{"check says which new clusters come up", func(*controlPlane) { startScenes(c, scenes) }},
		{"the safe fixes bring every cluster up", func(*controlPlane) { fixScenes(c, scenes) }},
		{"what-if says what stops with a plugin", func(*controlPlane) { disturbScenes(c, scenes) }},
	})
}

func startScenes(c liveCluster, scenes []pluginScene) {
	var predictions []prediction
	var bundles string
	for _, s := range scenes {
		predictions = append(predictions, predict(c.t, s.bundle(), "check", "--nodes", s.dump(c)))
		bundles += s.bundle()
	}
	c.apply(bundles)
	c.settleWith(c.actAsPlugins)
	for i, s := range scenes {
		s.assertStarts(c, predictions[i])
		s.assertVerdict(c, predictions[i])
	}
	assertBothOutcomes(c.t, predictions)
}

func fixScenes(c liveCluster, scenes []pluginScene) {
	var predictions []prediction
	var bundles string
	for _, s := range scenes {
		dump, sh := s.dump(c), shell{TB: c.t, stdin: s.bundle()}
		config := writeFile(c.t, c.t.TempDir(), "placement.yaml", "apiVersion: placement.fn/v1\nkind: SetPlacement\nprofile: none\n")
		sh.try("set-placement", "check", "--fix", "--config", config, "--nodes", dump)
		rewritten := sh.run("set-placement", "--config", config)
		predictions = append(predictions, predict(c.t, rewritten, "check", "--nodes", dump))
		bundles += rewritten
	}
	c.apply(bundles)
	c.settleWith(c.actAsPlugins)
	for i, s := range scenes {
		if p := predictions[i]; !p.passes || !s.isUp(c, p) {
			c.t.Errorf("%+v: after the fixes, these start: %v. set-placement says\n%s", s, s.started(c, p), p.output)
		}
	}
}

func disturbScenes(c liveCluster, scenes []pluginScene) {
	var webhooks string
	clientConfig := c.startWebhook()
	for _, s := range scenes {
		webhooks += s.webhook(clientConfig)
	}
	c.createAll(webhooks)
	var predictions []prediction
	for _, s := range scenes {
		webhook := writeFile(c.t, c.t.TempDir(), "webhook.yaml", s.webhookWithService())
		whatIf := []string{"what-if", "--nodes", s.dump(c), "--nodes", webhook}
		predictions = append(predictions, s.disturb(c, whatIf))
	}
	c.settleWith(c.actAsPlugins)
	for i, s := range scenes {
		s.assertStarts(c, predictions[i])
		if s.event == unlabelDatabasePool || s.event == unlabelSystemPool { // the loss of a node plugin shows only in the next pod
			c.call(http.MethodDelete, "/api/v1/namespaces/"+s.name+"/pods?labelSelector=app=db", "")
		}
	}
	c.settleWith(c.actAsPlugins)
	for i, s := range scenes {
		s.assertVerdict(c, predictions[i])
	}
	assertBothOutcomes(c.t, predictions)
}

// disturb asks what-if about the scene's event, and then makes the event happen.
func (s pluginScene) disturb(c liveCluster, whatIf []string) prediction {
	if s.event == unlabelDatabasePool || s.event == unlabelSystemPool {
		selector := "scene=" + s.name + ",pool=" + map[pluginEvent]string{unlabelDatabasePool: "db", unlabelSystemPool: "system"}[s.event]
		p := predict(c.t, "", append(whatIf, "--selector", selector, "--label", "disks-")...)
		c.kubectl("", "label", "nodes", "--selector", selector, "disks-")
		return p
	}
	plugin := map[pluginEvent]string{drainDatabaseAndAttacher: csiController, drainDatabaseAndWebhook: webhookServer}[s.event]
	var nodes []string
	for _, pod := range s.pods(c) {
		if app := pod.Labels["app"]; hasStarted(pod) && (app == "db" || app == plugin) {
			nodes = append(nodes, pod.Spec.NodeName)
		}
	}
	p := predict(c.t, "", slices.Concat(whatIf, nodes, []string{"--drain"})...)
	c.kubectl("", append([]string{"cordon"}, nodes...)...)
	// The webhook's pod goes first, as it may in any drain.
	for _, selector := range []string{"app=" + webhookServer, "app+notin+(" + networkAgent + "," + nodePlugin + ")"} {
		for _, node := range nodes {
			c.call(http.MethodDelete, "/api/v1/namespaces/"+s.name+"/pods?fieldSelector=spec.nodeName="+node+"&labelSelector="+selector, "")
		}
	}
	return p
}

func assertBothOutcomes(t *testing.T, predictions []prediction) {
	t.Helper()
	passes := len(slices.DeleteFunc(slices.Clone(predictions), func(p prediction) bool { return !p.passes }))
	t.Logf("%d of %d scenes pass", passes, len(predictions))
	if min(passes, len(predictions)-passes) < len(predictions)/5 {
		t.Error("the generator is too one-sided to show agreement")
	}
}
