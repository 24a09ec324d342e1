package kustomize

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	sigsyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// This file has each patch annotate what it applies to: with its origin if it sets placement, and with its layers.

// markPatches marks a kustomization's patches, in the order in which kustomize applies them.
//
//nolint:staticcheck // repositories still have the deprecated lists
func (run *buildRun) markPatches(k *types.Kustomization, file string, overlay *Overlay) error {
	written := run.locationOf(file)
	var errs []error
	mark := func(patch *types.Patch, list string, i int) {
		at := written
		at.Field = yamltree.Path{}.Key(list).Item(i).Key("patch")
		errs = append(errs, run.markPatch(patch, file, at))
	}
	for i, entry := range k.PatchesStrategicMerge {
		patch := patchOfEntry(entry)
		at := written
		at.Field = yamltree.Path{}.Key("patchesStrategicMerge").Item(i)
		errs = append(errs, run.markPatch(&patch, file, at))
		k.PatchesStrategicMerge[i] = types.PatchStrategicMerge(patch.Patch + patch.Path)
	}
	own := len(k.Patches)
	if overlay != nil {
		own -= len(overlay.Patches)
	}
	for i := range own {
		mark(&k.Patches[i], "patches", i)
	}
	patches := slices.Clone(k.Patches[:own])
	if k.Kind != types.ComponentKind {
		patches = append(patches, run.markForNewPatches(written, yamltree.Path{}.Key("patches"))...)
	}
	if overlay != nil && overlay.PatchesAt != nil {
		ofOwner, err := run.markPatchesOf(overlay, k.Patches[own:])
		patches = append(patches, ofOwner...)
		errs = append(errs, err)
	}
	k.Patches = patches
	for i := range k.PatchesJson6902 {
		mark(&k.PatchesJson6902[i], "patchesJson6902", i)
	}
	return cmp.Or(errs...)
}

func (run *buildRun) nextOrder() int {
	run.patches++
	return run.patches
}

// locationOf returns the location of a kustomization. It has no file if the folder has no kustomization, or if layers are not traced.
func (run *buildRun) locationOf(file string) Location {
	if !run.TracesLayers {
		return Location{}
	}
	objects, err := stream.Cut([]byte(run.TextOf(file)), 1).Objects()
	if err != nil || len(objects) == 0 {
		return Location{}
	}
	return Location{File: tree.RealPath(file)}.at(objects[0])
}

func (run *buildRun) markPatchesOf(overlay *Overlay, patches []types.Patch) ([]types.Patch, error) {
	source := run.LayersOf(overlay.Owner)[0]
	list := overlay.PatchesAt
	for i := range patches {
		at := source.Location
		at.Field = list.Item(i).Key("patch")
		if yamltree.Text(at.Field.In(source.Node)) != patches[i].Patch { // it has variables, or is from a patch itself
			at.File = ""
		}
		var err error
		patches[i].Patch, err = run.markedPatch(patches[i].Patch, at, func(int) manifest.Origin { return overlay.Owner.Origin })
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: in a patch: %w", overlay.Owner.File, overlay.Owner.Line, err)
		}
	}
	return append(patches, run.markForNewPatches(source.Location, list)...), nil
}

// markForNewPatches returns a patch that tells each workload and release that an object's list could take a new patch for it.
func (run *buildRun) markForNewPatches(object Location, list yamltree.Path) []types.Patch {
	if !run.TracesLayers || object.File == "" {
		return nil
	}
	object.Field = list
	order := run.nextOrder()
	key := run.annotationFor(&Layer{Location: object, Kind: NewMergePatch, Order: order}, &Layer{Location: object, Kind: NewOperations, Order: order})
	target := &types.Selector{AnnotationSelector: takesPatchesKey}
	return []types.Patch{{Target: target, Patch: withAnnotationsFirst(nil, map[string]string{key: ""})}}
}

// markPatch marks a kustomization's own patch, in its text or in its file.
func (run *buildRun) markPatch(patch *types.Patch, file string, inline Location) (err error) {
	if patch.Path == "" {
		text := patch.Patch
		if patch.Patch, err = run.markedPatch(text, inline, func(int) manifest.Origin { return run.placeOf(placementLine(text), file) }); err != nil {
			return fmt.Errorf("%s: in a patch: %w", run.Display(file), err)
		}
		return nil
	}
	real := namedBy(file, patch.Path)
	text, err := run.ReadText(real)
	if err != nil {
		return fmt.Errorf("%s: %s: %w", run.Display(file), patch.Path, err)
	}
	run.record.Used[real] = true
	marked, err := run.markedPatch(string(text), Location{File: real}, func(line int) manifest.Origin {
		if line == 0 {
			return run.placeOf(placementLine(string(text)), real)
		}
		return manifest.Origin{File: run.Display(real), Line: line}
	})
	if err != nil {
		return fmt.Errorf("%s: %w", run.Display(real), err)
	}
	run.served[real] = []byte(marked)
	return nil
}

// placementLine returns the first line of a patch that names a placement field.
func placementLine(patch string) string {
	for line := range strings.Lines(patch) {
		if workload.NamesPlacement(line) {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// markedPatch returns a patch that also sets the annotations. origin is given the line of a merge patch, and 0 for operations.
func (run *buildRun) markedPatch(patch string, at Location, origin func(line int) manifest.Origin) (string, error) {
	nodes, err := stream.Cut([]byte(patch), 1).Objects()
	if err != nil {
		return "", err
	}
	order := run.nextOrder()
	isOrigin := workload.NamesPlacement(patch) && !strings.Contains(patch, originName)
	annotations := func(line int, kind LayerKind, nodes ...*yaml.Node) map[string]string {
		all := map[string]string{}
		if isOrigin {
			all[originKey] = run.originAnnotation(origin(line))
		}
		if run.TracesLayers {
			layers := make([]*Layer, len(nodes))
			for i, node := range nodes {
				layers[i] = &Layer{Location: at.at(node), Kind: kind, Node: node, Order: order}
			}
			all[run.annotationFor(layers...)] = ""
		}
		return all
	}
	if !isOrigin && !run.TracesLayers {
		return patch, nil
	}
	if operations := operationsOf(patch); operations != nil {
		return withAnnotationsFirst(operations, annotations(0, Operation, nodes...)), nil
	}
	marked, err := manifest.RewriteText([]byte(patch), func(object *yaml.Node) (*yaml.Node, error) {
		if !yamltree.IsMap(yamltree.Get(object, "metadata")) { // which is left to kustomize
			return object, nil
		}
		return withAnnotations(object, annotations(object.Line, MergePatch, object)), nil
	})
	return string(marked), err
}

// operationsOf returns the operations of a JSON 6902 patch, or nil. To kustomize, a patch that starts as JSON must be JSON.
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

// withAnnotationsFirst sets the annotations while the object is sure to have annotations.
func withAnnotationsFirst(operations []json.RawMessage, annotations map[string]string) string {
	var first []json.RawMessage
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		text, _ := yamltree.JSON(manifest.MapOf("op", "add", "path", annotationsPath.Key(key).Pointer(), "value", annotations[key])) // only strings
		first = append(first, text)
	}
	text, _ := json.Marshal(slices.Concat(first, operations)) //nolint:errchkjson // JSON that has been parsed
	return string(text)
}
