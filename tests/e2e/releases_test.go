//go:build e2e

package e2e

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

const oneWorker = "{apiVersion: v1, kind: Node, metadata: {name: a, labels: {dedicated: controllers}}, spec: {taints: [{key: dedicated, " +
	"value: controllers, effect: NoSchedule}]}}"

// repositoryWithAChart has one in charts/app, whose Job no value reaches.
func repositoryWithAChart(t *testing.T, defaults string) shell {
	t.Helper()
	sh := shell{TB: t, dir: t.TempDir()}
	job := strings.Replace(workloadTemplate("Job", "migrate"), "apps/v1", "batch/v1", 1)
	writeFile(t, sh.dir, "charts/app/Chart.yaml", chartHeader+"app\n")
	writeFile(t, sh.dir, "charts/app/values.yaml", defaults)
	writeFile(t, sh.dir, "charts/app/templates/all.yaml",
		workloadTemplate("Deployment", "{{ .Release.Name }}-web", fromValues("", "nodeSelector", "tolerations"))+"{{ if .Values.job }}\n"+job+"{{ end }}\n")
	writeFile(t, sh.dir, ".nodes.yaml", oneWorker)
	return sh
}

func helmRelease(rest string) string {
	return "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: app, namespace: flux-system}\nspec:\n  targetNamespace: shop\n" +
		"  chart: {spec: {chart: ./charts/app, sourceRef: {kind: GitRepository, name: flux-system}}}\n" + rest
}

func application(source string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: app}\nspec:\n  destination: {namespace: shop}\n  source:\n" + source
}

func TestValuesPlaceEachHostsRelease(t *testing.T) {
	useHelm(t, "helm4")
	const flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\nspec:\n  path: ./apps\n"
	for name, c := range map[string]struct {
		release, defaults string
		files             map[string]string
		has, lacks        string
	}{
		"Flux, with a patch for the rest":  {release: helmRelease("  values:\n    job: true  # kept\n"), has: "# kept"},
		"Flux, which may drop a null":      {release: helmRelease(""), defaults: "nodeSelector: " + masterPin, has: "postRenderers", lacks: "master: null"},
		"Argo CD, whose text keeps a null": {release: application("    path: charts/app\n"), defaults: "nodeSelector: " + masterPin, has: "master: null"},
		"Argo CD, with valuesObject": {release: application("    path: charts/app\n    helm:\n      valuesObject:\n        a: b\n"), has: "a: b",
			lacks: "values:"},
		"k3s": {release: "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: app}\nspec:\n  " +
			"chart: app\n  version: 1.x\n", has: "valuesContent: |"},
		"a list from valuesFrom is not lost": {
			release: helmRelease("  valuesFrom: [{kind: ConfigMap, name: shared}]\n") +
				"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: shared, namespace: flux-system}, data: {values.yaml: 'tolerations: " +
				"[{key: mine, operator: Exists}]'}}\n",
			has: "- key: mine",
		},
		"a variable stays one": {
			release: helmRelease("  values:\n    region: ${region}\n"), has: "${region}",
			files: map[string]string{"cluster.yaml": flux + "  postBuild: {substitute: {region: north}}\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			sh := repositoryWithAChart(t, c.defaults)
			path := writeFile(t, sh.dir, "apps/release.yaml", c.release)
			for name, text := range c.files {
				writeFile(t, sh.dir, name, text)
			}
			check := []string{"set-placement", "check", "--strict", "--charts", "charts", "--nodes", ".nodes.yaml", "."}
			place := []string{"set-placement", "values", dedicated, "--charts", "charts", "."}
			if stdout, _, ok := sh.try(check...); ok || !strings.Contains(stdout, "app-web") || !strings.Contains(stdout, "release.yaml:1") {
				t.Fatalf("at first, check prints\n%s", stdout)
			}
			_, stderr, ok := sh.try(append(place, "--in-place")...)
			if text := readFile(t, path); !ok || !strings.Contains(stderr, "1 placed") || !strings.Contains(text, c.has) ||
				strings.Contains(text, cmp.Or(c.lacks, "built-from")) {
				t.Fatalf("it wrote\n%s\nand said\n%s", text, stderr)
			}
			sh.run(check...)
			sh.run(append(place, "--diff", "--exit-code")...)
		})
	}
}

