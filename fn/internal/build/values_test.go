package build_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/build"
	"placement.fn/set-placement/internal/yamltree"
)

// echoingHelm renders one object, which has the chart's defaults and the values that it is given.
const echoingHelm = `#!/bin/sh
for chart; do :; done
test -f "$chart/Chart.yaml" || exit 1
printf 'apiVersion: v1\nkind: Echo\nmetadata: {name: echo}\ndefaults: %s\nvalues: %s\n' "$(cat "$chart/values.yaml")" "$(cat)"
`

func TestTheValuesThatHelmIsGiven(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its helm is a shell script")
	}
	fluxWith := func(files string) string {
		return releaseHeader + "  chart: {spec: {chart: chart, sourceRef: {name: flux-system}, valuesFiles: [" + files + "]}}\n"
	}
	argoWith := func(helm string) string { return application("app", "source: {path: chart, helm: {"+helm+"}}") }
	for name, c := range map[string]struct{ release, field, want string }{
		"valuesFiles take the place of the chart's defaults": {fluxWith("chart/prod.yaml"), "defaults", "{size: 2}"},
		"unless they list those":                             {fluxWith("chart/values.yaml, chart/prod.yaml"), "defaults", "{size: 2, pin: a}"},
		"no valuesFiles leave the defaults":                  {fluxWith(""), "defaults", "{size: 1, pin: a}"},
		"a null valuesObject leaves values":                  {argoWith("values: 'size: 3', valuesObject: null"), "values", "{size: 3}"},
		"an empty one replaces them":                         {argoWith("values: 'size: 3', valuesObject: {}"), "values", "{}"},
		"a parameter's key may have a dot":                   {argoWith(`parameters: [{name: 'pin.example\.com/pool', value: a}]`), "values", "{pin: {example.com/pool: a}}"},
		"parameters have the types of --set": {
			argoWith("parameters: [{name: a, value: '0'}, {name: b, value: '-1'}, {name: c, value: 'False'}, {name: d, value: '007'}, {name: e, value: '1', forceString: true}]"),
			"values", "{a: 0, b: -1, c: false, d: '007', e: '1'}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			bundles, err := bundlesOf(t, tree{
				"release.yaml":      c.release,
				"chart/Chart.yaml":  "name: app",
				"chart/values.yaml": "{size: 1, pin: a}",
				"chart/prod.yaml":   "size: 2",
				"bin/helm":          echoingHelm,
			})
			bin, absErr := filepath.Abs("bin")
			if err != nil || absErr != nil {
				t.Fatal(err, absErr)
			}
			t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
			release := build.ReleasesOf(bundles)[0]
			if release.Obstacle != nil {
				t.Fatal(release.Obstacle.What)
			}
			objects, err := release.Render(release.Values, true)
			if err != nil {
				t.Fatal(err)
			}
			if got := yamltree.Get(objects[0], c.field); !yamltree.Equal(got, yaml.MustParse(c.want).YNode()) {
				t.Errorf("got %s, want %s", yaml.NewRNode(got).MustString(), c.want)
			}
		})
	}
}
