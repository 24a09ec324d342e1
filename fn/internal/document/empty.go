package document

import (
	"bytes"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
)

var (
	// emptyValue matches all that a document with no entry holds, but for comments and `---`.
	emptyValue = pattern.Lazy(`(?m)^[ \t]*(([{}\[\]~]|null|Null|NULL|\.\.\.)[ \t]*)+(\r?\n)?`)
	// commentOrStart matches the lines that stay when a document loses its last entry.
	commentOrStart = pattern.Lazy(`(?m)^([ \t]*#.*|---[ \t\r]*)(\n|\z)`)
)

// Filled returns the text of a document that has no entry, with its comments and then a value in block style.
func Filled(empty []byte, value *yaml.Node) []byte {
	return WithLines(emptyValue().ReplaceAll(empty, nil), Format(value), empty)
}

// Emptied returns the comments of a document, without its value.
func Emptied(text []byte) []byte {
	return slices.Concat(commentOrStart().FindAll(text, -1)...)
}

// WithLines appends lines to a text, with the line ends that a model text has.
func WithLines(text, lines, model []byte) []byte {
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		lines = append([]byte("\n"), lines...)
	}
	if bytes.Contains(model, []byte("\r\n")) {
		lines = bytes.ReplaceAll(lines, []byte("\n"), []byte("\r\n"))
	}
	return slices.Concat(text, lines)
}
