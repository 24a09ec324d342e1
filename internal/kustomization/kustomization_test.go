package kustomization

import (
	"slices"
	"testing"
)

func TestPatchFiles(t *testing.T) {
	const transformer = "apiVersion: builtin\nkind: PatchTransformer\npath: p.yaml\n"
	for name, files := range map[string]map[string]string{
		"patches":               {"d/kustomization.yaml": "patches: [{path: p.yaml}, {patch: inline}]"},
		"patchesJson6902":       {"d/kustomization.yml": "patchesJson6902: [{path: p.yaml}]"},
		"patchesStrategicMerge": {"d/Kustomization": `patchesStrategicMerge: [p.yaml, "kind: Pod\nspec: {}"]`},
		"a comment":             {"d/kustomization.yaml": "resources: [a.yaml]\n#- path: p.yaml\n"},
		"a transformer's file":  {"d/kustomization.yaml": "transformers: [t.yaml]", "d/t.yaml": "kind: Other\npath: no.yaml\n---\n" + transformer},
		"an inline transformer": {"d/kustomization.yaml": `transformers: ["kind: PatchStrategicMergeTransformer\npaths: [p.yaml]"]`},
		"a folder of them":      {"d/kustomization.yaml": "transformers: [t]", "d/t/kustomization.yaml": "resources: [a.yaml]", "d/t/a.yaml": transformer},
	} {
		if got := PatchFiles("d", func(path string) string { return files[path] }); !slices.Equal(got, []string{"d/p.yaml"}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestHidesWorkloads(t *testing.T) {
	for text, want := range map[string]bool{
		"resources: [a.yaml, ../base]":             false,
		"patches: [{path: p.yaml}]":                false,
		"patches: [{patch: text}]":                 true,
		"replicas: [{name: web, count: 2}]":        true,
		"bases: [github.com/example/repo]":         true,
		"components: ['https://example.com/repo']": true,
	} {
		if got := Parse(text).HidesWorkloads(); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}
