//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"placement.fn/set-placement/tests/internal/manifest"
)

// A section is what the commands under one heading of the manual start from, and what they must leave.
type section struct {
	start func(*testing.T) shell  // folderOfEverything, if it is nil
	check func(*testing.T, shell) // may be nil
}

func sectionsOfTheManual() map[string]section {
	placesDriverIn := func(file string) func(*testing.T, shell) {
		return func(t *testing.T, sh shell) {
			t.Helper()
			manifest.AssertSamePods(t, readFile(t, filepath.Join(sh.dir, file)), underKustomize.Read(t, "expected.yaml"))
		}
	}
	return map[string]section{
		"kustomize":     {folderOfManifests, placesDriverIn("built.yaml")},
		"kpt":           {folderOfManifests, placesDriverIn("driver.yaml")},
		"A fleet":       {start: repositoryOfPlatform},
		"Pull requests": {start: repositoryOfPlatform},
		"clusterctl": {check: func(t *testing.T, sh shell) {
			t.Helper()
			const override = "config/cluster-api/overrides/infrastructure-vsphere/v1.13.0/infrastructure-components.yaml"
			if got := readFile(t, filepath.Join(sh.dir, override)); got != readFile(t, root+"/examples/cluster-api-without-workers/expected.yaml") {
				t.Errorf("got\n%s", got)
			}
		}},
	}
}

// Each block of commands runs in a new folder, against one real control plane. The container's tests run its block.
func TestEveryCommandOfTheManualRuns(t *testing.T) {
	c := startLiveCluster(t)
	c.createAll(clusterOfTheManual())
	c.settle()
	useHelm(t, "helm4")
	t.Setenv("KUBECONFIG", c.kubeconfig())
	t.Setenv("KUBECACHEDIR", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())

	pages, err := filepath.Glob(root + "/docs/*.md")
	must(t, err)
	sections := sectionsOfTheManual()
	for _, page := range append([]string{root + "/README.md"}, pages...) {
		page = strings.TrimPrefix(page, root+"/")
		for _, block := range codeBlocksOf(t, page) {
			if block.language != "sh" || block.heading == containerHeading {
				continue
			}
			s := sections[block.heading]
			delete(sections, block.heading)
			t.Run(page+"/"+block.heading, func(t *testing.T) { s.run(t, block.text) })
			if strings.Contains(block.text, "kubectl apply") {
				c.settle()
			}
		}
	}
	for heading := range sections {
		t.Errorf("the manual has no commands under %q", heading)
	}
}

func (s section) run(t *testing.T, script string) {
	t.Helper()
	if s.start == nil {
		s.start = folderOfEverything
	}
	sh := s.start(t)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(sh.dir, "config"))
	sh.run("bash", "-exo", "pipefail", "-c", script)
	if s.check != nil {
		s.check(t, sh)
	}
}

// folderOfEverything has each file that the manual's commands name.
func folderOfEverything(t *testing.T) shell {
	t.Helper()
	sh := shell{TB: t, dir: t.TempDir()}
	for name, from := range map[string]string{
		"driver.yaml":                    "csi-on-k0s/input.yaml",
		"manifests/job.yaml":             "master-pin-on-kind/input.yaml",
		"infrastructure-components.yaml": "cluster-api-without-workers/input.yaml",
		"cluster-template.yaml":          "embedded-csi/input.yaml",
		"values.yaml":                    "chart-values/values.yaml",
	} {
		writeFile(t, sh.dir, name, readFile(t, filepath.Join(root, "examples", from)))
	}
	copyFolder(t, "examples/chart-values/chart", filepath.Join(sh.dir, "chart"))
	copyFolder(t, "examples/argo-cd-application/base", filepath.Join(sh.dir, "platform"))
	copyFolder(t, "fn/helm-plugin", filepath.Join(sh.dir, "fn/helm-plugin"))
	writeFile(t, sh.dir, "helmrelease.yaml", `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: driver
spec:
  chart:
    spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: platform}}
`)
	writeFile(t, sh.dir, "widget-crd.yaml", `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget}
  versions:
  - name: v1
    storage: true
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              nodeSelector: {type: object, additionalProperties: {type: string}}
`)
	return sh
}

// repositoryOfPlatform is a git repository with two destinations, and the branch origin/main.
func repositoryOfPlatform(t *testing.T) shell {
	t.Helper()
	sh := shell{TB: t, dir: t.TempDir()}
	copyFolder(t, "examples/flux-helmrelease", sh.dir)
	sh.run("git", "init", "--quiet")
	sh.run("git", "config", "user.name", "test")
	sh.run("git", "config", "user.email", "test@example.com")
	sh.run("git", "add", ".")
	sh.run("git", "commit", "--quiet", "--message", "Start")
	sh.run("git", "update-ref", "refs/remotes/origin/main", "HEAD")
	return sh
}

// clusterOfTheManual has a control plane in three zones, the pools apps and infra, and a Deployment.
func clusterOfTheManual() string {
	var objects []string
	addNodes := func(name, label, taint string) {
		for zone := 1; zone <= 3; zone++ {
			objects = append(objects, fmt.Sprintf(`{apiVersion: v1, kind: Node,
  metadata: {name: %[1]s-%[2]d, labels: {kubernetes.io/hostname: %[1]s-%[2]d, kubernetes.io/os: linux, topology.kubernetes.io/zone: z%[2]d, %[3]s}},
  spec: {taints: [%[4]s]}, status: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}}}`, name, zone, label, taint))
		}
	}
	addNodes("control-plane", `node-role.kubernetes.io/control-plane: ""`, "{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}")
	addNodes("worker", "pool: apps", "")
	addNodes("infra", "pool: infra", `{key: infra, value: "true", effect: NoSchedule}`)
	for _, namespace := range []string{"apps", "shop", "storage"} {
		objects = append(objects, "{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+"}}")
	}
	objects = append(objects, `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop},
  spec: {replicas: 3, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}}}`)
	return strings.Join(objects, "\n---\n")
}
