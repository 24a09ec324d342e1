package unfollowed_test

import (
	"testing"

	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
	"placement.fn/set-placement/fn/internal/manifest"
)

func TestWhatIsNotFollowedIsNamedByItsKind(t *testing.T) {
	for kind, files := range map[manifest.SourceKind]gitopstest.Files{
		"ResourceSet":    {"a.yaml": "{apiVersion: fluxcd.controlplane.io/v1, kind: ResourceSet, metadata: {name: a}}"},
		"ClusterProfile": {"a.yaml": "{apiVersion: config.projectsveltos.io/v1beta1, kind: ClusterProfile, metadata: {name: a}}"},
		"helmfile":       {"helmfile.yaml.gotmpl": "releases: {{ .Values.all }}"},
		"Fleet bundle":   {"app/fleet.yaml": "defaultNamespace: shop"},
	} {
		t.Run(string(kind), func(t *testing.T) {
			destinations, err := gitopstest.Expand(t, files)
			if err != nil {
				t.Fatal(err)
			}
			d := destinations[0]
			if reached, sources := d.Reach(); len(d.Unreached) != 1 || d.Unreached[0].Kind != kind || reached != 0 || sources != 1 {
				t.Errorf("reached %d of %d, and left out %v", reached, sources, d.Unreached)
			}
		})
	}
}
