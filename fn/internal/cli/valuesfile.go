package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

// A valuesFile is one that Helm takes with -f.
type valuesFile struct {
	*repository.File
	values *yaml.Node // a map
}

// finalComment lists the workloads that a second run is to leave as they are.
const finalComment = "# placement.fn/final:"

var finalLine = regexp.MustCompile(`(?m)^` + finalComment + `([ 0-9a-f]*)\r?\n?`)

func parseValues(path string, text []byte) (valuesFile, error) {
	file := valuesFile{&repository.File{Stream: stream.Cut(text, 1), Path: path}, yamltree.Map()}
	objects, err := file.Objects()
	switch {
	case err != nil:
		return file, err
	case len(objects) > 1:
		return file, fmt.Errorf("line %d: want one map of values, found a second document", objects[1].Line)
	case len(objects) == 1 && !yamltree.IsMap(objects[0]) && !yamltree.IsNull(objects[0]):
		return file, fmt.Errorf("line %d: want a map of values", objects[0].Line)
	case len(objects) == 1 && yamltree.Get(objects[0], "sops", "mac") != nil:
		return file, fmt.Errorf("line %d: it is sealed by SOPS; give the decrypted values", objects[0].Line)
	case len(objects) == 1 && yamltree.IsMap(objects[0]):
		file.values = objects[0]
	}
	return file, nil
}

func (f valuesFile) final() []string {
	if line := finalLine.FindSubmatch(f.Text()); line != nil {
		return strings.Fields(string(line[1]))
	}
	return nil
}

// edited returns the file's text with other values, and its other bytes as they are. Its error ends a search, which would
// else take it for a chart that refuses the values.
func (f valuesFile) edited(want *yaml.Node, final []string) ([]byte, error) {
	if want == f.values {
		return f.Text(), nil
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
	case len(want.Content) == 0:
		return appended(slices.Concat(commentLine.FindAll(f.Text(), -1)...), "{}\n"), nil
	case isEmpty && strings.HasSuffix(f.Path, ".json"):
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
	parts, visits, err := stream.Rewrite(f.Stream, func(*yaml.Node) (*yaml.Node, struct{}, error) { return want, struct{}{}, nil })
	if err == nil && len(visits) == 0 {
		err = errors.New("the file is a manifest")
	}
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
