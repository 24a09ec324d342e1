package kustomize

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	sigsyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
)

// This file lets a build go on when a patch is for an object that was left out. kustomize fails on a merge patch that matches
// nothing, unless the patch has a target.

// targetMergePatches gives a target to each merge patch of the prepared kustomizations. It reports whether any lacked a target.
//
//nolint:staticcheck // repositories still have the deprecated list
func (run *buildRun) targetMergePatches() (hasChanged bool) {
	for file, text := range run.prepared {
		var k types.Kustomization
		if sigsyaml.Unmarshal(text, &k) != nil {
			continue
		}
		var written []types.Patch
		for _, entry := range k.PatchesStrategicMerge {
			written = append(written, patchOfEntry(entry))
		}
		written = append(written, k.Patches...)
		if !slices.ContainsFunc(written, func(p types.Patch) bool { return p.Target == nil }) {
			continue
		}
		k.PatchesStrategicMerge = nil
		k.Patches = nil
		for _, patch := range written {
			k.Patches = append(k.Patches, run.withTargets(patch, file)...)
		}
		if run.serve(file, k) == nil && !bytes.Equal(text, run.prepared[file]) {
			hasChanged = true
		}
	}
	return hasChanged
}

// patchOfEntry reads an entry of patchesStrategicMerge, which is a path or a patch.
func patchOfEntry(entry types.PatchStrategicMerge) types.Patch {
	if text := string(entry); strings.Contains(text, "\n") || strings.HasPrefix(text, "{") {
		return types.Patch{Patch: text}
	}
	return types.Patch{Path: string(entry)}
}

// withTargets returns a patch for each document of a merge patch. It leaves any other patch as it is.
func (run *buildRun) withTargets(patch types.Patch, file string) []types.Patch {
	text := []byte(patch.Patch)
	if patch.Path != "" {
		text = run.served[namedBy(file, patch.Path)]
	}
	documents, err := stream.Cut(text, 1).Objects()
	if patch.Target != nil || err != nil {
		return []types.Patch{patch}
	}
	var patches []types.Patch
	for _, node := range documents {
		o := manifest.Object{Node: node}
		inline, err := yamltree.JSON(node)
		if err != nil || o.Kind() == "" || o.Name() == "" {
			return []types.Patch{patch}
		}
		kind := resid.Gvk{Group: regexp.QuoteMeta(o.Group()), Kind: regexp.QuoteMeta(o.Kind())}
		target := &types.Selector{ResId: resid.ResId{Gvk: kind, Name: regexp.QuoteMeta(o.Name()), Namespace: regexp.QuoteMeta(o.Namespace())}}
		patches = append(patches, types.Patch{Patch: string(inline), Target: target, Options: patch.Options})
	}
	return patches
}
