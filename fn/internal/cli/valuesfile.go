package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/source"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

// A valuesFile is one that Helm takes with -f.
type valuesFile struct {
	*repository.File
	documents []*yaml.Node // the maps that Helm reads
	values    *yaml.Node   // what they come to

	hasSeveralDocuments bool // whether or not Helm reads them all
}

// finalComment lists the workloads that a second run is to leave as they are.
const finalComment = "# " + values.FinalKey + ":"

var finalLine = regexp.MustCompile(`(?m)^` + finalComment + `([ 0-9a-f]*)\r?\n?`)

// parseValues reads a text of one document.
func parseValues(path string, text []byte) (valuesFile, error) {
	file, err := parseDocuments(path, text)
	if err == nil && len(file.documents) > 1 {
		err = fmt.Errorf("line %d: want one map of values, found a second document", file.documents[1].Line)
	}
	return file, err
}

// parseHelmsValues reads a text as the user's helm does: Helm 4 merges its documents, and Helm 3 reads only the first.
func parseHelmsValues(path string, text []byte) (valuesFile, error) {
	file, err := parseDocuments(path, text)
	if err != nil || len(file.documents) < 2 {
		return file, err
	}
	isHelm3, err := source.IsHelm3()
	if isHelm3 {
		file.documents = file.documents[:1]
		file.values = file.documents[0]
	}
	return file, err
}

func parseDocuments(path string, text []byte) (valuesFile, error) {
	file := valuesFile{File: &repository.File{Stream: stream.Cut(text, 1), Path: path}, values: yamltree.Map()}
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
			file.values = values.Merge(file.values, object)
		}
	}
	file.hasSeveralDocuments = len(file.documents) > 1
	return file, err
}

// forHelm gives the text of a file that helm cannot open again, as that of `-f <(sops -d secrets.yaml)`.
func (f valuesFile) forHelm() source.ValuesFile {
	path, err := filepath.Abs(f.Path)
	info, statErr := os.Stat(path)
	isDescriptor := path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/")
	if err != nil || statErr != nil || !info.Mode().IsRegular() || isDescriptor {
		return source.ValuesFile{Text: f.Text()}
	}
	return source.ValuesFile{Path: path}
}

func (f valuesFile) final() []string {
	if line := finalLine.FindSubmatch(f.Text()); line != nil {
		return strings.Fields(string(line[1]))
	}
	return strings.Fields(yamltree.Text(f.values, values.FinalKey))
}

func (f valuesFile) isJSON() bool {
	if len(f.values.Content) == 0 { // {} is YAML too
		return strings.HasSuffix(f.Path, ".json")
	}
	return json.Valid(f.Text())
}

// edited returns the file's text with other values, and its other bytes as they are. Its error ends a search, which would
// else take it for a chart that refuses the values.
func (f valuesFile) edited(want *yaml.Node, final []string) ([]byte, error) {
	if want == f.values {
		return f.Text(), nil
	}
	if f.isJSON() {
		final = nil // the values hold it
	}
	text, err := f.withValues(want)
	if err != nil {
		return nil, fmt.Errorf("%w, since the values cannot be edited: %w", values.ErrCannotRender, err)
	}
	return withFinal(text, final), nil
}

// besideComments matches all that a file with no values holds but for comments and `---`.
var besideComments = regexp.MustCompile(`(?m)^[ \t]*(([{}~]|null|Null|NULL|\.\.\.)[ \t]*)+(\r?\n)?`)

var commentLine = regexp.MustCompile(`(?m)^[ \t]*#.*\n?`)

func (f valuesFile) withValues(want *yaml.Node) ([]byte, error) {
	isEmpty := len(f.values.Content) == 0
	switch {
	case f.hasSeveralDocuments:
	case len(want.Content) == 0:
		return appended(slices.Concat(commentLine.FindAll(f.Text(), -1)...), "{}\n"), nil
	case isEmpty && f.isJSON():
		compact, err := yamltree.JSON(want)
		if err != nil {
			return nil, err
		}
		var text bytes.Buffer
		err = json.Indent(&text, compact, "", "  ")
		return append(text.Bytes(), '\n'), err
	case isEmpty:
		return appended(besideComments.ReplaceAll(f.Text(), nil), string(document.Format(want))), nil
	}
	edited := editDocuments(f.documents, f.values, want)
	parts, _, err := stream.RewriteValues(f.Stream, func(object *yaml.Node) (*yaml.Node, struct{}, error) {
		i := slices.IndexFunc(f.documents, func(d *yaml.Node) bool { return d.Line == object.Line })
		if i >= 0 && edited[i] != f.documents[i] {
			object = edited[i]
		}
		return object, struct{}{}, nil
	})
	return parts.Bytes(), err
}

// withFinal returns a file's text with that comment at its end, or without it.
func withFinal(text []byte, final []string) []byte {
	if text = finalLine.ReplaceAll(text, nil); len(final) > 0 {
		return appended(text, finalComment+" "+strings.Join(final, " ")+"\n")
	}
	return text
}

// appended adds lines to a text, with its line ends.
func appended(text []byte, lines string) []byte {
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		lines = "\n" + lines
	}
	if bytes.Contains(text, []byte("\r\n")) {
		lines = strings.ReplaceAll(lines, "\n", "\r\n")
	}
	return append(bytes.Clone(text), lines...)
}
