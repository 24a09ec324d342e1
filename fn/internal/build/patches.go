package build

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	sigsyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// markPatches makes a patch that sets placement the origin of what it patches.
func (run *kustomizeRun) markPatches(k *types.Kustomization, file string) error {
	for _, name := range patchFiles(k) {
		real := realPath(filepath.Join(filepath.Dir(file), name))
		text := run.textOf(real)
		if !workload.NamesPlacement(text) {
			continue
		}
		run.bundle.used[real] = true
		if operations := operationsOf(text); operations != nil {
			run.served[real] = []byte(markedPatch(text, run.placeOf(placementLine(text), real)))
			continue
		}
		var err error
		if run.served[real], err = run.readMarked(real); err != nil {
			return fmt.Errorf("%s: %w", run.display(real), err)
		}
	}
	for _, patches := range [][]types.Patch{k.Patches, k.PatchesJson6902} { //nolint:staticcheck // repositories still have them
		for i, patch := range patches {
			if workload.NamesPlacement(patch.Patch) {
				patches[i].Patch = markedPatch(patch.Patch, run.placeOf(placementLine(patch.Patch), file))
			}
		}
	}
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

// markedPatch returns a patch that also sets the origin, if it sets placement. One that is not valid is left to kustomize.
func markedPatch(patch string, origin Origin) string {
	if !workload.NamesPlacement(patch) || strings.Contains(patch, originName) {
		return patch
	}
	if operations := operationsOf(patch); operations != nil {
		return markedOperations(operations, origin, patch)
	}
	marked, _, err := stream.Rewrite(stream.Cut([]byte(patch), 1), func(object *yaml.Node) (*yaml.Node, struct{}, error) {
		if yamltree.IsMap(yamltree.Get(object, "metadata")) {
			object = withOrigin(object, origin)
		}
		return object, struct{}{}, nil
	})
	if err != nil {
		return patch
	}
	return string(marked.Bytes())
}

// markedOperations sets the origin first, while the object is sure to have annotations.
func markedOperations(operations []json.RawMessage, origin Origin, otherwise string) string {
	mark, err := json.Marshal(map[string]string{
		"op":    "add",
		"path":  "/metadata/annotations/" + strings.ReplaceAll(originKey, "/", "~1"),
		"value": origin.annotation(),
	})
	if err != nil {
		return otherwise
	}
	text, err := json.Marshal(slices.Insert(operations, 0, mark))
	if err != nil {
		return otherwise
	}
	return string(text)
}
