package argocd_test

import (
	"testing"

	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
)

func TestAChartThatArgoCDBuildsWithAnotherToolIsNoRelease(t *testing.T) {
	for source, want := range map[string]int{
		"path: chart":                              1,
		"path: chart, plugin: {name: own}":         0,
		"chart: app, plugin: {name: own}":          0,
		"path: both":                               0,
		"path: both, helm: {}":                     0,
		"path: both, helm: {releaseName: a}":       1,
		"path: chart, directory: {recurse: false}": 1,
		"path: chart, directory: {recurse: true}":  0,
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
		"no is a boolean in a file":             {"valueFiles: [/more.yaml]", "{shared: false, word: 'no'}"},
		"odd fields lose nothing":               {"valueFiles: 7, ignoreMissingValueFiles: '${MAY}', values: 'size: 3'", "{size: 3}"},
	} {
		t.Run(name, func(t *testing.T) {
			files := gitopstest.Files{
				"app.yaml":         gitopstest.Application("app", "source: {path: chart, helm: {"+c.helm+"}}"),
				"chart/Chart.yaml": "name: app",
				"more.yaml":        "{shared: no, word: 'no'}",
			}
			gitopstest.CheckValues(t, gitopstest.Releases(t, files)[0], c.want)
		})
	}
}
