package gitops

import (
	"errors"
	"io/fs"
	"path/filepath"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

// RenderByHand is the remedy for a release that cannot be rendered here.
const RenderByHand = "Render it with `helm template`, and pipe that in."

// A Release is a chart as a deployer would install it.
type Release struct {
	manifest.Object
	Obstacle *manifest.Unreached // if it is not nil, the other fields may be incomplete

	// The deployer sets these fields.
	ReleaseName, TargetNamespace string
	ChartReference               helm.Reference
	ChartDefaults                *yaml.Node                   // in the place of the chart's values.yaml; may be nil
	BaseValues                   []*yaml.Node                 // weaker than Values
	Sources                      []values.Source              // where the weaker values come from
	Values                       *yaml.Node                   // in the object itself: a map
	ValuesAt                     yamltree.Path                // where the object has its Values, or would have them
	IsText                       bool                         // the Values are YAML in a string, where a null is kept
	Overrides                    *yaml.Node                   // stronger than Values; may be nil
	PostRenderers                *PostRenderers               // nil if the object cannot have patches
	Parameters                   []helm.Parameter             // stronger than Overrides
	Server                       helm.Server                  // as the deployer shows it to the chart
	SkipsValidation              bool                         // of the values against the chart's schema
	KeepsBareWords               bool                         // a bare yes or no in the Values is a string
	Omits                        func(object *yaml.Node) bool // what the deployer never applies of a render; may be nil
	Source                       int                          // which of its object's sources it is
	Unbuilt                      []UnbuiltPath                // the charts and files of values that a glob or a variable may stand for
	IsNeverUpgraded              bool                         // the deployer renders it as an install each time

	// The expansion sets these fields.
	Root        string             // the name of its Root
	Destination string             // the name of its Destination
	Layers      []*kustomize.Layer // that its object is built from, the weakest first
	Chart       *values.Chart      // nil until it is opened

	valuesFiles     []ValuesFile
	laterValues     []*yaml.Node // stronger than Values, and weaker than Overrides
	filesInChart    []fileInChart
	defaultsInChart []fileInChart
	template        helm.Template
	workers         *kustomize.Pool
	position        step // of its object; the objects that it renders are one step further
	namesCluster    bool
	isRendered      bool
	rendered        []deployed
}

// PostRenderers are the patches that a deployer applies to what a chart renders.
type PostRenderers struct {
	At         yamltree.Path                           // the list in the object
	PatchLists func(object *yaml.Node) []yamltree.Path // where each post-renderer has its patches
	Skips      func(object *yaml.Node) bool            // what gets no patch; may be nil
}

// Block notes the first reason why the release cannot be rendered.
func (r *Release) Block(why, remedy string) {
	if r.Obstacle == nil {
		r.Obstacle = &manifest.Unreached{Origin: r.Origin, What: r.String() + ", " + why, Remedy: remedy}
	}
}

// ParseValues returns the map of values in a text. Any other text blocks the release.
func (r *Release) ParseValues(text []byte, what string) *yaml.Node {
	objects, err := stream.Cut(text, 1).Objects()
	switch {
	case err != nil || len(objects) > 1 || len(objects) == 1 && !yamltree.IsMap(objects[0]) && !yamltree.IsNull(objects[0]):
		r.Block("whose "+what+" is not a map of values", "Correct it.")
	case len(objects) == 1 && yamltree.Get(objects[0], "sops") != nil:
		r.Block("whose "+what+" is sealed by SOPS", RenderByHand)
	case len(objects) == 1 && yamltree.IsMap(objects[0]):
		return objects[0]
	}
	return yamltree.Map()
}

// TakeValuesAt reads the Values from the object.
func (r *Release) TakeValuesAt(path yamltree.Path, isText bool) {
	r.ValuesAt = path
	r.IsText = isText
	r.Values = path.In(r.Node)
	if isText {
		r.Values = r.ParseValues([]byte(yamltree.Text(r.Values)), path.Last())
	} else if !yamltree.IsMap(r.Values) {
		r.Values = yamltree.Map()
	}
}

// AddValuesFile adds a file of the repository to the BaseValues. dir is empty for a file that is elsewhere.
func (r *Release) AddValuesFile(env Env, dir, name string, mayBeMissing bool) {
	if dir == "" {
		r.Block("whose file "+name+" is not in this repository", RenderByHand)
		return
	}
	switch text, err := env.ReadText(filepath.Join(dir, name)); {
	case err == nil, mayBeMissing && errors.Is(err, fs.ErrNotExist):
		r.valuesFiles = append(r.valuesFiles, ValuesFile{tree.RealPath(filepath.Join(dir, name)), len(r.BaseValues)})
		r.AddBaseValues("file "+name, text)
	case !mayBeMissing:
		r.Block("whose file "+name+" is not in this repository", RenderByHand)
	}
}

// AddBaseValues takes a text for the strongest of the BaseValues so far.
func (r *Release) AddBaseValues(what string, text []byte) {
	base := helm.WithYAML11Booleans(r.ParseValues(text, what))
	r.BaseValues = append(r.BaseValues, base)
	r.Sources = append(r.Sources, values.Source{Name: "the " + what, Values: base})
}

// A fileInChart is a file of values that can be read only once the chart is open.
type fileInChart struct {
	name         string
	mayBeMissing bool
	values       *yaml.Node // an empty map until then
}

// AddFileInChart adds a file of a chart from a registry to the BaseValues.
func (r *Release) AddFileInChart(name string, mayBeMissing bool) {
	r.AddBaseValues("chart's file "+name, nil)
	r.filesInChart = append(r.filesInChart, fileInChart{name, mayBeMissing, r.BaseValues[len(r.BaseValues)-1]})
}

// AddDefaultsInChart adds a file of a chart from a registry to the files that take the place of its values.yaml.
func (r *Release) AddDefaultsInChart(name string, mayBeMissing bool) {
	r.defaultsInChart = append(r.defaultsInChart, fileInChart{name, mayBeMissing, yamltree.Map()})
}

func (r *Release) readFilesIn(chart *helm.Chart, files []fileInChart) {
	for _, file := range files {
		text, exists := chart.File(file.name)
		if !exists && !file.mayBeMissing {
			r.Block("whose chart has no file "+file.name, "Correct the name.")
		}
		*file.values = *helm.WithYAML11Booleans(r.ParseValues(text, "file "+file.name))
	}
}
