package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"

	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
)

// This file renders a kustomization's helmCharts, and gives kustomize each render as a resource. kustomize itself would
// run helm on the repository's own folder, and pull charts into that folder.

// An Inflation is an entry of helmCharts.
type Inflation struct {
	types.HelmChart
	Origin manifest.Origin
	Entry  *Layer // as its kustomization has it

	// These are set once the chart is found.
	Reference helm.Reference
	Template  helm.Template
	// Files are the valuesFile, or else the chart's values, and then the additionalValuesFiles.
	Files []ValuesFile

	file, chartHome string // the file is the kustomization
}

// A ValuesFile is a file that helm is given with -f.
type ValuesFile struct {
	Path   string // a real path; empty for the chart's own values
	Values *yaml.Node
}

// inflate puts resources in the place of a kustomization's helmCharts.
func (run *buildRun) inflate(k *types.Kustomization, file string) (resources []string, err error) {
	entries := k.HelmCharts
	k.HelmCharts = nil
	switch {
	case len(entries) == 0:
		return nil, nil
	case run.refusesHelm:
		return nil, fmt.Errorf("%s: %s cannot build helmCharts. Deploy each chart as a release", run.Display(file), run.deployer)
	case run.Charts == nil:
		run.leaveOut(file, "helmCharts", "its helmCharts", "Pipe in `kustomize build --enable-helm`.")
		return nil, nil
	}
	home := cmp.Or(cmp.Or(k.HelmGlobals, &types.HelmGlobals{}).ChartHome, types.HelmDefaultHome)
	for i, entry := range entries {
		entry.Namespace = cmp.Or(entry.Namespace, run.namespace)
		in := Inflation{HelmChart: entry, file: file, chartHome: home}
		in.Entry, in.Origin = run.entryOf(file, i)
		served := fmt.Sprintf(".helm-chart-%d.yaml", i)
		text, err := run.inflateEntry(in, fmt.Sprint(file, " ", i, " ", entry.Namespace))
		switch {
		case err == nil:
			run.served[filepath.Join(filepath.Dir(file), served)] = append(slices.Clip(text), '\n')
			run.record.Reached[Source{in.Origin, entry.Name}] = true
			resources = append(resources, served)
		case !errors.Is(err, errUnreached):
			return nil, fmt.Errorf("%s: line %d: the chart %s: %w", in.Origin.File, in.Origin.Line, entry.Name, err)
		}
	}
	return resources, nil
}

func (b *Builder) entryOf(file string, index int) (*Layer, manifest.Origin) {
	documents, _ := stream.Cut([]byte(b.TextOf(file)), 1).Objects() // kustomize has parsed it
	at := yamltree.Path{}.Key("helmCharts").Item(index)
	entry := at.In(cmp.Or(documents...))
	if entry == nil { // it is in the deprecated list
		return manifestLayer("", yamltree.Map()), b.placeOf("helmChart", file)
	}
	layer := manifestLayer(tree.RealPath(file), documents[0])
	layer.Below = at
	layer.Node = entry
	return layer, manifest.Origin{File: b.Display(file), Line: entry.Line}
}

// inflateEntry renders once for each key, since many overlays may share a base.
func (run *buildRun) inflateEntry(in Inflation, key string) ([]byte, error) {
	in.AdditionalValuesFiles = slices.Clone(in.AdditionalValuesFiles)
	for _, path := range append(pointersTo(in.AdditionalValuesFiles), &in.ValuesFile) {
		if err := run.prepareFile(path, in.file); err != nil {
			return nil, err
		}
	}
	if strings.Contains(in.NameTemplate, "{{") { // helm would let it read the environment
		return nil, run.leaveOutChart(in, "whose release has a nameTemplate", "Give it a releaseName.", "")
	}
	in.Reference = run.chartOf(in)
	chart, err := run.Charts.Open(in.Reference, nil)
	switch missing, isMissing := errors.AsType[helm.NotAtHand](err); {
	case isMissing:
		return nil, run.leaveOutChart(in, "whose "+missing.Error(), missing.Remedy(), missing.Flag())
	case limit.Is(err):
		return nil, err
	case err != nil:
		return nil, run.leaveOutChart(in, "which cannot be read ("+err.Error()+")", "Pipe in `kustomize build --enable-helm`.", "")
	}
	for _, source := range chart.Sources {
		for _, path := range run.PathsBelow(source) {
			run.record.Used[path] = true
		}
	}
	var server helm.Server
	if run.record.Server != nil {
		server = run.record.Server()
	}
	once, _ := run.inflated.LoadOrStore(fmt.Sprint(key, server), sync.OnceValues(func() ([]byte, error) { return run.render(in, chart, server) }))
	text, err := once.(func() ([]byte, error))()
	if errors.Is(err, helm.ErrNoHelm) {
		return nil, run.leaveOutChart(in, "for want of helm", "Install Helm 3 or 4.", "")
	}
	return text, err
}

