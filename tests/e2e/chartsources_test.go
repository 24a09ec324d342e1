//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each repository deploys the chart app in its own way, with values that select pool=retired. The chart is served at URL.
func TestEachSourceOfAChartIsRendered(t *testing.T) {
	const (
		retired  = "nodeSelector: {pool: retired}"
		inflated = "helmCharts: [{name: app, repo: URL, version: 1.0.0, releaseName: app, "
		umbrella = "apiVersion: v2\nname: stack\nversion: 1.0.0\ndependencies: [{name: app, alias: inner, version: '1.x', repository: '"
		k3s      = "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: app}\nspec:\n  valuesContent: '" + retired + "'\n"
	)
	stack := application("    path: stack\n")
	for name, c := range map[string]struct {
		files     map[string]string
		first     string
		needsPull bool
	}{
		"valuesInline beats valuesFile": {needsPull: true, files: map[string]string{
			"kustomization.yaml": inflated + "valuesFile: a.yaml, valuesInline: {" + retired + "}}]", "a.yaml": "nodeSelector: {pool: other}",
		}},
		"additionalValuesFiles beat valuesInline": {needsPull: true, files: map[string]string{
			"kustomization.yaml": inflated + "additionalValuesFiles: [a.yaml], valuesInline: {nodeSelector: {pool: other}}}]", "a.yaml": retired,
		}},
		"a chart in the chartHome": {first: "cp -r $SERVED/charts .", files: map[string]string{
			"kustomization.yaml": "helmCharts: [{name: app, valuesInline: {" + retired + "}}]",
		}},
		"a dependency in a repository": {needsPull: true, files: map[string]string{
			"app.yaml": stack, "stack/Chart.yaml": umbrella + "URL'}]", "stack/values.yaml": "inner: {" + retired + "}",
		}},
		"a dependency in a folder": {first: "cp -r $SERVED/charts .", files: map[string]string{
			"app.yaml": stack, "stack/Chart.yaml": umbrella + "file://../charts/app'}]", "stack/values.yaml": "inner: {" + retired + "}",
		}},
		"an archive's address": {needsPull: true, files: map[string]string{"app.yaml": k3s + "  chart: URL/app-1.0.0.tgz\n"}},
		"chartContent": {
			first: `echo "  chartContent: $(base64 < $SERVED/app-1.0.0.tgz | tr -d '\n')" >> app.yaml`, files: map[string]string{"app.yaml": k3s},
		},
		"valuesFiles in an archive": {needsPull: true, files: map[string]string{
			"source.yaml": "{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: all}, spec: {url: 'URL'}}",
			"app.yaml": "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: app}, " +
				"spec: {chart: {spec: {chart: app, valuesFiles: [retired.yaml], sourceRef: {kind: HelmRepository, name: all}}}}}",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			useHelm(t, "helm4")
			served := repositoryWithAChart(t, "nodeSelector: {}")
			server := httptest.NewServer(http.FileServer(http.Dir(served.dir)))
			defer server.Close()
			t.Setenv("SERVED", served.dir)
			t.Setenv("XDG_CACHE_HOME", t.TempDir())
			writeFile(t, served.dir, "charts/app/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n")
			writeFile(t, served.dir, "charts/app/retired.yaml", retired)
			served.run("sh", "-c", "helm package charts/app && helm repo index . --url "+server.URL)
			sh := shell{TB: t, dir: t.TempDir()}
			for name, text := range c.files {
				writeFile(t, sh.dir, name, strings.ReplaceAll(text, "URL", server.URL))
			}
			sh.run("sh", "-c", c.first)
			check := []string{"set-placement", "check", "--nodes", filepath.Join(served.dir, ".nodes.yaml"), "."}
			if c.needsPull {
				if stdout, stderr, _ := sh.try(check...); !strings.Contains(stdout, "--pull would reach 1 more") {
					t.Errorf("without --pull, check prints\n%s%s", stdout, stderr)
				}
				check = append(check, "--pull")
			}
			if stdout, stderr, ok := sh.try(check...); ok || !strings.Contains(stdout, "pool=retired") || !strings.Contains(stdout, "Checked 1 workload") {
				t.Errorf("check prints\n%s%s", stdout, stderr)
			}
			if _, err := os.Stat(filepath.Join(sh.dir, "stack", "charts")); err == nil {
				t.Error("a dependency was written into the repository")
			}
		})
	}
}

func TestAChartSeesTheCustomKindsOfALiveCluster(t *testing.T) {
	const definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gauges.example.com},
 spec: {group: example.com, scope: Cluster, names: {kind: Gauge, plural: gauges},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
	useHelm(t, "helm4")
	plane := startControlPlane(t)
	plane.kubectl(definition+"\n---\n"+oneWorker, "create", "-f", "-")
	plane.await("the custom API", func() bool {
		_, err := plane.request(http.MethodGet, "/apis/example.com/v1", "")
		return err == nil
	})
	t.Setenv("KUBECONFIG", filepath.Join(plane.dir, "kubeconfig"))
	t.Setenv("KUBECACHEDIR", filepath.Join(plane.dir, "cache"))
	sh := repositoryWithAChart(t, "")
	writeFile(t, sh.dir, "app.yaml", application("    path: charts/app\n"))
	writeFile(t, sh.dir, "charts/app/templates/all.yaml",
		`{{ if .Capabilities.APIVersions.Has "example.com/v1/Gauge" }}`+"\n"+workloadTemplate("Deployment", "exporter")+"{{ end }}\n")
	if stdout, stderr, _ := sh.try("set-placement", "check", "--live", "."); !strings.Contains(stdout, "shop/exporter") {
		t.Errorf("check prints\n%s%s", stdout, stderr)
	}
}
