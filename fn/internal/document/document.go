// Package document parses one YAML or JSON document, and edits its text to match a changed tree while every byte
// that need not change stays.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A Document is a parsed text.
type Document struct {
	// NullIsValue says that a key which is null is not as good as absent. In Helm's values it deletes a default.
	NullIsValue bool
	// Value is what the text means, with aliases and merge keys resolved. It is nil if the text is empty.
	// It must not be modified.
	Value *yaml.Node

	text      []byte
	firstLine int
	isJSON    bool
	root      *yaml.Node // as written
	resolved  yamltree.Meanings
	known     knownEntries
	blocks    nodeBlocks
}

// Parse reads one document. Nodes and errors count lines from firstLine.
func Parse(text []byte, firstLine int) (*Document, error) {
	if isTooLarge(text) {
		return nil, fmt.Errorf("line %d: %w", firstLine, errTooLarge)
	}
	if LooksLikeJSON(text) {
		return parseFully(text, firstLine)
	}
	r := blockReader{noted: knownEntries{}}
	root, hasAllComments := r.read(text, firstLine)
	if root != nil && hasAllComments {
		return &Document{Value: root, text: text, firstLine: firstLine, root: root, known: r.noted, blocks: r.blocks}, nil
	}
	d, err := parseFully(text, firstLine)
	if err == nil && root != nil {
		d.known = r.noted
		d.blocks = r.blocks
	}
	return d, err
}

func parseFully(text []byte, firstLine int) (*Document, error) {
	d := &Document{text: text, firstLine: firstLine}
	if err := d.parse(); err != nil {
		return nil, err
	}
	if d.root == nil {
		return d, nil
	}
	if !d.isJSON {
		(&annotator{Document: d}).annotate(d.root)
	}
	value, meanings, err := yamltree.Resolve(d.root, len(text))
	if err != nil {
		return nil, err
	}
	d.resolved = meanings
	if !yamltree.IsNull(value) {
		d.Value = value
	}
	return d, nil
}

// parse takes what is not JSON for YAML, unless it is JSON that breaks off.
func (d *Document) parse() (err error) {
	if LooksLikeJSON(d.text) {
		d.root, err = parseJSON(d.text, d.firstLine, nil)
		d.isJSON = d.root != nil
	}
	switch {
	case d.isJSON:
		return nil
	case errors.Is(err, yamltree.ErrTooDeep):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("line %d: %w", d.firstLine+bytes.Count(bytes.TrimRight(d.text, space), []byte("\n")), ErrCutOff)
	}
	if d.root, err = parseYAML(d.text); err != nil {
		return locate(err, d.text, d.firstLine)
	}
	return nil
}

// Release lets later documents use the memory of the document's nodes. Neither the document nor any of its nodes may be used afterwards.
func (d *Document) Release() {
	d.blocks.release()
	*d = Document{}
}

// Text returns the text as it was given.
func (d *Document) Text() []byte {
	return d.text
}

// IsJSON reports whether the text is strictly JSON.
func (d *Document) IsJSON() bool {
	return d.isJSON
}

// HasAnchors reports whether the text defines any.
func (d *Document) HasAnchors() bool {
	return len(d.resolved) > 0
}

func parseYAML(text []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	switch err := decoder.Decode(&second); {
	case err == nil:
		return nil, errors.New("a document marker follows a line break that is neither LF nor CRLF")
	case !errors.Is(err, io.EOF):
		return nil, err
	}
	return first.Content[0], nil
}

// meaning returns the node of Value that stands for the written node n.
func (d *Document) meaning(n *yaml.Node) *yaml.Node {
	if resolved, ok := d.resolved[n]; ok {
		return resolved
	}
	return n
}

func (d *Document) equal(a, b *yaml.Node) bool {
	if d.NullIsValue {
		return yamltree.Equal(a, b)
	}
	return yamltree.EqualButForNulls(a, b)
}

// Rewrite returns the text edited to mean want, which derives from Value: an item of a sequence stands for the item of
// Value whose position it has. The result is parsed again, and returned only if it means exactly that.
func (d *Document) Rewrite(want *yaml.Node) ([]byte, error) {
	if want == d.Value {
		return d.text, nil
	}
	s := newSplicer(d)
	s.value(d.root, want, parentEntry{})
	for _, text := range s.results() {
		if d.isMeaningOf(text, want) {
			return text, nil
		}
	}
	return nil, fmt.Errorf("line %d: this layout cannot be edited without changing something else; "+
		"write the object in plain block style", s.firstEditLine())
}

// isMeaningOf reports whether an edited text means want, and is JSON only if the document is.
func (d *Document) isMeaningOf(text []byte, want *yaml.Node) bool {
	if !LooksLikeJSON(text) {
		r := blockReader{known: d.known}
		value, _ := r.read(text, d.firstLine)
		defer r.blocks.release()
		if value != nil {
			return !d.isJSON && d.equal(value, want)
		}
	}
	got, err := Parse(text, d.firstLine)
	return err == nil && got.isJSON == d.isJSON && d.equal(got.Value, want)
}

// Format returns the text of a new document, in block style.
func Format(n *yaml.Node) []byte {
	l := layout{splicer: newSplicer(&Document{root: n}), indents: indents{}.orUsual()}
	return []byte(l.block(n, 0))
}
