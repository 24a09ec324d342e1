package edit

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// This file works out what a manifest is to be built as.

// recordPath is where a rewrite keeps the author's placement.
var recordPath = yamltree.Path{}.Join("metadata.annotations").Key(workload.RecordKey)

// Rewrite has a manifest want the placement that a stage gives it. The manifest gains no record, since the mark leads back.
// A manifest that is to stay gets only its Result.
func (u *Update) Rewrite(stage *rewrite.Stage) error {
	placed, result, err := stage.Object(u.node)
	if err != nil {
		u.Wanted = nil
		return fmt.Errorf("%s: in what is built from line %d: %w", u.File, u.Line, err)
	}
	u.Result = result
	if u.Wanted == nil {
		return nil
	}
	u.stage = stage
	if result != nil {
		for _, m := range result.Moves {
			u.fields = append(u.fields, m.Fields...)
		}
	}
	if recordPath.In(u.node) != nil { // which must stay true
		u.fields = append(u.fields, recordPath)
	}
	u.Wanted = u.withFieldsOf(placed, u.node)
	return nil
}

// withFieldsOf returns an object with the placement fields of another version.
func (u *Update) withFieldsOf(other, object *yaml.Node) *yaml.Node {
	for _, field := range u.fields {
		if !yamltree.Equal(field.In(object), field.In(other)) {
			object = field.Set(object, field.In(other))
		}
	}
	return object
}

// inflatedAsWanted returns what an object of helmCharts is to be, given what the chart renders with its new values.
// The values may say the placement in another way than a rewrite would, and that needs no patch.
func (u *Update) inflatedAsWanted(built *yaml.Node) *yaml.Node {
	if u.stage == nil || u.Wanted == u.node {
		return u.withFieldsOf(u.node, built)
	}
	placed, result, err := u.stage.Object(built)
	isLeft := result == nil || lists.Count(result.Moves, (*rewrite.Move).IsLeft) > lists.Count(u.Result.Moves, (*rewrite.Move).IsLeft)
	if err == nil && !isLeft && u.withFieldsOf(placed, built) == built {
		return built
	}
	return u.withFieldsOf(u.Wanted, built)
}

// isManifestMetBy reports whether a build of the manifest is as wanted.
func (u *Update) isManifestMetBy(built *Source) bool {
	switch {
	case u.Entry == nil:
		return u.isSameManifest(u.Wanted, built.node)
	case u.Entry.IsPending:
		return false
	}
	setsPlacement := func(l *layer) bool {
		return l.Kind != kustomize.Manifest && !l.Kind.IsNew() && workload.NamesPlacement(workload.Text(l.Node))
	}
	hasOurPatch := lists.Count(built.layers, setsPlacement) > lists.Count(u.layers, setsPlacement)
	return u.isSameManifest(u.Wanted, built.node) || !hasOurPatch && u.inflatedAsWanted(built.node) == built.node
}
