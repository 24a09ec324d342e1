package run

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/rewrite"
)

// digests tell whether something that is out of reach has changed between two states of a repository.
type digests struct {
	repository *tree.Repository
	roots      map[string]string // the root of each destination, by the destination's name
	releases   map[releaseKey][]*gitops.Release
}

// A releaseKey names the root and not the destination, since a release may go to another cluster than its object.
type releaseKey struct {
	root, kind, name string
}

func digestsOf(v *verdict) digests {
	d := digests{repository: tree.RepositoryOf(v.files), roots: map[string]string{}, releases: map[releaseKey][]*gitops.Release{}}
	for _, a := range slices.Backward(v.assigned) { // the last has no name, and shares that with the first if it has no workload
		d.roots[a.settings.Name] = a.RootPath
		for _, release := range a.Releases {
			key := releaseKey{a.RootPath, release.Kind(), release.Name()}
			d.releases[key] = append(d.releases[key], release)
		}
	}
	return d
}

// ofRelease covers all that is known of a release that was not rendered: its spec, its chart's name and version, and its values.
func (d digests) ofRelease(s rewrite.Subject) string {
	var all []string
	for _, r := range d.releases[releaseKey{d.roots[s.Bundle], s.Kind, s.Name}] {
		if r.Obstacle == nil || r.Namespace() != s.Namespace && r.Namespace() != "" {
			continue
		}
		chart := r.ChartReference
		nodes := append([]*yaml.Node{kustomize.WithoutOrigin(yamltree.Get(r.Node, "spec")), r.Values, r.Overrides, r.ChartDefaults}, r.BaseValues...)
		if chart.Path != "" {
			nodes = slices.Concat(nodes, d.documentsOf(filepath.Join(chart.Path, "Chart.yaml")), d.documentsOf(filepath.Join(chart.Path, "values.yaml")))
		}
		chart.Path = ""
		all = append(all, fmt.Sprint(chart, digestOf(nodes...)))
	}
	slices.Sort(all)
	return fmt.Sprint(all)
}

// ofDocument covers the YAML document that has a line of a file.
func (d digests) ofDocument(file string, line int) string {
	documents := d.documentsOf(tree.RealPath(file))
	for i, document := range slices.Backward(documents) {
		if document.Line <= line || i == 0 {
			return digestOf(document)
		}
	}
	return ""
}

func (d digests) documentsOf(real string) []*yaml.Node {
	documents, _ := stream.Cut([]byte(d.repository.TextOf(real)), 1).Objects() // what does not parse has no document
	return documents
}

// digestOf is the same whatever the comments and the layout. A node may be nil.
func digestOf(nodes ...*yaml.Node) string {
	hash := sha256.New()
	for _, node := range nodes {
		if node != nil {
			text, _ := yamltree.JSON(node) // what JSON cannot hold is not deployed either
			hash.Write(text)
		}
		hash.Write([]byte{0})
	}
	return string(hash.Sum(nil))
}
