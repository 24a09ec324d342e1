// Package profile holds the embedded profiles and their sample clusters.
package profile

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/transformers/placement"
)

// The profiles that are more than their data.
const (
	None     = "none"
	Original = "original"
	Auto     = "auto"
	Portable = "portable" // a bundle is judged on this profile's distributions
	Managed  = "managed"  // what Auto comes to where there is no pool
)

//go:embed data/*.yaml samples/*.yaml
var files embed.FS

// A Profile is the defaults for one kind of cluster.
type Profile struct {
	Name             string                               `yaml:"name"`
	Aliases          []string                             `yaml:"aliases,omitempty,flow"`
	Summary          string                               `yaml:"summary"`
	Note             string                               `yaml:"note,omitempty"`
	Source           string                               `yaml:"source,omitempty"`
	PoolSelector     string                               `yaml:"poolSelector,omitempty"`
	PoolAlternatives []string                             `yaml:"poolAlternatives,omitempty"` // other selectors, each of which also picks nodes of the pool
	PoolTaints       []string                             `yaml:"poolTaints,omitempty"`
	Stances          map[placement.Class]placement.Stance `yaml:"stances,omitempty"`
	Spread           string                               `yaml:"spread,omitempty"`
	Rules            []SidePool                           `yaml:"rules,omitempty"`
	Samples          []string                             `yaml:"samples,omitempty"`
	Distributions    []string                             `yaml:"distributions,omitempty,flow"` // profiles whose samples it also has
}

// A SidePool is a rule that comes before the user's, and gives some classes a pool of their own.
type SidePool struct {
	Classes      []string `yaml:"classes,flow"`
	PoolSelector string   `yaml:"poolSelector"`
	PoolTaints   []string `yaml:"poolTaints"`
}

// A Group is some nodes of a sample cluster that are alike. Each also gets a hostname, and the labels of Linux on amd64.
type Group struct {
	Name   string            `yaml:"name"`
	Count  int               `yaml:"count"`
	Labels map[string]string `yaml:"labels,omitempty"`
	Taints []string          `yaml:"taints,omitempty"`
}

func all() []Profile {
	entries, _ := files.ReadDir("data") // the build fails without it
	list := make([]Profile, len(entries))
	for i, entry := range entries {
		list[i] = load[Profile]("data/" + entry.Name())
	}
	return list
}

// Names returns every name that Find knows.
func Names() []string {
	var names []string
	for _, p := range all() {
		names = append(append(names, p.Name), p.Aliases...)
	}
	slices.Sort(names)
	return names
}

// Find returns the profile with this name or alias.
func Find(name string) (Profile, bool) {
	if _, err := files.ReadFile("data/" + name + ".yaml"); err == nil && !strings.Contains(name, "/") {
		return load[Profile]("data/" + name + ".yaml").withAllSamples(), true
	}
	for _, p := range all() {
		if slices.Contains(p.Aliases, name) {
			return p.withAllSamples(), true
		}
	}
	return Profile{}, false
}

// withAllSamples returns p with the samples of its distributions.
func (p Profile) withAllSamples() Profile {
	for _, name := range p.Distributions {
		distribution, _ := Find(name)
		for _, sample := range distribution.Samples {
			if !slices.Contains(p.Samples, sample) {
				p.Samples = append(p.Samples, sample)
			}
		}
	}
	return p
}

// Clusters returns the profile's sample clusters, in the order of Samples.
func (p Profile) Clusters() [][]Group {
	clusters := make([][]Group, len(p.Samples))
	for i, name := range p.Samples {
		clusters[i] = load[[]Group]("samples/" + name + ".yaml")
	}
	return clusters
}

// load panics on a fault in the embedded data, all of which the tests read.
func load[T any](name string) (value T) {
	text, err := files.ReadFile(name)
	if err == nil {
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		err = decoder.Decode(&value)
	}
	if err != nil {
		panic(fmt.Sprintf("embedded file %s: %v", name, err))
	}
	return value
}
