package workload

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
)

// A new release of the API must not bring a field that could leave a pod Pending while check says that all is well.
func TestEveryFieldOfAPodSpecHasARole(t *testing.T) {
	var walk func(typ reflect.Type, roles map[string]fieldRole)
	walk = func(typ reflect.Type, roles map[string]fieldRole) {
		for field := range typ.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if field.Anonymous {
				walk(field.Type, roles)
			} else if roles[name] == unknownField {
				t.Errorf("%s.%s is not listed as modelled, irrelevant or unchecked", typ.Name(), name)
			}
		}
	}
	walk(reflect.TypeFor[corev1.PodSpec](), podSpecFields)
	walk(reflect.TypeFor[corev1.Volume](), volumeFields)
}

func TestFieldsThatAreNotPlayedOutAreNamed(t *testing.T) {
	for text, want := range map[string][]cluster.Unmodelled{
		`{schedulerName: default-scheduler, schedulingGates: [], hostUsers: false}`: nil,
		`{schedulerName: volcano}`:              {{Field: "schedulerName", Value: "volcano"}},
		`{resourceClaims: [{name: gpu}]}`:       {{Field: "resourceClaims"}},
		`{hostUsers: false, hostNetwork: true}`: {{Field: "hostUsers", Value: "false"}},
		`{yetToCome: secret}`:                   {{Field: "yetToCome"}},
		`{volumes: [{name: a, newDisk: {}}]}`:   {{Field: "volumes.newDisk"}},
	} {
		spec := yaml.MustParse(text).YNode()
		if got := slices.Concat(uncheckedFields(spec), unknownFields(spec)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
