package stream

import (
	"bytes"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/pattern"
)

// yamlDocument reads up to the next marker, logs or end. A line that starts no document is passed over alone.
func (s *scanner) yamlDocument() error {
	c := yamlCutter{emit: s.emit, doc: chunk{line: s.line}}
	line, err := s.readLine()
	if err != nil || isBlank(line) || line[0] == '%' || bytes.HasPrefix(line, dumpSummary) {
		return err
	}
	s.count++
	for {
		if err := c.add(line, s.line-1); err != nil {
			return err
		}
		if s.atEndOfYAML() {
			return c.finish()
		}
		if line, err = s.readLine(); err != nil {
			return err
		}
		if len(line) == 0 {
			return c.finish()
		}
	}
}

func (s *scanner) atEndOfYAML() bool {
	next, _ := s.in.Peek(len(dumpSummary)) // readLine meets any error again
	if len(next) == 0 || next[0] == ' ' {
		return false
	}
	next = bytes.TrimPrefix(next, []byte(byteOrderMark))
	return isMarker(next) || bytes.HasPrefix(next, logsStart) || bytes.HasPrefix(next, dumpSummary)
}

// A yamlCutter takes the lines of one document. If that is a list in block style, it emits each item as it ends.
// From an anchor on it keeps the document whole, since any later item may use that.
type yamlCutter struct {
	emit func(chunk) error
	doc  chunk
	item chunk // empty between items

	list       *yaml.Node // the fields before the items; nil unless items are being cut
	itemIndent int        // of their dashes
	sawItems   bool
}

func (c *yamlCutter) add(line []byte, number int) error {
	indent := indentOf(line)
	text := line[indent:]
	inItem := len(c.item.text) > 0
	var err error
	switch {
	case c.list == nil || inItem && indent > c.itemIndent || isBlank(text):
	case isDash(text) && (!inItem || indent == c.itemIndent):
		err = c.endItem(false)
		c.item.line = number
		c.itemIndent = indent
		inItem = c.list != nil
	default:
		err = c.endItem(true)
		c.list = nil
		inItem = false
	}
	if err != nil {
		return err
	}
	target := &c.doc
	if inItem && c.list != nil {
		target = &c.item
	}
	target.text = append(target.text, line...)
	if indent == 0 && !c.sawItems && string(bytes.TrimRight(text, " \r\n")) == "items:" {
		c.startItems()
	}
	return target.checkSize()
}

func (c *yamlCutter) startItems() {
	c.sawItems = true
	head, err := document.Parse(c.doc.text, c.doc.line)
	if err == nil && !head.HasAnchors() && mayBeList(head.Value) {
		c.list = head.Value
	}
}

// anchorSign is in each text that defines an anchor, and in few others.
var anchorSign = pattern.Lazy(`&[\w-]+[\s,\]}]`)

// endItem emits the item, unless what follows may depend on it.
func (c *yamlCutter) endItem(isLast bool) error {
	text := c.item.text
	if len(text) == 0 {
		return nil
	}
	c.item.text = text[:0]
	if isLast || anchorSign().Match(text) {
		// What looked like the end of the items may be in the middle of a string or of brackets.
		if item, err := document.Parse(text, c.item.line); err != nil && isLast || err == nil && item.HasAnchors() {
			c.doc.text = append(c.doc.text, bytes.Repeat([]byte("\n"), c.doc.cutLines)...)
			c.doc.text = append(c.doc.text, text...)
			c.doc.cutLines = 0
			c.list = nil
			return nil
		}
	}
	c.doc.cutItems = true
	c.doc.cutLines += countLines(text)
	return c.emit(chunk{text: bytes.Clone(text), line: c.item.line, list: c.list})
}

func (c *yamlCutter) finish() error {
	if err := c.endItem(false); err != nil {
		return err
	}
	return c.emit(c.doc)
}
