package kustomize

import (
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/redact"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// This file words kustomize's reason for a build that fails, without the values of its files. Any object may be a Secret.

// quotation matches from where kustomize starts to print a whole patch, generator or object.
var quotation = pattern.Lazy(`(?s)( with config:| from \[patch:| from \[|: line \[| \[patch:|literal sources| in object|map\[|\n).*`)

func (run *buildRun) withoutValues(failure BuildError) string {
	filter := redact.NewFilter(nil)
	for path := range run.record.Used {
		filter.ShowNames(path, strings.TrimPrefix(path, run.Root+string(filepath.Separator)))
	}
	for _, texts := range []map[string][]byte{run.prepared, run.served} {
		for _, text := range texts {
			hideValuesOf(filter, text)
		}
	}
	reason := strings.ReplaceAll(string(failure), run.Root+string(filepath.Separator), "")
	shown := filter.Apply(quotation().ReplaceAllString(reason, ""))
	if shown == reason {
		return shown
	}
	return strings.TrimRight(shown, ": ") + "; `kustomize build` shows the text"
}

// hideValuesOf tells a filter of the manifests, the patch or the kustomization in a text.
func hideValuesOf(filter *redact.Filter, text []byte) {
	nameKeys := []string{
		"apiVersion", "group", "version", "kind", "name", "namespace", "namePrefix", "nameSuffix", "labelSelector", "behavior",
		"op", "path", "from", "fieldPath", "fieldPaths", "resources", "components", "files", "envs",
	}
	documents, _ := stream.Cut(text, 1).Objects() // the filter hides what it does not know
	for _, document := range documents {
		filter.HideValues(document, nameKeys...)
		for _, patch := range slices.Concat(yamltree.Items(yamltree.Get(document, "patches")), yamltree.Items(yamltree.Get(document, "patchesJson6902"))) {
			hideValuesOf(filter, []byte(yamltree.Text(patch, "patch")))
		}
	}
}
