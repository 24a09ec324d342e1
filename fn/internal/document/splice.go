package document

import (
	"bytes"
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A splicer walks the written tree beside the wanted tree, and collects the edits that turn the first into the second.
type splicer struct {
	source
	doc     *Document
	eol     string
	padded  bool                      // the text had no final line break
	anchors map[*yaml.Node]*yaml.Node // the anchors that the edits change, with their new meaning; nil if they are gone
	edits   []edit

	measured map[*yaml.Node]indents
	inScalar map[int]bool      // the lines that go on with a scalar, and might pass for comments
	claimed  map[int]bool      // the lines of comments that move to new entries
	written  map[string]string // the text of the claimed lines, by comment
}

type edit struct {
	from, to int
	text     string
}

// A parentEntry is the entry of a collection that holds a value. The root's has no parent.
type parentEntry struct {
	parent *yaml.Node
	entry  int
}

// A run is a stretch of a collection that changes: the entries from first up to next go, and others come.
type run struct {
	first, next int
	added       []*yaml.Node // as in Node.Content
}

func newSplicer(d *Document) *splicer {
	s := &splicer{
		doc: d, eol: "\n", anchors: map[*yaml.Node]*yaml.Node{}, measured: map[*yaml.Node]indents{},
		claimed: map[int]bool{}, written: map[string]string{},
	}
	if line, _, found := bytes.Cut(d.text, []byte("\n")); found && bytes.HasSuffix(line, []byte("\r")) {
		s.eol = "\r\n"
	}
	text := d.text
	s.padded = !bytes.HasSuffix(text, []byte("\n"))
	if s.padded {
		text = append(slices.Clip(text), s.eol...)
	}
	s.source = newSource(text, d.firstLine, d.isJSON)
	return s
}

func (s *splicer) edit(from, to int, text string) {
	s.edits = append(s.edits, edit{from, max(from, to), text})
}

// results returns the edited text. If the text had no final line break, the first result has none and the second has a
// line break, because a block scalar that has become the last thing may need it.
func (s *splicer) results() [][]byte {
	slices.SortStableFunc(s.edits, func(a, b edit) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	text := make([]byte, 0, len(s.text)+512)
	done := 0
	for _, e := range s.edits {
		text = append(append(text, s.slice(done, e.from)...), e.text...)
		done = max(done, e.to)
	}
	text = append(text, s.slice(done, len(s.text))...)
	if s.padded {
		return [][]byte{bytes.TrimSuffix(text, []byte(s.eol)), text}
	}
	return [][]byte{text}
}

func (s *splicer) firstEditLine() int {
	if len(s.edits) == 0 {
		return s.firstLine
	}
	return s.firstLine + s.lineOf(s.edits[0].from)
}

// value makes the written node n mean want.
func (s *splicer) value(n, want *yaml.Node, in parentEntry) {
	switch {
	case want == s.doc.meaning(n) && len(s.anchors) == 0:
		return
	case n.Kind == yaml.AliasNode:
		// An alias whose anchor has changed is written out, so that an edit never leaks to another user of it.
		if !s.doc.equal(s.aliased(n), want) {
			s.replace(n, want, in)
		}
		return
	case n.Kind == yaml.ScalarNode:
		if !s.doc.equal(n, want) && !s.editLiteral(n, want) && !s.editQuoted(n, want) {
			s.replace(n, want, in)
			return
		}
	case n.Kind != want.Kind || len(n.Content) == 0 || len(want.Content) == 0:
		if !s.doc.equal(s.doc.meaning(n), want) {
			s.replace(n, want, in)
			return
		}
	case n.Style&yaml.FlowStyle != 0 && want != s.doc.meaning(n) && !s.hasBrackets(n):
		s.replace(n, want, in)
		return
	case n.Kind == yaml.MappingNode:
		s.mapping(n, want)
	default:
		s.sequence(n, want)
	}
	if n.Anchor != "" && !s.doc.equal(s.doc.meaning(n), want) {
		s.anchors[n] = want
	}
}

// aliased returns what n means after the edits so far, or nil if it means nothing any more.
func (s *splicer) aliased(n *yaml.Node) *yaml.Node {
	if meaning, changed := s.anchors[n.Alias]; changed {
		return meaning
	}
	return s.doc.meaning(n)
}

// forget notes that the anchors in n are gone.
func (s *splicer) forget(n *yaml.Node) {
	if n.Anchor != "" {
		s.anchors[n] = nil
	}
	for _, child := range n.Content {
		s.forget(child)
	}
}

func (s *splicer) sequence(n, want *yaml.Node) {
	kept := make([]int, len(want.Content))
	next := 0
	for i, item := range want.Content {
		kept[i] = -1
		for j := next; j < len(n.Content) && item.Line > 0; j++ {
			if old := s.doc.meaning(n.Content[j]); old.Line == item.Line && old.Column == item.Column {
				kept[i] = j
				next = j + 1
				break
			}
		}
	}
	s.collection(n, want.Content, kept)
}

func (s *splicer) mapping(n, want *yaml.Node) {
	wanted := want.Content
	if yamltree.HasMergeKey(n) {
		wanted = s.ownEntries(n, want)
	}
	written := map[string][]int{}
	for entry := range entries(n) {
		key := s.doc.meaning(n.Content[2*entry]).Value
		written[key] = append(written[key], entry)
	}
	kept := make([]int, len(wanted)/2)
	next := 0
	for i := range kept {
		kept[i] = -1
		for _, entry := range written[wanted[2*i].Value] {
			// A key that is an alias is written again if its anchor has changed.
			if key := n.Content[2*entry]; entry >= next && s.doc.equal(s.aliased(key), s.doc.meaning(key)) {
				kept[i] = entry
				next = entry + 1
				break
			}
		}
	}
	s.collection(n, wanted, kept)
}

// collection edits the entries of n. For each wanted entry, kept has the written entry that stays, or -1.
func (s *splicer) collection(n *yaml.Node, wanted []*yaml.Node, kept []int) {
	s.claimComments(n, wanted, kept)
	w := width(n)
	var current run
	flush := func(next int) {
		current.next = next
		if current.first == next && len(current.added) == 0 {
			return
		}
		for _, gone := range n.Content[current.first*w : next*w] {
			s.forget(gone)
		}
		if n.Style&yaml.FlowStyle != 0 {
			s.flowRun(n, current)
		} else {
			s.blockRun(n, current)
		}
	}
	for i, entry := range kept {
		if entry < 0 {
			current.added = append(current.added, wanted[i*w:(i+1)*w]...)
			continue
		}
		flush(entry)
		current = run{first: entry + 1}
		if w == 1 || !yamltree.IsMergeKey(n.Content[2*entry]) {
			s.value(valueOf(n, entry), wanted[(i+1)*w-1], parentEntry{n, entry})
		}
	}
	flush(entries(n))
}

// replace writes want in the place of n.
func (s *splicer) replace(n, want *yaml.Node, in parentEntry) {
	s.forget(n)
	if want.Kind == yaml.ScalarNode && n.Kind == yaml.ScalarNode && want.Style == 0 && want.Tag == yaml.NodeTagString {
		quoted := *want
		quoted.Style = n.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle)
		want = &quoted
	}
	switch {
	case in.parent == nil:
		s.edit(s.start(n), s.end(n), s.flow(want, "", false))
	case in.parent.Style&yaml.FlowStyle != 0:
		s.replaceInFlow(want, in)
	default:
		s.replaceInBlock(want, in)
	}
}
