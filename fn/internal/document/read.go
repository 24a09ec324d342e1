package document

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Unread is a set of keys whose maps and lists nobody looks at. A scalar at such a key is still read.
// Below a key that is set to false, every key is read.
type Unread map[string]bool

// below returns the keys that are unread in the value of a key.
func (u Unread) below(key string) Unread {
	if isUnread, isNamed := u[key]; isNamed && !isUnread {
		return nil
	}
	return u
}

// Read returns what Parse would give as the Value, for a text that will not be edited. It is faster on JSON, and
// on YAML with many comments. The nodes may lack their columns, styles and comments, and an unread key may have null as its value.
func Read(text []byte, firstLine int, unread Unread) (*yaml.Node, error) {
	if !isTooLarge(text) {
		if root := readQuickly(text, firstLine, unread); root != nil {
			return root, nil
		}
	}
	doc, err := Parse(text, firstLine)
	if err != nil {
		return nil, err
	}
	return doc.Value, nil
}

// readQuickly returns nil for a text that needs the full parser, which also words all errors.
func readQuickly(text []byte, firstLine int, unread Unread) *yaml.Node {
	if !LooksLikeJSON(text) {
		root, _ := (&blockReader{unread: unread}).read(text, firstLine)
		return root
	}
	root, _ := parseJSON(text, firstLine, unread)
	return root
}
