package profile

import (
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Describe returns what a profile is for, in a phrase, and all that it holds with its sample clusters, as YAML
// for people to read.
func Describe(name string) (summary string, details []byte, err error) {
	p, found := Find(name)
	if !found {
		return "", nil, field.NotSupported(field.NewPath("profile"), name, Names())
	}
	summary = p.Summary
	if name != p.Name {
		summary = "the same as " + p.Name
	}
	type shownCluster struct {
		Name  string  `yaml:"name"`
		Nodes []Group `yaml:"nodes"`
	}
	shown := struct {
		Profile  `yaml:",inline"`
		Clusters []shownCluster `yaml:"sampleClusters,omitempty"`
	}{Profile: p}
	for i, groups := range p.Clusters() {
		shown.Clusters = append(shown.Clusters, shownCluster{p.Samples[i], groups})
	}
	shown.Samples = nil
	details, err = yaml.Marshal(shown)
	return summary, details, err
}
