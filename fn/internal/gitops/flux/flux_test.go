package flux_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/yamltree"
)

func TestSubstitutions(t *testing.T) {
	for _, c := range []struct{ postBuild, value, want string }{
		{"{substitute: {POOL: db}}", "${POOL}", "db"},
		{"{substitute: {POOL: db}}", "$${POOL}", "${POOL}"},
		{"{substitute: {ZONE: north}}", "${POOL:=apps}", "apps"},
		{"{substitute: {ZONE: north}}", "a${POOL}", "a"},
		{"{substituteFrom: [{kind: ConfigMap, name: settings}]}", "${POOL}", "batch"},
		{"{substituteFrom: [{kind: ConfigMap, name: settings}], substitute: {POOL: db}}", "${POOL}", "db"},
		{"{substituteFrom: [{kind: Secret, name: settings}]}", "${POOL}", "${POOL}"},
		{"{substituteFrom: [{kind: Secret, name: settings}]}", "${POOL:=apps}", "${POOL:=apps}"},
		{"{substituteFrom: [{kind: ConfigMap, name: settings}, {kind: Secret, name: unseen}]}", "${POOL}", "batch, assuming POOL"},
		{"{substituteFrom: [{kind: ConfigMap, name: settings}, {kind: ConfigMap, name: unseen}]}", "${POOL}", "batch, assuming POOL"},
		{"{substituteFrom: [{kind: Secret, name: unseen}, {kind: ConfigMap, name: settings}]}", "${POOL}", "batch"},
		{"{substituteFrom: [{kind: ConfigMap, name: settings}, {kind: Secret, name: unseen}], substitute: {POOL: db}}", "${POOL}", "db"},
		{"{substituteFrom: [{kind: ConfigMap, name: settings}, {kind: Secret, name: pool}]}", "${POOL}", "${POOL}"},
		{"{substituteFrom: [{kind: ConfigMap, name: settings}, {kind: Secret, name: token}]}", "${POOL}", "batch"},
		{"{substitute: {POOL: DB-1}}", "${POOL,,}", "db-1"},
		{"{substitute: {POOL: db-1}}", "${POOL%-*}", "db"},
		{"{substitute: {ZONE: north}}", "${POOL:=${ZONE}}", "north"},
		{"{substitute: {POOL: db}}", "${POOL:1:9223372036854775807}", "${POOL:1:9223372036854775807}"},
		{"{substituteStrategy: Always}", "${POOL:=apps}", "apps"},
		{"{substitute: {POOL: 'no'}}", "${POOL}", "false"},
		{"null", "${POOL}", "${POOL}"},
	} {
		t.Run(c.postBuild+c.value, func(t *testing.T) {
			files := gitopstest.Files{
				"apps.yaml":     gitopstest.FluxKustomization("apps", "path: apps, postBuild: "+c.postBuild),
				"settings.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: flux-system}, data: {POOL: batch}}",
				"pool.yaml":     "{apiVersion: v1, kind: Secret, metadata: {name: pool, namespace: flux-system}, stringData: {POOL: hidden}}",
				"token.yaml":    "{apiVersion: v1, kind: Secret, metadata: {name: token, namespace: flux-system}, data: {TOKEN: aGlkZGVu}}",
				"apps/pod.yaml": strings.Replace(gitopstest.Pod("web"), " {}", "\n  nodeSelector:\n    pool: "+c.value, 1),
			}
			got := gitopstest.Pods(t, files, func(_ *gitops.Destination, o manifest.Object) string {
				return strings.Join(append([]string{yamltree.Text(o.Node, "spec", "nodeSelector", "pool")}, o.AssumedVariables...), ", assuming ")
			})
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAReplacementThatSquaresAValueIsRefused(t *testing.T) {
	_, err := gitopstest.Expand(t, gitopstest.Files{
		"apps.yaml":     gitopstest.FluxKustomization("apps", "path: apps, postBuild: {substitute: {A: "+strings.Repeat("x", 1<<17)+"}}"),
		"apps/pod.yaml": gitopstest.Pod("'${A//x/${A}}'"),
	})
	if !limit.Is(err) {
		t.Errorf("got the error %v", err)
	}
}

func TestTheValuesOfAHelmRelease(t *testing.T) {
	for name, c := range map[string]struct{ chart, spec, defaults, values string }{
		"valuesFiles take the place of the defaults": {chart: "valuesFiles: [chart/prod.yaml]", defaults: "{size: 2}", values: "{}"},
		"unless they list the defaults":              {chart: "valuesFiles: [chart/values.yaml, chart/prod.yaml]", defaults: "{size: 2, pin: a}", values: "{}"},
		"values beat valuesFrom":                     {spec: "values: {a: 2}, valuesFrom: [{kind: ConfigMap, name: more}]", values: "{a: 2, b: 1}"},
		"values beat a targetPath at the top": {
			spec: "values: {a: 2}, valuesFrom: [{kind: ConfigMap, name: more, valuesKey: one, targetPath: a}]", values: "{a: 2}",
		},
		"a targetPath beats values in their own map": {
			spec: "values: {a: {b: 2}}, valuesFrom: [{kind: ConfigMap, name: more, valuesKey: one, targetPath: a.b}]", values: "{a: {b: 1}}",
		},
		"odd fields lose nothing": {spec: "releaseName: [], valuesFrom: [{kind: ConfigMap, name: more, optional: '${IS}'}]", values: "{a: 1, b: 1}"},
	} {
		t.Run(name, func(t *testing.T) {
			release := gitopstest.Releases(t, gitopstest.Files{
				"release.yaml": "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: app}\n" +
					"spec: {chart: {spec: {chart: chart, " + c.chart + "}}, " + c.spec + "}\n",
				"more.yaml":         "{apiVersion: v1, kind: ConfigMap, metadata: {name: more}, data: {values.yaml: '{a: 1, b: 1}', one: '1'}}",
				"chart/Chart.yaml":  "name: app",
				"chart/values.yaml": "{size: 1, pin: a}",
				"chart/prod.yaml":   "size: 2",
			})[0]
			gitopstest.CheckValues(t, release, c.values)
			var want *yaml.Node
			if c.defaults != "" {
				want = yaml.MustParse(c.defaults).YNode()
			}
			if !yamltree.Equal(release.ChartDefaults, want) {
				t.Errorf("got the defaults %s, want %s", yaml.NewRNode(release.ChartDefaults).MustString(), c.defaults)
			}
		})
	}
}
