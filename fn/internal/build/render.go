package build

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	sigsyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/patch"
)

// This file renders a release: helm first, and then its post-renderers.

// Render returns the release's objects with other Values, after its post-renderers. Those may be without our own patches.
func (r *Release) Render(own *yaml.Node, withOurPatches bool) ([]*yaml.Node, error) {
	all := mergeAll(slices.Concat(r.Earlier, []*yaml.Node{own, r.later}))
	text, err := yamltree.JSON(all)
	if err != nil {
		return nil, err
	}
	objects, err := r.renderChart(text)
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

// renderChart runs helm. A chart with other defaults is given to it as a temporary folder.
func (r *Release) renderChart(lastValues []byte) (_ []*yaml.Node, err error) {
	template := r.template
	if r.defaults == nil {
		return template.Render(lastValues)
	}
	if template.Chart, err = os.MkdirTemp("", "set-placement-"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(template.Chart)) }()
	if err := linkChart(r.template.Chart, template.Chart, r.defaults); err != nil {
		return nil, err
	}
	return template.Render(lastValues)
}

// linkChart fills a folder with links to a chart's files, and with a values.yaml of its own.
func linkChart(chart, folder string, defaults *yaml.Node) error {
	const valuesFile = "values.yaml"
	text, err := yamltree.JSON(defaults)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(chart)
	for _, entry := range entries {
		if name := entry.Name(); name != valuesFile && !repository.IsOfGit(name) {
			err = cmp.Or(err, os.Symlink(filepath.Join(chart, name), filepath.Join(folder, name)))
		}
	}
	return cmp.Or(err, os.WriteFile(filepath.Join(folder, valuesFile), text, 0o600))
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
