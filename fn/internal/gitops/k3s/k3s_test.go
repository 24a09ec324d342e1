package k3s_test

import (
	"testing"

	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
)

func TestTheValuesOfAHelmChart(t *testing.T) {
	object := func(kind, spec string) string {
		return "apiVersion: helm.cattle.io/v1\nkind: " + kind + "\nmetadata: {name: app}\nspec: {" + spec + "}\n"
	}
	for name, c := range map[string]struct {
		chart, config, want string
		isBlocked           bool
	}{
		"a HelmChartConfig beats valuesContent": {chart: "valuesContent: '{a: 1, b: 1}'", config: "valuesContent: 'a: 2'", want: "{a: 2, b: 1}"},
		"a Secret blocks the release":           {config: "valuesSecrets: [{name: a}]", want: "{}", isBlocked: true},
	} {
		t.Run(name, func(t *testing.T) {
			files := gitopstest.Files{"chart.yaml": object("HelmChart", c.chart), "config.yaml": object("HelmChartConfig", c.config)}
			release := gitopstest.Releases(t, files)[0]
			gitopstest.CheckValues(t, release, c.want)
			if (release.Obstacle != nil) != c.isBlocked {
				t.Errorf("got the obstacle %v", release.Obstacle)
			}
		})
	}
}
