// Package mark keeps, in a file that set-placement has edited, the way back to the text that its author wrote.
//
// Each edited document gets a few comment lines. They name what was added by fingerprints, and spell out only what was
// removed or replaced. So the rest of the file may be edited, sorted or moved, and the mark still holds.
package mark

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/yamltree"
)

// Key starts each line of a mark. In JSON it is the key that holds the lines.
const Key = "placement.fn/undo"

const version = 1

// A mark leads from one edited document back to its author's.
type mark struct {
	header
	replacements []replacement
	layouts      []layout
}

// A header is the first line of a mark. Its lists are fingerprints, with a space between two.
type header struct {
	Version   int      `yaml:"version"`
	Added     string   `yaml:"added,omitempty"`  // the entries and list items that were added
	Filled    string   `yaml:"filled,omitempty"` // the maps, lists and texts that the author had left empty
	Encoding  Encoding `yaml:"bom,omitempty"`
	IsNewFile bool     `yaml:"created,omitempty"` // the author had no such file
}

// A replacement is a value of the author's that was removed or replaced.
type replacement struct {
	In         string    `yaml:"in"` // the address of its map or list
	Key        string    `yaml:"key,omitempty"`
	Index      *int      `yaml:"index,omitempty"` // in a list
	IsRepeated bool      `yaml:"twice,omitempty"` // the list still has an equal item
	Was        yaml.Node `yaml:"was"`
	IsFlow     bool      `yaml:"flow,omitempty"`   // the author wrote it in brackets
	Now        string    `yaml:"now,omitempty"`    // the fingerprint of what has replaced it
	Before     string    `yaml:"before,omitempty"` // the key that followed it
}

// lines returns the mark as one YAML map to a line.
func (m mark) lines() ([]string, error) {
	m.Version = version
	first, err := oneLine(m.header)
	lines, errs := []string{first}, []error{err}
	for _, r := range m.replacements {
		r.Was = *restyled(&r.Was, 0)
		makeFlow(&r.Was) // before it is encoded, for the reason that quotedText gives
		line, err := oneLine(r)
		lines = append(lines, line)
		errs = append(errs, err)
	}
	for _, l := range m.layouts {
		line, err := oneLine(l)
		lines = append(lines, line)
		errs = append(errs, err)
	}
	return lines, errors.Join(errs...)
}

func oneLine[T header | replacement | layout](value T) (string, error) {
	var n yaml.Node
	if err := n.Encode(value); err != nil {
		return "", err
	}
	makeFlow(&n)
	text, err := yaml.Marshal(&n)
	return strings.TrimSpace(string(text)), err
}

// makeFlow gives a tree a style in which it takes one line.
func makeFlow(n *yaml.Node) {
	switch {
	case n.Kind != yaml.ScalarNode:
		n.Style = yaml.FlowStyle
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0, strings.ContainsAny(n.Value, "\n\r\u0085\u2028\u2029"):
		n.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range n.Content {
		makeFlow(child)
	}
}

// parse reads the lines of one document's mark.
func parse(lines []string) (mark, error) {
	var m mark
	for _, line := range lines {
		parsed, err := document.Parse([]byte(line), 1)
		if err != nil {
			return m, errDamaged
		}
		switch n := parsed.Value; {
		case yamltree.Get(n, "version") != nil && m.Version != 0:
			return m, errors.New("the document has two marks " + Key + ", as after a merge. Keep the lines of only one")
		case yamltree.Get(n, "version") != nil:
			err = n.Decode(&m.header)
		case yamltree.Get(n, "was") != nil:
			var r replacement
			err = n.Decode(&r)
			m.replacements = append(m.replacements, r)
		case yamltree.Get(n, "edits") != nil:
			var l layout
			err = n.Decode(&l)
			m.layouts = append(m.layouts, l)
		default:
			err = errDamaged
		}
		switch {
		case m.Version > version:
			return m, fmt.Errorf("its mark %s has version %d, and this program reads up to %d. Upgrade set-placement", Key, m.Version, version)
		case err != nil:
			return m, errDamaged
		}
	}
	if m.Version < 1 {
		return m, errDamaged
	}
	return m, nil
}

var errDamaged = errors.New("its mark " + Key + " is damaged. Restore those lines from git, or delete them all to keep the values as they are now")

// IsIn reports whether a text has a mark.
func IsIn(text []byte) bool {
	return bytes.Contains(text, []byte(Key)) && (commentLine().Match(text) || jsonMark(text) != nil)
}
