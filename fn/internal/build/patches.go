package build

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	sigsyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// This file has each patch annotate what it applies to: with its origin if it sets placement, and with its layers.

// A host is the Flux Kustomization or the Application that has a folder built.
type host struct {
	Object
	settings yamltree.Path // of the map that has its patches
	patches  int           // how many it adds, after the kustomization's own
}

// markPatches takes them in the order in which kustomize applies them.
//
//nolint:staticcheck // repositories still have the deprecated lists
func (run *kustomizeRun) markPatches(k *types.Kustomization, file string, h *host) error {
	written := run.locationOf(file)
	var errs []error
	mark := func(patch *types.Patch, list string, i int) {
		at := written
		at.field = yamltree.Path{}.Key(list).Item(i).Key("patch")
		errs = append(errs, run.markPatch(patch, file, at))
	}
	for i, entry := range k.PatchesStrategicMerge {
		patch := types.Patch{Path: string(entry)}
		if strings.Contains(patch.Path, "\n") || strings.HasPrefix(patch.Path, "{") {
			patch = types.Patch{Patch: patch.Path}
		}
		at := written
		at.field = yamltree.Path{}.Key("patchesStrategicMerge").Item(i)
		errs = append(errs, run.markPatch(&patch, file, at))
		k.PatchesStrategicMerge[i] = types.PatchStrategicMerge(patch.Patch + patch.Path)
	}
	own := len(k.Patches)
	if h != nil {
		own -= h.patches
	}
	for i := range own {
		mark(&k.Patches[i], "patches", i)
	}
	patches := slices.Clone(k.Patches[:own])
	if k.Kind != types.ComponentKind {
		patches = append(patches, run.markForNewPatches(written, yamltree.Path{}.Key("patches"))...)
	}
	if h != nil {
		ofHost, err := run.markPatchesOf(h, k.Patches[own:])
		patches = append(patches, ofHost...)
		errs = append(errs, err)
	}
	k.Patches = patches
	for i := range k.PatchesJson6902 {
		mark(&k.PatchesJson6902[i], "patchesJson6902", i)
	}
	return cmp.Or(errs...)
}

// locationOf returns that of a kustomization. It has no file if there is none, or if layers are not traced.
func (run *kustomizeRun) locationOf(file string) location {
	if !run.TraceLayers {
		return location{}
	}
	objects, err := stream.Cut([]byte(run.textOf(file)), 1).Objects()
	if err != nil || len(objects) == 0 {
		return location{}
	}
	return location{file: repository.RealPath(file)}.at(objects[0])
}

func (run *kustomizeRun) markPatchesOf(h *host, patches []types.Patch) ([]types.Patch, error) {
	source := run.layersOf(h.Object)[0]
	list := h.settings.Key("patches")
	for i := range patches {
		at := source.location
		at.field = list.Item(i).Key("patch")
		if yamltree.Text(at.field.In(source.node)) != patches[i].Patch { // it has variables, or is from a patch itself
			at.file = ""
		}
		var err error
		patches[i].Patch, err = run.markedPatch(patches[i].Patch, at, func(int) Origin { return h.Origin })
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: in a patch: %w", h.File, h.Line, err)
		}
	}
	return append(patches, run.markForNewPatches(source.location, list)...), nil
}

// markForNewPatches returns a patch that tells each release that an object's list could take one for it.
func (run *kustomizeRun) markForNewPatches(object location, list yamltree.Path) []types.Patch {
	if !run.TraceLayers || object.file == "" {
		return nil
	}
	object.field = list
	order := run.next()
	key := run.annotationFor(&layer{location: object, kind: newMergePatch, order: order}, &layer{location: object, kind: newOperations, order: order})
	target := &types.Selector{ResId: resid.ResId{Gvk: resid.Gvk{Kind: "HelmRelease|Application|HelmChart"}}}
	return []types.Patch{{Target: target, Patch: withAnnotationsFirst(nil, map[string]string{key: ""})}}
}

// markPatch marks one of a kustomization's own, in its text or in its file.
func (run *kustomizeRun) markPatch(patch *types.Patch, file string, inline location) (err error) {
	if patch.Path == "" {
		text := patch.Patch
		if patch.Patch, err = run.markedPatch(text, inline, func(int) Origin { return run.placeOf(placementLine(text), file) }); err != nil {
			return fmt.Errorf("%s: in a patch: %w", run.display(file), err)
		}
		return nil
	}
	real := namedBy(file, patch.Path)
	text, err := run.readText(real)
	if err != nil {
		return fmt.Errorf("%s: %s: %w", run.display(file), patch.Path, err)
	}
	run.bundle.used[real] = true
	marked, err := run.markedPatch(string(text), location{file: real}, func(line int) Origin {
		if line == 0 {
			return run.placeOf(placementLine(string(text)), real)
		}
		return Origin{run.display(real), line}
	})
	if err != nil {
		return fmt.Errorf("%s: %w", run.display(real), err)
	}
	run.served[real] = []byte(marked)
	return nil
}

// placementLine returns the first of a patch that names a placement field.
func placementLine(patch string) string {
	for line := range strings.Lines(patch) {
		if workload.NamesPlacement(line) {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// markedPatch returns a patch that also sets the annotations. origin is given the line of a merge patch, and 0 for operations.
func (run *kustomizeRun) markedPatch(patch string, at location, origin func(line int) Origin) (string, error) {
	nodes, err := stream.Cut([]byte(patch), 1).Objects()
	if err != nil {
		return "", err
	}
	order := run.next()
	isOrigin := workload.NamesPlacement(patch) && !strings.Contains(patch, originName)
	annotations := func(line int, kind layerKind, nodes ...*yaml.Node) map[string]string {
		all := map[string]string{}
		if isOrigin {
			all[originKey] = origin(line).annotation()
		}
		if run.TraceLayers {
			layers := make([]*layer, len(nodes))
			for i, node := range nodes {
				layers[i] = &layer{at.at(node), kind, node, order}
			}
			all[run.annotationFor(layers...)] = ""
		}
		return all
	}
	if !isOrigin && !run.TraceLayers {
		return patch, nil
	}
	if operations := operationsOf(patch); operations != nil {
		return withAnnotationsFirst(operations, annotations(0, operation, nodes...)), nil
	}
	marked, err := rewriteText([]byte(patch), func(object *yaml.Node) (*yaml.Node, error) {
		if !yamltree.IsMap(yamltree.Get(object, "metadata")) { // which is left to kustomize
			return object, nil
		}
		return withAnnotations(object, annotations(object.Line, mergePatch, object)), nil
	})
	return string(marked), err
}

// operationsOf returns those of a JSON 6902 patch, or nil. To kustomize, one that starts as JSON must be JSON.
func operationsOf(patch string) []json.RawMessage {
	if strings.HasPrefix(patch, "[") && !json.Valid([]byte(patch)) {
		return nil
	}
	var operations []json.RawMessage
	if sigsyaml.Unmarshal([]byte(patch), &operations) != nil {
		return nil
	}
	return operations
}

// withAnnotationsFirst sets them while the object is sure to have annotations.
func withAnnotationsFirst(operations []json.RawMessage, annotations map[string]string) string {
	var first []json.RawMessage
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		text, _ := yamltree.JSON(mapOf("op", "add", "path", annotationsPath.Key(key).Pointer(), "value", annotations[key])) // only strings
		first = append(first, text)
	}
	text, _ := json.Marshal(slices.Concat(first, operations)) //nolint:errchkjson // JSON that has been parsed
	return string(text)
}
