package argocd_test

import (
	"testing"

	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
)

func TestAChartThatArgoCDBuildsWithAnotherToolIsNoRelease(t *testing.T) {
	for source, want := range map[string]int{
		"path: chart":                      1,
		"path: chart, plugin: {name: own}": 0,
		"chart: app, plugin: {name: own}":  0,
		"path: both":                       0,
		"path: both, helm: {}":             1,
	} {
		t.Run(source, func(t *testing.T) {
			releases := gitopstest.Releases(t, gitopstest.Files{
				"app.yaml":                gitopstest.Application("app", "source: {"+source+"}"),
				"chart/Chart.yaml":        "name: app",
				"both/Chart.yaml":         "name: app",
				"both/kustomization.yaml": "resources: []",
			})
			if got := len(releases); got != want {
				t.Errorf("got %d releases, want %d", got, want)
			}
		})
	}
}

func TestTheValuesOfAnApplication(t *testing.T) {
	for name, c := range map[string]struct{ helm, want string }{
		"a null valuesObject leaves values":     {"values: 'size: 3', valuesObject: null", "{size: 3}"},
		"an empty valuesObject replaces values": {"values: 'size: 3', valuesObject: {}", "{}"},
		"a parameter's key may have a dot":      {`parameters: [{name: 'pin.example\.com/pool', value: a}]`, "{pin: {example.com/pool: a}}"},
		"parameters have the types of --set": {
			"parameters: [{name: a, value: '0'}, {name: b, value: '-1'}, {name: c, value: 'False'}, {name: d, value: '007'}]",
			"{a: 0, b: -1, c: false, d: '007'}",
		},
		"unless they are forced":  {"parameters: [{name: a, value: '1', forceString: true}]", "{a: '1'}"},
		"odd fields lose nothing": {"valueFiles: 7, ignoreMissingValueFiles: '${MAY}', values: 'size: 3'", "{size: 3}"},
	} {
		t.Run(name, func(t *testing.T) {
			files := gitopstest.Files{"app.yaml": gitopstest.Application("app", "source: {chart: app, helm: {"+c.helm+"}}")}
			gitopstest.CheckValues(t, gitopstest.Releases(t, files)[0], c.want)
		})
	}
}
