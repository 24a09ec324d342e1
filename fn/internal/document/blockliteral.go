package document

import (
	"bytes"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// literal reads a scalar of several lines, such as a script, whose header | or |- ends the next line.
// It returns nil, and reads nothing, unless the scalar is printable ASCII and no comment follows it.
func (r *blockReader) literal(header []byte) *yaml.Node {
	extent := r.extent()
	_, body, _ := bytes.Cut(r.text[r.lines[0].start:r.startOfLine(extent)], []byte("\n"))
	indent := body[:len(body)-len(bytes.TrimLeft(body, " "))]
	if len(indent) <= r.lines[0].indent || !bytes.HasSuffix(body, []byte("\n")) || body[len(indent)] == '\n' {
		return nil
	}
	var value strings.Builder
	value.Grow(len(body))
	for line := range bytes.Lines(body) {
		content, isIndented := bytes.CutPrefix(line, indent)
		if !isIndented && len(line) > 1 || !isPrintableASCII(content[:len(content)-1]) {
			return nil
		}
		value.Write(content)
	}
	n := r.nodeAt(yaml.ScalarNode, yaml.NodeTagString, len(header))
	n.Style = yaml.LiteralStyle
	n.Value = strings.TrimRight(value.String(), "\n")
	if string(header) == "|" {
		n.Value = value.String()[:len(n.Value)+1]
	}
	*r.commentsAfter(extent) = commentLines{} // they are lines of the scalar
	r.lines = r.lines[extent:]
	return n
}
