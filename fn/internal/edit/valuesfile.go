package edit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

// A ValuesFile is a file that Helm takes with -f.
type ValuesFile struct {
	*tree.File
	documents []*yaml.Node // the maps that Helm reads
	Values    *yaml.Node   // what they come to

	hasSeveralDocuments bool // whether or not Helm reads them all
}

// ParseValues reads a text of one document.
func ParseValues(path string, text []byte) (ValuesFile, error) {
	file, err := parseDocuments(path, text)
	if err == nil && len(file.documents) > 1 {
		err = fmt.Errorf("line %d: want one map of values, found a second document", file.documents[1].Line)
	}
	return file, err
}

// ParseHelmsValues reads a text as the user's helm does: Helm 4 merges its documents, and Helm 3 reads only the first.
func ParseHelmsValues(path string, text []byte) (ValuesFile, error) {
	file, err := parseDocuments(path, text)
	if err != nil || len(file.documents) < 2 {
		return file, err
	}
	isHelm3, err := helm.IsHelm3()
	if isHelm3 {
		file.documents = file.documents[:1]
		file.Values = file.documents[0]
	}
	return file, err
}

func parseDocuments(path string, text []byte) (ValuesFile, error) {
	file := ValuesFile{File: &tree.File{Stream: stream.Cut(text, 1), Path: path}, Values: yamltree.Map()}
	objects, err := file.Objects()
	keys, _ := file.Keys() // it has no other error than Objects
	isList := slices.ContainsFunc(keys, func(top []string) bool { return slices.Contains(top, "kind") && slices.Contains(top, "items") })
	for _, object := range objects {
		switch {
		case isList && yamltree.Get(object, "items") == nil:
			return file, fmt.Errorf("line %d: want a map of values, found a list of manifests", object.Line)
		case yamltree.IsNull(object):
		case !yamltree.IsMap(object):
			return file, fmt.Errorf("line %d: want a map of values", object.Line)
		case yamltree.Get(object, "sops", "mac") != nil:
			return file, fmt.Errorf("line %d: it is sealed by SOPS; give the decrypted values", object.Line)
		default:
			file.documents = append(file.documents, object)
			file.Values = values.Merge(file.Values, object)
		}
	}
	file.hasSeveralDocuments = len(file.documents) > 1
	return file, err
}

// ForHelm gives the text of a file that helm cannot open again.
func (f ValuesFile) ForHelm() helm.ValuesFile {
	if path, err := filepath.Abs(f.Path); err == nil && tree.IsOnDisk(f.Path) {
		return helm.ValuesFile{Path: path}
	}
	return helm.ValuesFile{Text: f.Text()}
}

// finalList matches the comment, or the key of JSON, with the digests of the workloads that are to stay as they are.
var finalList = pattern.Lazy(`(?m)(?:^# placement\.fn/final:|"placement\.fn/final"\s*:\s*")([ 0-9a-f]*)`)

// FinalIn reads that list in the texts of some files. A file has it if it was placed without a mark.
func FinalIn(texts ...[]byte) []string {
	var final []string
	for _, text := range texts {
		if list := finalList().FindSubmatch(text); list != nil {
			final = append(final, strings.Fields(string(list[1]))...)
		}
	}
	return final
}

func (f ValuesFile) isJSON() bool {
	if len(f.Values.Content) == 0 { // {} is YAML too
		return strings.HasSuffix(f.Path, ".json")
	}
	return json.Valid(f.Text())
}

// Edited returns the file's text with other values, and its other bytes as they are. Its error ends a search, which would
// else take it for a chart that refuses the values.
func (f ValuesFile) Edited(want *yaml.Node) ([]byte, error) {
	if want == f.Values {
		return f.Text(), nil
	}
	text, err := f.withValues(want)
	if err != nil {
		return nil, fmt.Errorf("%w, since the values cannot be edited: %w", values.ErrCannotRender, err)
	}
	return text, nil
}

func (f ValuesFile) withValues(want *yaml.Node) ([]byte, error) {
	isEmpty := len(f.Values.Content) == 0
	switch {
	case f.hasSeveralDocuments:
	case len(want.Content) == 0:
		return document.WithLines(document.Emptied(f.Text()), []byte("{}\n"), f.Text()), nil
	case isEmpty && f.isJSON():
		compact, err := yamltree.JSON(want)
		if err != nil {
			return nil, err
		}
		var text bytes.Buffer
		err = json.Indent(&text, compact, "", "  ")
		return append(text.Bytes(), '\n'), err
	case isEmpty:
		return document.Filled(f.Text(), want), nil
	}
	edited := editDocuments(f.documents, f.Values, want)
	parts, _, err := stream.RewriteValues(f.Stream, func(object *yaml.Node) (*yaml.Node, struct{}, error) {
		i := slices.IndexFunc(f.documents, func(d *yaml.Node) bool { return d.Line == object.Line })
		if i >= 0 && edited[i] != f.documents[i] {
			object = edited[i]
		}
		return object, struct{}{}, nil
	})
	return parts.Bytes(), err
}
