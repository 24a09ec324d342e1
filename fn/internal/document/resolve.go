package document

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// A resolver replaces aliases and merge keys by what they stand for, and gives the nodes the file's line numbers.
type resolver struct {
	*Document
	budget  int
	size    int // of what has been resolved so far, roughly in bytes
	deepest int
	anchors map[*yaml.Node]extent
	lines   [][]byte              // once they are needed
	feet    map[string]*yaml.Node // the nodes that have a comment below them, by its last paragraph
}

type extent struct {
	size, depth int
}

func (r *resolver) resolve(n *yaml.Node, depth int) (*yaml.Node, error) {
	if n.LineComment != "" {
		n.LineComment = r.gapBefore(n) + n.LineComment
	}
	r.attachComments(n)
	n.Line += r.firstLine - 1
	if n.Kind == yaml.AliasNode {
		return r.alias(n, depth)
	}
	if depth > maxDepth {
		return nil, fmt.Errorf("line %d: %w", n.Line, errTooDeep)
	}
	sizeBefore, deepestOutside := r.size, r.deepest
	r.size, r.deepest = r.size+len(n.Value)+1, depth

	resolved := n
	for i, child := range n.Content {
		meaning, err := r.resolve(child, depth+1)
		if err != nil {
			return nil, err
		}
		if meaning != child {
			if resolved == n {
				resolved = new(*n)
				resolved.Content = slices.Clone(n.Content)
			}
			resolved.Content[i] = meaning
		}
	}
	if hasMergeKey(n) {
		var err error
		if resolved, err = applyMergeKeys(resolved); err != nil {
			return nil, err
		}
	}

	if n.Anchor != "" || resolved != n {
		r.remember(n, resolved)
		r.anchors[n] = extent{r.size - sizeBefore, r.deepest - depth}
	}
	r.deepest = max(r.deepest, deepestOutside)
	return resolved, nil
}

// line returns one of the text's, which count from 1.
func (r *resolver) line(number int) []byte {
	if r.lines == nil {
		r.lines = bytes.Split(r.text, []byte("\n"))
	}
	return bytes.TrimRight(r.lines[min(number, len(r.lines))-1], "\r")
}

// attachComments gives an entry the comment that stands right above it. If that is indented less than the entry, the
// parser has given it to the entry before.
func (r *resolver) attachComments(n *yaml.Node) {
	if len(r.feet) > 0 && n.HeadComment == "" && r.startsLine(n) {
		comment := r.commentAbove(n.Line)
		if before := r.feet[comment]; before != nil {
			n.HeadComment = comment
			before.FootComment = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(before.FootComment), comment))
			delete(r.feet, comment)
		}
	}
	if n.FootComment != "" {
		if r.feet == nil {
			r.feet = map[string]*yaml.Node{}
		}
		paragraphs := strings.Split(strings.TrimSpace(n.FootComment), "\n\n")
		r.feet[paragraphs[len(paragraphs)-1]] = n
	}
}

// startsLine reports whether n is the first key of its line, or a list item.
func (r *resolver) startsLine(n *yaml.Node) bool {
	line := r.line(n.Line)
	before := string(bytes.TrimSpace(line[:min(n.Column-1, len(line))]))
	return before == "-" || before == "" && n.Kind == yaml.ScalarNode
}

// commentAbove returns the comment lines that end right above a line, and are indented no more than it is.
func (r *resolver) commentAbove(number int) string {
	indent := func(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " ")) }
	var lines []string
	for above := number - 1; above > 0; above-- {
		text := string(bytes.TrimLeft(r.line(above), " "))
		if !strings.HasPrefix(text, "#") || indent(r.line(above)) > indent(r.line(number)) {
			break
		}
		lines = append(lines, text)
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}

// gapBefore returns the white space before the comment on n's line, if that is more than the usual one space.
func (r *resolver) gapBefore(n *yaml.Node) string {
	code, found := bytes.CutSuffix(r.line(n.Line), []byte(n.LineComment))
	if gap := string(code[len(bytes.TrimRight(code, " \t")):]); found && gap != " " {
		return gap
	}
	return ""
}

func (r *resolver) alias(n *yaml.Node, depth int) (*yaml.Node, error) {
	target, done := r.anchors[n.Alias]
	r.size, r.budget, r.deepest = r.size+target.size, r.budget-target.size, max(r.deepest, depth+target.depth)
	switch {
	case !done:
		return nil, fmt.Errorf("line %d: the alias *%s is inside its own anchor", n.Line, n.Value)
	case r.budget < 0:
		return nil, fmt.Errorf("line %d: aliases expand the document past the limit of %d times its size", n.Line, maxGrowth)
	case r.deepest > maxDepth:
		return nil, fmt.Errorf("line %d: %w", n.Line, errTooDeep)
	}
	r.remember(n, r.resolved[n.Alias])
	return r.resolved[n], nil
}

func (r *resolver) remember(n, meaning *yaml.Node) {
	if r.resolved == nil {
		r.resolved, r.anchors = map[*yaml.Node]*yaml.Node{}, map[*yaml.Node]extent{}
	}
	r.resolved[n] = meaning
}

func isMergeKey(key *yaml.Node) bool {
	return key.Tag == yaml.MergeTag
}

func hasMergeKey(n *yaml.Node) bool {
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if isMergeKey(n.Content[i]) {
			return true
		}
	}
	return false
}

// applyMergeKeys returns the mapping n with its own entries, and then those that it inherits.
func applyMergeKeys(n *yaml.Node) (*yaml.Node, error) {
	var own, parents []*yaml.Node
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		if !isMergeKey(key) {
			own = append(own, key, value)
			continue
		}
		more := mergeSources(value)
		if slices.ContainsFunc(more, func(parent *yaml.Node) bool { return parent.Kind != yaml.MappingNode }) {
			return nil, fmt.Errorf("line %d: a merge key needs a map, or a list of maps", key.Line)
		}
		parents = append(parents, more...)
	}
	merged := *n
	merged.Content = inherit(own, parents)
	return &merged, nil
}

func mergeSources(value *yaml.Node) []*yaml.Node {
	if value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return []*yaml.Node{value}
}

// inherit adds to entries those of parents whose keys are new. An earlier parent wins.
func inherit(entries, parents []*yaml.Node) []*yaml.Node {
	taken, counted := map[string]bool{}, 0
	for _, parent := range parents {
		for ; counted < len(entries); counted += 2 {
			taken[entries[counted].Value] = true
		}
		for i := 0; i < len(parent.Content); i += 2 {
			if !taken[parent.Content[i].Value] {
				entries = append(entries, parent.Content[i:i+2]...)
			}
		}
	}
	return entries
}