func (run *buildRun) leaveOutChart(in Inflation, why, remedy, flag string) error {
	what := in.Name + " under helmCharts, " + why
	run.note(manifest.Unreached{Origin: in.Origin, Kind: manifest.InflatedChart, What: what, Remedy: remedy, Flag: flag})
	return errUnreached
}

// chartOf prefers the folder that kustomize would have pulled the chart into.
func (b *Builder) chartOf(in Inflation) helm.Reference {
	home := in.chartHome
	if in.Repo != "" && in.Version != "" {
		home = filepath.Join(home, in.Name+"-"+in.Version)
	}
	if dir := namedBy(in.file, filepath.Join(home, in.Name)); b.IsDir(dir) {
		return helm.Reference{Path: dir}
	}
	return helm.Reference{Name: in.Name, Version: in.Version, Repository: in.Repo}
}

func (b *Builder) render(in Inflation, chart *helm.Chart, server helm.Server) ([]byte, error) {
	var err error
	if in.Files, err = b.valuesFilesOf(in, chart); err != nil {
		return nil, err
	}
	values, err := in.values()
	if err != nil {
		return nil, err
	}
	template := chart.Template(cmp.Or(in.ReleaseName, in.NameTemplate, "release-name"), in.Namespace)
	template.Server = helm.Server{Version: cmp.Or(in.KubeVersion, server.Version), APIs: server.APIs}
	if len(in.ApiVersions) > 0 {
		template.Server.APIs = in.ApiVersions
	}
	template.HasTests = !in.SkipTests
	template.HasCRDs = in.IncludeCRDs
	template.SkipsHooks = in.SkipHooks
	in.Template = template
	objects, err := template.Render(values)
	if err != nil {
		return nil, err
	}
	annotations := map[string]string{originKey: b.originAnnotation(in.Origin), konfig.HelmGeneratedAnnotation: "true"}
	return serialize(lists.Map(lists.Keep(objects, yamltree.IsMap), func(object *yaml.Node) *yaml.Node {
		if b.TracesLayers {
			object = b.traced(object, &Layer{Kind: Manifest, Node: object, Inflation: &in})
		}
		return withAnnotations(object, annotations)
	}))
}

func (b *Builder) valuesFilesOf(in Inflation, chart *helm.Chart) (files []ValuesFile, err error) {
	files = make([]ValuesFile, 1+len(in.AdditionalValuesFiles))
	files[0].Values = chart.Values
	for i, name := range append([]string{in.ValuesFile}, in.AdditionalValuesFiles...) {
		if name == "" {
			continue
		}
		files[i].Path = namedBy(in.file, name)
		if files[i].Values, err = b.readValues(files[i].Path); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	for i := range files {
		if i > 0 || len(in.ValuesInline) == 0 { // kustomize merges the inline values as YAML 1.2, where a bare no is a string
			files[i].Values = helm.WithYAML11Booleans(files[i].Values)
		}
	}
	return files, nil
}

// values returns the JSON of all that kustomize would give helm.
func (in Inflation) values() (text []byte, err error) {
	all := lists.Map(in.Files, func(f ValuesFile) *yaml.Node { return f.Values })
	if all[0], err = in.withInlineValues(all[0]); err != nil {
		return nil, err
	}
	return yamltree.JSON(helm.Merge(all))
}

func (b *Builder) readValues(real string) (*yaml.Node, error) {
	text, err := b.ReadText(real)
	if err != nil {
		return nil, err
	}
	documents, err := stream.Cut(text, 1).Objects()
	if err == nil && slices.ContainsFunc(documents, func(n *yaml.Node) bool { return !yamltree.IsMap(n) && !yamltree.IsNull(n) }) {
		err = errors.New("it is not a map of values")
	}
	return helm.Merge(documents), err
}

func (in Inflation) withInlineValues(base *yaml.Node) (*yaml.Node, error) {
	if len(in.ValuesInline) == 0 {
		return base, nil
	}
	inline, err := yamltree.Encode(in.ValuesInline)
	if err != nil {
		return nil, err
	}
	lower, upper := yaml.NewRNode(yamltree.Fresh(helm.Merge([]*yaml.Node{base}))), yaml.NewRNode(inline)
	switch in.ValuesMerge {
	case "replace":
		return inline, nil
	case "merge":
		lower, upper = upper, lower
	case "", "override":
	default:
		return nil, errors.New("valuesMerge: want override, merge or replace")
	}
	merged, err := merge2.Merge(upper, lower, yaml.MergeOptions{})
	if err != nil { // which would quote the values
		return nil, errors.New("valuesInline has a value of another type than its valuesFile has")
	}
	return merged.YNode(), nil
}
