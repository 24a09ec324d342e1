package build

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	sigsyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/values"
)

// This file renders a release: helm first, and then its post-renderers.

// Render returns the release's objects with other Values, after its post-renderers. Those may be without our own patches.
func (r *Release) Render(own *yaml.Node, withOurPatches bool) ([]*yaml.Node, error) {
	all := mergeAll(slices.Concat(r.Earlier, []*yaml.Node{own, r.later}))
	text, err := yamltree.JSON(all)
	if err != nil {
		return nil, err
	}
	objects, err := r.template.Render(text)
	for _, renderer := range yamltree.Items(PostRenderers.In(r.Node)) {
		patches := slices.DeleteFunc(slices.Clone(yamltree.Items(yamltree.Get(renderer, "kustomize", "patches"))), func(p *yaml.Node) bool {
			return !withOurPatches && patch.IsOurs(p)
		})
		if err == nil && len(patches) > 0 {
			objects, err = postRender(r.chart.workers, objects, patches)
		}
	}
	for i, object := range objects {
		objects[i] = inNamespace(object, r.Namespace)
	}
	return objects, err
}

// postRender applies patches as Flux does, in memory.
func postRender(workers *kustomize.Pool, objects, patchList []*yaml.Node) ([]*yaml.Node, error) {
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
	text, err := workers.Build(files, "/")
	if _, isFailure := errors.AsType[kustomize.Failure](err); isFailure { // which may quote the render
		return nil, errors.New("a patch of its postRenderers fails on what the chart renders; if set-placement wrote it, run `set-placement values --in-place` again")
	} else if err != nil {
		return nil, fmt.Errorf("%w: its postRenderers: %w", values.ErrCannotRender, err)
	}
	patched, err := parseMarked(text, Origin{})
	return nodesOf(patched), err
}
