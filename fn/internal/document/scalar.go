package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

var (
	// plainWord can stand unquoted anywhere, and is a string in every version of YAML, but for the keywords.
	plainWord = pattern.Lazy(`^[A-Za-z_/][\w./=+-]*$`)
	keywords  = []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
)

// scalar writes n on one line.
func scalar(n *yaml.Node, isJSON, inFlow bool) string {
	if n.Style&yaml.TaggedStyle != 0 && n.Tag != yaml.NodeTagString && !isJSON {
		return n.Tag + " " + strconv.Quote(n.Value)
	}
	// A plain scalar that is copied from the text stays plain: Kubernetes reads yes and "yes" differently.
	copied := n.Line > 0 && n.Style == 0 && n.Value != "" && !strings.ContainsAny(n.Value, "\n"+oddBreaks) &&
		(!inFlow || !strings.ContainsAny(n.Value, ",[]{}?:"))
	switch {
	case yamltree.IsNull(n):
		return cmp.Or(n.Value, "null")
	case n.Tag != yaml.NodeTagString:
		return n.Value
	case isJSON:
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(n.Value) // a string cannot fail
		return strings.TrimSuffix(text.String(), "\n")
	case n.Style&yaml.SingleQuotedStyle != 0 && !strings.ContainsFunc(n.Value, needsEscape):
		return "'" + strings.ReplaceAll(n.Value, "'", "''") + "'"
	case n.Style == 0 && isPlain(n.Value), copied && readsBackPlain(n.Value):
		return n.Value
	}
	return strconv.Quote(n.Value) // Go's escapes are all YAML's too
}

func isPlain(text string) bool {
	return plainWord().MatchString(text) && !slices.Contains(keywords, strings.ToLower(text))
}

func readsBackPlain(text string) bool {
	n, err := parseYAML([]byte("- " + text))
	return err == nil && len(n.Content) == 1 && n.Content[0].Tag == yaml.NodeTagString && n.Content[0].Value == text
}

func needsEscape(r rune) bool {
	return !strconv.IsGraphic(r)
}

// Quote writes text as a YAML string that is safe anywhere, in quotes only if it needs them.
func Quote(text string) string {
	return scalar(yaml.NewStringRNode(text).YNode(), false, true)
}
