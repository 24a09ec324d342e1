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

// echoingHelm renders one object, which has the values that it is given.
const echoingHelm = "#!/bin/sh\nprintf 'apiVersion: v1\\nkind: Echo\\nmetadata: {name: echo}\\nvalues: '\ncat\n"

func TestTheValuesThatHelmIsGiven(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its helm is a shell script")
	}
	fluxWith := func(files string) string {
		return releaseHeader + "  chart: {spec: {chart: chart, sourceRef: {name: flux-system}, valuesFiles: [" + files + "]}}\n  values: {pin: {own: c}}\n"
	}
	argoWith := func(helm string) string { return application("app", "source: {path: chart, helm: {"+helm+"}}") }
	for name, c := range map[string]struct{ release, want string }{
		"valuesFiles take the place of the chart's defaults": {
			fluxWith("chart/prod.yaml"), "{size: 2, pin: {own: c, default: null}, debug: null, db: {size: 5, extra: null}}",
		},
		"unless they list those": {
			fluxWith("chart/values.yaml, chart/prod.yaml"), "{size: 2, pin: {own: c, default: a}, debug: true, db: {size: 9, extra: b}}",
		},
		"no valuesFiles leave the defaults": {fluxWith(""), "{pin: {own: c}}"},
		"a null valuesObject leaves values": {argoWith("values: 'size: 3', valuesObject: null"), "{size: 3}"},
		"an empty one replaces them":        {argoWith("values: 'size: 3', valuesObject: {}"), "{}"},
		"a parameter's key may have a dot":  {argoWith(`parameters: [{name: 'pin.example\.com/pool', value: a}]`), "{pin: {example.com/pool: a}}"},
		"parameters have the types of --set": {
			argoWith("parameters: [{name: a, value: '0'}, {name: b, value: '-1'}, {name: c, value: 'False'}, {name: d, value: '007'}, {name: e, value: '1', forceString: true}]"),
			"{a: 0, b: -1, c: false, d: '007', e: '1'}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			bundles, err := bundlesOf(t, tree{
				"release.yaml":                c.release,
				"chart/Chart.yaml":            "name: app",
				"chart/values.yaml":           "{size: 1, pin: {default: a}, debug: true, db: {size: 9, extra: b}}",
				"chart/prod.yaml":             "size: 2",
				"chart/charts/db/Chart.yaml":  "name: db",
				"chart/charts/db/values.yaml": "size: 5",
				"bin/helm":                    echoingHelm,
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
			if got := yamltree.Get(objects[0], "values"); !yamltree.Equal(got, yaml.MustParse(c.want).YNode()) {
				t.Errorf("got %s, want %s", yaml.NewRNode(got).MustString(), c.want)
			}
		})
	}
}
