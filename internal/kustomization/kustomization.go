// Package kustomization reads kustomizations without building them. It reads as much as it can of a broken one, whose
// error is told when it is an input itself.
package kustomization

import (
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// A Kustomization is kustomize's own, or the spec of Flux's.
type Kustomization struct {
	types.Kustomization
	text string
}

// A Reader returns the text of a file, or "" if there is none.
type Reader func(path string) string

// Parse uses kustomize's own YAML library, which takes a key that is there twice.
func Parse(text string) Kustomization {
	k := Kustomization{text: text}
	k.Kustomization = decode[types.Kustomization](text)
	return k
}

// decode reads as much of a text as it can, and nothing of a text whose aliases expand past the limit.
func decode[T any](text string) (value T) {
	var root kyaml.Node
	if strings.Contains(text, "*") && kyaml.Unmarshal([]byte(text), &root) == nil && len(root.Content) > 0 {
		if _, _, err := yamltree.Resolve(root.Content[0], len(text)); err != nil {
			return value
		}
	}
	_ = yaml.Unmarshal([]byte(text), &value)
	return value
}

// IsFile reports whether kustomize takes the file for its directory's kustomization.
func IsFile(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

// In returns a directory's kustomization, and whether it has one.
func In(dir string, read Reader) (Kustomization, bool) {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if text := read(filepath.Join(dir, name)); text != "" {
			return Parse(text), true
		}
	}
	return Kustomization{}, false
}

// patches returns the entries of patches, patchesJson6902 and patchesStrategicMerge.
func (k Kustomization) patches() []types.Patch {
	patches := slices.Concat(k.Patches, k.PatchesJson6902) //nolint:staticcheck // repositories still have them
	for _, entry := range k.PatchesStrategicMerge {        //nolint:staticcheck // likewise
		if text := string(entry); strings.Contains(text, "\n") {
			patches = append(patches, types.Patch{Patch: text})
		} else {
			patches = append(patches, types.Patch{Path: text})
		}
	}
	return patches
}

// InlinePatches returns the patches that are written in the kustomization itself.
func (k Kustomization) InlinePatches() []string {
	var texts []string
	for _, patch := range k.patches() {
		if patch.Patch != "" {
			texts = append(texts, patch.Patch)
		}
	}
	return texts
}

// HidesWorkloads reports whether a build gives workloads that no file shows: it fetches them, or changes them by its own text.
func (k Kustomization) HidesWorkloads() bool {
	isRemote := func(entry string) bool {
		return strings.Contains(entry, "://") || strings.HasPrefix(entry, "github.com/")
	}
	sources := slices.Concat(k.Resources, k.Components, k.Bases) //nolint:staticcheck // repositories still have bases
	return len(k.HelmCharts)+len(k.Replicas)+len(k.Replacements)+len(k.InlinePatches()) > 0 || slices.ContainsFunc(sources, isRemote)
}

// commentedOut finds a patch that is yet to be switched on, as kubebuilder's projects have them.
var commentedOut = pattern.Lazy(`(?m)^\s*#[# ]*(?:(?:- *)?path: *(\S+)|- *(\S*patch\S*))`)

// PatchFiles returns the patch files that a directory's kustomization names, by itself, in a comment or through a transformer.
func PatchFiles(dir string, read Reader) []string {
	k, _ := In(dir, read)
	var names []string
	for _, patch := range k.patches() {
		names = append(names, patch.Path)
	}
	for _, entry := range k.Transformers {
		names = append(names, transformerPatches(entry)...)
		names = append(names, transformerPatches(read(filepath.Join(dir, entry)))...)
		transformers, _ := In(filepath.Join(dir, entry), read)
		for _, resource := range transformers.Resources {
			names = append(names, transformerPatches(read(filepath.Join(dir, entry, resource)))...)
		}
	}
	for _, match := range commentedOut().FindAllStringSubmatch(k.text, -1) {
		names = append(names, match[1]+match[2])
	}
	var paths []string
	for _, name := range names {
		if name != "" {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// TransformerKinds returns the kinds of kustomize's own transformers that name patch files.
func TransformerKinds() []string {
	return []string{"PatchTransformer", "PatchStrategicMergeTransformer", "PatchJson6902Transformer"}
}

var documentMarker = pattern.Lazy(`(?m)^---`)

// transformerPatches returns the files that the configs of those transformers name.
func transformerPatches(configs string) []string {
	var names []string
	for _, text := range documentMarker().Split(configs, -1) {
		config := decode[struct {
			Kind, Path string
			Paths      []string
		}](text)
		if slices.Contains(TransformerKinds(), config.Kind) {
			names = append(names, config.Path)
			names = append(names, config.Paths...)
		}
	}
	return names
}
