package gitops

import (
	"cmp"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
)

// This file shows an editor the files that a release takes values from, and an entry of helmCharts as a release.

// A ValuesFile is a file of the repository that a release takes values from, or would if it were there.
type ValuesFile struct {
	Path  string // a real path
	index int    // among all the release's values, or chartsOwn
}

// chartsOwn is the index of a chart's values.yaml.
const chartsOwn = -1

// IsChartsOwn reports whether the file is the values.yaml of the release's chart, and is not also given to helm by name.
func (f ValuesFile) IsChartsOwn() bool {
	return f.index == chartsOwn
}

// ValuesFiles returns the release's files, the weakest first.
func (r *Release) ValuesFiles() []ValuesFile {
	return r.valuesFiles
}

// Overrules reports whether a file is stronger than the Values in the release's object.
func (r *Release) Overrules(f ValuesFile) bool {
	return f.index > len(r.BaseValues)
}

// chartsValuesFile returns "" for a chart that is no folder of the repository.
func (r *Release) chartsValuesFile() string {
	if r.ChartReference.Path == "" {
		return ""
	}
	return tree.RealPath(filepath.Join(r.ChartReference.Path, "values.yaml"))
}

func (r *Release) addChartsOwnValues() {
	path := r.chartsValuesFile()
	if path != "" && !slices.ContainsFunc(r.valuesFiles, func(f ValuesFile) bool { return f.Path == path }) {
		r.valuesFiles = slices.Insert(r.valuesFiles, 0, ValuesFile{path, chartsOwn})
	}
}

// WithValuesIn returns the release with the values of a file for its Values. All its other values keep their strength.
// Its chart has to be opened again.
func (r *Release) WithValuesIn(f ValuesFile, values *yaml.Node) *Release {
	inline := r.Values
	if !r.KeepsBareWords {
		inline = helm.WithYAML11Booleans(inline)
	}
	all := slices.Concat(r.BaseValues, []*yaml.Node{inline}, r.laterValues)
	other := *r
	other.BaseValues = all[:max(f.index, 0)]
	other.laterValues = all[f.index+1:]
	other.Sources = r.Sources[:min(len(other.BaseValues), len(r.Sources))]
	other.Values = values
	other.ValuesAt = yamltree.Path{}
	other.IsText = false
	other.KeepsBareWords = false
	other.PostRenderers = nil
	if f.Path == r.chartsValuesFile() { // so that a value which is taken out is gone
		other.ChartDefaults = yamltree.Map()
	}
	return &other
}

// StrongerValues returns all that overrules the release's Values, but its Parameters.
func (r *Release) StrongerValues() *yaml.Node {
	return helm.Merge(append(slices.Clip(r.laterValues), r.Overrides))
}

// ReleaseOf returns an entry of helmCharts as a release of a destination. Its object is the entry, with a kind and a name.
func (d *Destination) ReleaseOf(in *kustomize.Inflation) *Release {
	node := yamltree.With(in.Entry.Node, "kind", yamltree.String("helmCharts"))
	node = yamltree.With(node, "metadata", manifest.MapOf("name", cmp.Or(in.ReleaseName, in.Name)))
	r := &Release{
		Object: manifest.At(in.Origin, node), Root: d.Root, Destination: d.Name, Layers: []*kustomize.Layer{in.Entry},
		ReleaseName: in.Template.Release, TargetNamespace: in.Namespace, ChartReference: in.Reference, Server: in.Template.Server,
		IsNeverUpgraded: true, template: in.Template,
	}
	r.TakeValuesAt(yamltree.Path{}.Key("valuesInline"), false)
	for i, file := range in.Files {
		index := 0
		switch {
		case i == 0 && in.ValuesMerge == "replace" && len(in.ValuesInline) > 0:
			continue
		case i == 0 && in.ValuesMerge != "merge" && file.Path == "":
			continue
		case i == 0 && in.ValuesMerge != "merge":
			r.BaseValues = append(r.BaseValues, file.Values)
		default:
			r.laterValues = append(r.laterValues, file.Values)
			index = len(r.BaseValues) + len(r.laterValues)
		}
		if file.Path != "" {
			r.valuesFiles = append(r.valuesFiles, ValuesFile{file.Path, index})
		}
	}
	if in.ValuesMerge == "replace" && len(in.ValuesInline) == 0 { // a first inline value would replace the file
		r.Layers = []*kustomize.Layer{{Kind: kustomize.Manifest, Node: in.Entry.Node}}
	}
	r.addChartsOwnValues()
	return r
}

// Manifests returns the Objects that no release renders.
func (d *Destination) Manifests() []manifest.Object {
	return d.objectsBeside(d.Releases)
}

// objectsBeside returns the Objects that none of some releases renders.
func (d *Destination) objectsBeside(releases []*Release) []manifest.Object {
	isRendered := map[*yaml.Node]bool{}
	for _, release := range releases {
		for _, o := range release.rendered {
			isRendered[o.Node] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(d.Objects), func(o manifest.Object) bool { return isRendered[o.Node] })
}

// IsFromChart reports whether a chart renders the release's object, or an object that leads to it.
func (r *Release) IsFromChart() bool {
	return r.position.isFromChart
}

// HasUnknownClusters reports whether the release's source may also be deployed to clusters that are not known.
func (r *Release) HasUnknownClusters() bool {
	return r.position.hasUnknownClusters
}
