package mark

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// An address says where a node is in a document. It is a JSON pointer, with two steps of its own: `~i` for an item of a
// list, and `~d` for a document in a string. The loose form does not say which item, and so survives when the user renames
// or reorders items.
type address struct {
	exact, loose string
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func (a address) key(key string) address {
	step := "/" + pointerEscapes.Replace(key)
	return address{a.exact + step, a.loose + step}
}

func (a address) document(index int) address {
	step := "/~d" + strconv.Itoa(index)
	return address{a.exact + step, a.loose + step}
}

// items returns the address of each item of a list. An item goes by its identity. If another item has that too, it also
// goes by all that it holds, and never by its position: a value must not be put back into another item.
func (a address) items(list *yaml.Node) []address {
	identities := map[string]int{}
	for _, item := range yamltree.Items(list) {
		identities[identityOf(item)]++
	}
	var addresses []address
	seen := map[string]int{}
	for _, item := range yamltree.Items(list) {
		step := identityOf(item)
		if identities[step] > 1 {
			step += "." + fingerprint(canonical(item))
		}
		if seen[step]++; seen[step] > 1 {
			step += "." + strconv.Itoa(seen[step])
		}
		addresses = append(addresses, address{a.exact + "/~i" + step, a.loose + "/~i"})
	}
	return addresses
}

// identityOf returns a fingerprint of the keys that tell an item from the others of its list, or "" if it has none.
func identityOf(item *yaml.Node) string {
	var identity []string
	for _, key := range []string{"name", "key", "kind", "chart", "path", "target", "helm.releaseName", "metadata.name", "metadata.namespace"} {
		if value := yamltree.Get(item, strings.Split(key, ".")...); value != nil {
			identity = append(identity, key, canonical(value))
		}
	}
	if identity == nil {
		return ""
	}
	return fingerprint(identity...)
}

// fingerprint returns the first 4 bytes, in hex, of the SHA-256 of some texts, each with its length before it.
func fingerprint(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:4])
}

// canonical writes a tree in a form that no formatter changes: with sorted keys, and without styles.
func canonical(n *yaml.Node) string {
	var parts []string
	switch {
	case yamltree.IsNull(n):
		return "null"
	case yamltree.IsList(n):
		for _, item := range n.Content {
			parts = append(parts, canonical(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case yamltree.IsMap(n):
		entries := maps.Collect(yamltree.Entries(n))
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			parts = append(parts, strconv.Quote(key)+":"+canonical(entries[key]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return strconv.Quote(strings.TrimSpace(yamltree.Canonical(n)))
}

var documentStart = pattern.Lazy(`(?m)^---([ \t\r]|$)`)

// split cuts a text before each `---`. The parts join to the text again.
func split(text string) []string {
	var parts []string
	start := 0
	for _, match := range documentStart().FindAllStringIndex(text, -1) {
		parts = append(parts, text[start:match[0]])
		start = match[0]
	}
	return append(parts, text[start:])
}

// documentsIn parses a string that holds YAML, as a patch or a text of values does. It returns nil for any other node.
func documentsIn(n *yaml.Node) []*document.Document {
	if n == nil || n.Kind != yaml.ScalarNode || n.Tag != yaml.NodeTagString || n.Value != "" && !strings.ContainsAny(n.Value, ":#{[\n") {
		return nil
	}
	var documents []*document.Document
	for _, text := range split(n.Value) {
		d, err := parseDocument(text)
		if err != nil || d.Value != nil && (d.Value.Kind == yaml.ScalarNode || hasTemplate(d.Value)) {
			return nil
		}
		documents = append(documents, d)
	}
	return documents
}

// hasTemplate reports whether a tree has an unquoted {{ … }}, which YAML reads as a map whose key is a map.
func hasTemplate(n *yaml.Node) bool {
	for i, child := range n.Content {
		if yamltree.IsMap(n) && i%2 == 0 && child.Kind != yaml.ScalarNode || hasTemplate(child) {
			return true
		}
	}
	return false
}

func parseDocument(text string) (*document.Document, error) {
	d, err := document.Parse([]byte(text), 1)
	if err == nil {
		d.NullIsValue = true
	}
	return d, err
}

// isEmpty reports whether a node is a map, a list or a text of YAML with no entry.
func isEmpty(n *yaml.Node) bool {
	if n.Kind != yaml.ScalarNode {
		return len(n.Content) == 0
	}
	documents := documentsIn(n)
	return documents != nil && !slices.ContainsFunc(documents, func(d *document.Document) bool { return d.Value != nil && !isEmpty(d.Value) })
}