func TestValuesPlaceWhatKustomizeBuildsOfEachOverlay(t *testing.T) {
	useHelm(t, "helm4")
	const (
		header = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: app, namespace: flux-system}\nspec:\n"
		mirror = "  postRenderers:\n  - kustomize: {images: [{name: web, newName: mirror/web}]}\n"
	)
	for name, c := range map[string]struct{ base, production, kept string }{
		"other values":              {"  values: {job: true}\n", "  values: {replicas: 3}\n", "replicas: 3"},
		"a list of its own":         {"  values:\n    tolerations: [{key: base}]\n", "  values:\n    tolerations: [{key: mine}]\n", "key: mine"},
		"a pin of its own":          {"", "  values:\n    nodeSelector: " + masterPin + "\n", "controllers"},
		"one workload less":         {"  values: {job: true}\n", "  values: {job: false}\n", "job: false"},
		"a workload of its own":     {mirror, "  values: {job: true}\n", "mirror/web"},
		"post-renderers of its own": {"  values: {job: true}\n", mirror, "mirror/web"},
	} {
		t.Run(name, func(t *testing.T) {
			sh := repositoryWithAChart(t, "")
			writeFile(t, sh.dir, "base/release.yaml", helmRelease(c.base))
			writeFile(t, sh.dir, "base/kustomization.yaml", "resources: [release.yaml]\n")
			writeFile(t, sh.dir, "staging/kustomization.yaml", "resources: [../base]\n")
			writeFile(t, sh.dir, "production/kustomization.yaml", "resources: [../base]\npatches:\n- path: values.yaml\n")
			writeFile(t, sh.dir, "production/values.yaml", header+c.production)
			if _, stderr, ok := sh.try("set-placement", "values", dedicated, "--in-place", "."); !ok || !strings.Contains(stderr, "2 placed") {
				t.Fatalf("it said\n%s", stderr)
			}
			sh.run("set-placement", "values", dedicated, "--diff", "--exit-code", ".")
			for overlay, kept := range map[string]string{"staging": "", "production": c.kept} {
				built, alone := sh.run("kustomize", "build", overlay), repositoryWithAChart(t, "")
				writeFile(t, alone.dir, "release.yaml", built)
				alone.run("set-placement", "check", "--strict", "--nodes", ".nodes.yaml", ".")
				if !strings.Contains(built, kept) {
					t.Errorf("%s builds\n%s", overlay, built)
				}
			}
		})
	}
}

func TestValuesReportWhatTheyCannotEditSafely(t *testing.T) {
	useHelm(t, "helm4")
	release := helmRelease("  values: {a: b}\n")
	for reason, files := range map[string]map[string]string{
		"whose values the build sets": {
			"base/kustomization.yaml": "resources: [release.yaml]\ntransformers: [patch.yaml]\n",
			"base/patch.yaml": "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, target: {kind: HelmRelease},\n" +
				" patch: '- {op: add, path: /spec/values/tolerations, value: [{key: x}]}'}\n",
		},
		"without the variables": {
			"charts/app/values.schema.json": `{"properties": {"replicas": {"type": "integer"}}}`,
			"base/release.yaml":             helmRelease("  values:\n    replicas: ${replicas}\n"),
			"cluster.yaml": "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps},\n" +
				" spec: {path: base, postBuild: {substituteFrom: [{kind: Secret, name: settings}]}}}\n",
		},
		"from the Secret keys": {"base/release.yaml": release + "  valuesFrom: [{kind: Secret, name: keys}]\n"},
	} {
		sh := repositoryWithAChart(t, "")
		path := writeFile(t, sh.dir, "base/release.yaml", release)
		for name, text := range files {
			writeFile(t, sh.dir, name, text)
		}
		before := readFile(t, path)
		_, stderr, _ := sh.try("set-placement", "values", dedicated, "--in-place", ".")
		if !strings.Contains(stderr, reason) || !strings.Contains(stderr, "1 not reached") || readFile(t, path) != before {
			t.Errorf("%s: it said\n%s", reason, stderr)
		}
	}
}

func TestAChartWithALinkOutOfTheRepositoryIsNotRendered(t *testing.T) {
	useHelm(t, "helm4")
	sh := repositoryWithAChart(t, "")
	writeFile(t, sh.dir, "release.yaml", helmRelease(""))
	must(t, os.Symlink(writeFile(t, t.TempDir(), "outside.yaml", ""), sh.dir+"/charts/app/outside"))
	if stdout := sh.run("set-placement", "check", "-v", "--nodes", ".nodes.yaml", "."); !strings.Contains(stdout, "leads out of the repository") {
		t.Errorf("it prints\n%s", stdout)
	}
}

func TestAReleasesChartIsFetchedOnlyWithPullAndOnce(t *testing.T) {
	useHelm(t, "helm4")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	served, sh := repositoryWithAChart(t, ""), shell{TB: t, dir: t.TempDir()}
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.FileServer(http.Dir(served.dir)).ServeHTTP(w, r)
	}))
	defer server.Close()
	served.run("helm", "package", "charts/app")
	served.run("helm", "repo", "index", ".")
	writeFile(t, sh.dir, "app.yaml", application("    {repoURL: '"+server.URL+"', chart: app, targetRevision: 1.0.0}\n"))

	check := []string{"set-placement", "check", dedicated, "."}
	if stdout := sh.run(check...); !strings.Contains(stdout, "--pull") || requests.Load() > 0 {
		t.Fatalf("it made %d requests, and printed\n%s", requests.Load(), stdout)
	}
	first := sh.run(append(check, "--pull")...)
	server.Close()
	if again := sh.run(append(check, "--pull")...); !strings.Contains(first, "Deployment/shop/app-web") || again != first {
		t.Errorf("it printed\n%s\nand then\n%s", first, again)
	}
}
