package workload

import (
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/placement"
)

// A Sketch stands for the manifest of a workload that is known from a cluster. It has what a rewrite goes by.
type Sketch struct {
	APIVersion, Kind, Namespace, Name string
	Labels                            map[string]string
	Placement                         cluster.PodPlacement
}

// Object returns the manifest. Any kind but a Pod or a CronJob has its pod template where a Deployment does.
func (s Sketch) Object() (*yaml.Node, error) {
	head, err := json.Marshal(metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: s.APIVersion, Kind: s.Kind},
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: s.Name, Labels: s.Labels},
	})
	if err != nil {
		return nil, err
	}
	podSpec, err := json.Marshal(placement.Placement(s.Placement))
	if err != nil {
		return nil, err
	}
	form := `{"template": {"spec": %s}}`
	switch s.Kind {
	case "Pod":
		form = `%s`
	case "CronJob":
		form = `{"jobTemplate": {"spec": {"template": {"spec": %s}}}}`
	}
	object, err := yaml.Parse(fmt.Sprintf(`%s, "spec": `+form+`}`, head[:len(head)-1], podSpec))
	return object.YNode(), err
}
