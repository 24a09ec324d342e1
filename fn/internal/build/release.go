package build

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	sigsyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/fn/internal/source"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/values"
)

// A Release is a chart as a host would install it.
type Release struct {
	Object
	Name, Namespace string
	Obstacle        *Unreached // if it is not nil, the fields below may be incomplete

	Chart    *values.Chart
	Earlier  []*yaml.Node  // the values that are weaker than Values
	Values   *yaml.Node    // those in the object: a map
	ValuesAt yamltree.Path // where the object has them, or would
	IsText   bool          // as YAML in a string, where a null is kept

	later    *yaml.Node // the values that are stronger
	template source.Template
}

// IsFlux reports whether the release can also take patches.
func (r *Release) IsFlux() bool {
	return r.is(fluxHelm, "HelmRelease")
}

// String names its object.
func (r *Release) String() string {
	return strings.Replace(r.id(), "//", "/", 1)
}

// block notes the first reason why the release cannot be rendered.
func (r *Release) block(why, remedy string) {
	if r.Obstacle == nil {
		r.Obstacle = &Unreached{r.Origin, r.String() + ", " + why, remedy}
	}
}

// Explain takes the error of a render for the release's obstacle, and returns nil, if a program or the network would mend it.
func (r *Release) Explain(err error) error {
	switch {
	case err == nil:
	case errors.Is(err, source.ErrNoHelm):
		r.block("for want of helm", "Install Helm 3 or 4.")
	case strings.Contains(err.Error(), "missing in charts/"):
		r.block("whose chart lacks its dependencies", "Run `helm dependency build` on the chart.")
	default:
		return err
	}
	return nil
}

// Render returns the release's objects with other Values, after its post-renderers. Those may be without our own patches.
func (r *Release) Render(own *yaml.Node, withOurPatches bool) ([]*yaml.Node, error) {
	all := yamltree.Map()
	for _, layer := range slices.Concat(r.Earlier, []*yaml.Node{own, r.later}) {
		all = mergeValues(all, layer)
	}
	text, err := yamltree.JSON(all)
	if err != nil {
		return nil, err
	}
	objects, err := r.template.Render(text)
	for _, renderer := range yamltree.Items(yamltree.Get(r.Node, "spec", "postRenderers")) {
		patches := slices.DeleteFunc(slices.Clone(yamltree.Items(yamltree.Get(renderer, "kustomize", "patches"))), func(p *yaml.Node) bool {
			return !withOurPatches && patch.IsOurs(p)
		})
		if err == nil && len(patches) > 0 {
			objects, err = postRender(objects, patches)
		}
	}
	return objects, err
}

// mergeValues is what Helm does with several files of values. A null stays, to delete a default of the chart.
func mergeValues(lower, upper *yaml.Node) *yaml.Node {
	for key, value := range yamltree.Entries(upper) {
		if below := yamltree.Get(lower, key); yamltree.IsMap(below) && yamltree.IsMap(value) {
			value = mergeValues(below, value)
		}
		lower = yamltree.With(lower, key, value)
	}
	return lower
}

// postRender applies patches as Flux does, in memory.
func postRender(objects, patchList []*yaml.Node) ([]*yaml.Node, error) {
	patches, err := yamltree.Decode[[]types.Patch](yamltree.WithItems(nil, patchList))
	if err != nil {
		return nil, err
	}
	for i := range patches {
		patches[i].Path = "" // Flux has no such field, and it could be an address
	}
	rendered, renderedErr := manifests(objects)
	k, err := sigsyaml.Marshal(types.Kustomization{Resources: []string{"rendered.yaml"}, Patches: patches})
	files := filesys.MakeFsInMemory()
	if err := cmp.Or(renderedErr, err, files.WriteFile("/rendered.yaml", rendered), files.WriteFile("/kustomization.yaml", k)); err != nil {
		return nil, err
	}
	text, err := runKustomize(files, "/")
	if err != nil { // which may quote the render
		return nil, errors.New("a patch of its postRenderers fails on what the chart renders; if set-placement wrote it, run `set-placement values --in-place` again")
	}
	patched, err := parseMarked(text, Origin{})
	return nodesOf(patched), err
}

// Keeps reports whether the build has left a part of the release's object as its file has it, but for variables.
func (r *Release) Keeps(path yamltree.Path, written *yaml.Node) bool {
	return isAsWritten(path.In(written), path.In(r.Node))
}

func isAsWritten(written, built *yaml.Node) bool {
	switch {
	case yamltree.IsNull(written) || yamltree.IsNull(built):
		return yamltree.IsHollow(written) && yamltree.IsHollow(built)
	case written.Kind == yaml.ScalarNode && strings.Contains(written.Value, "${"):
		return strings.Count(written.Value, "\n") == strings.Count(built.Value, "\n")
	case yamltree.IsList(written):
		return slices.EqualFunc(written.Content, yamltree.Items(built), isAsWritten)
	case yamltree.IsMap(written):
		return yamltree.IsMap(built) && !slices.ContainsFunc(slices.Concat(yamltree.Keys(written), yamltree.Keys(built)), func(key string) bool {
			return !isAsWritten(yamltree.Get(written, key), yamltree.Get(built, key))
		})
	}
	return written.Value == built.Value || yamltree.Equal(written, built) || yamltree.IsTrue(written) && yamltree.IsTrue(built)
}
