package build

import (
	"cmp"
	"errors"
	"fmt"
	"path"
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
	Bundle          string     // its name
	Obstacle        *Unreached // if it is not nil, the fields below may be incomplete

	Chart    *values.Chart
	Earlier  []*yaml.Node  // the values that are weaker than Values
	Values   *yaml.Node    // those in the object: a map
	ValuesAt yamltree.Path // where the object has them, or would
	IsText   bool          // as YAML in a string, where a null is kept

	later       *yaml.Node // the values that are stronger
	newDefaults *yaml.Node // if Flux's valuesFiles take the place of the chart's values.yaml, their values
	oldDefaults *yaml.Node // and then its own, which helm still reads
	chart       chartReference
	template    source.Template
	layers      []*layer
	index       int // among those of its bundle whose objects have its id
}

// IsFlux reports whether the release can also take patches.
func (r *Release) IsFlux() bool {
	return r.is(fluxHelm, "HelmRelease")
}

// String names its object.
func (r *Release) String() string {
	return path.Join(r.kind(), r.namespace(), r.name())
}

// key is the same for the release in another build of its repository.
func (r *Release) key() string {
	return fmt.Sprint(r.Bundle, " ", r.id(), " ", r.index)
}

// block notes the first reason why the release cannot be rendered.
func (r *Release) block(why, remedy string) {
	if r.Obstacle == nil {
		r.Obstacle = &Unreached{r.Origin, r.String() + ", " + why, remedy}
	}
}

// Explain takes the error of a render for the release's obstacle, and returns nil, if what this run lacks may mend it.
// Else it adds the release's place.
func (r *Release) Explain(err error) error {
	switch {
	case err == nil:
	case errors.Is(err, source.ErrNoHelm):
		r.block("for want of helm", "Install Helm 3 or 4.")
	case strings.Contains(err.Error(), "missing in charts/"):
		r.block("whose chart lacks its dependencies", "Run `helm dependency build` on the chart.")
	case r.lacksVariables:
		r.block("which does not render without the variables that are set in the cluster ("+err.Error()+")", renderByHand)
	default:
		return fmt.Errorf("%s: line %d: %w. To go on with the rest, --exclude this file", r.File, r.Line, err)
	}
	return nil
}

// Render returns the release's objects with other Values, after its post-renderers. Those may be without our own patches.
func (r *Release) Render(own *yaml.Node, withOurPatches bool) ([]*yaml.Node, error) {
	all := mergeAll(slices.Concat(r.Earlier, []*yaml.Node{own, r.later}))
	if r.oldDefaults != nil {
		all = cancelDefaults(all, r.oldDefaults, defaultsOfSubcharts(r.Chart))
	}
	text, err := yamltree.JSON(all)
	if err != nil {
		return nil, err
	}
	objects, err := r.template.Render(text)
	var copies copyCounter
	for _, renderer := range yamltree.Items(PostRenderers.In(r.Node)) {
		patches := slices.DeleteFunc(slices.Clone(yamltree.Items(yamltree.Get(renderer, "kustomize", "patches"))), func(p *yaml.Node) bool {
			return !withOurPatches && patch.IsOurs(p)
		})
		if err == nil && len(patches) > 0 {
			objects, err = postRender(objects, patches, &copies)
		}
	}
	for i, object := range objects {
		objects[i] = inNamespace(object, r.Namespace)
	}
	return objects, err
}

// postRender applies patches as Flux does, in memory.
func postRender(objects, patchList []*yaml.Node, copies *copyCounter) ([]*yaml.Node, error) {
	patches, err := yamltree.Decode[[]types.Patch](yamltree.WithItems(nil, patchList))
	if err != nil {
		return nil, err
	}
	for i := range patches {
		patches[i].Path = "" // Flux has no such field, and it could be an address
		if _, err := copies.addPatch(patches[i].Patch); err != nil {
			return nil, fmt.Errorf("in a patch of its postRenderers: %w", err)
		}
	}
	rendered, renderedErr := manifests(objects)
	k, err := sigsyaml.Marshal(types.Kustomization{Resources: []string{"rendered.yaml"}, Patches: patches})
	files := filesys.MakeFsInMemory()
	if err := cmp.Or(renderedErr, err, files.WriteFile("/rendered.yaml", rendered), files.WriteFile("/kustomization.yaml", k)); err != nil {
		return nil, err
	}
	text, err := runKustomize(files, "/", maxBuildTime)
	if err != nil { // which may quote the render
		return nil, errors.New("a patch of its postRenderers fails on what the chart renders; if set-placement wrote it, run `set-placement values --in-place` again")
	}
	patched, err := parseMarked(text, Origin{})
	return nodesOf(patched), err
}
