package stream

import (
	"bytes"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/yamltree"
)

// A list is a document that has been cut into its items and the envelope around them.
type list struct {
	whole    piece
	isJSON   bool
	inside   span // from the first item to the last
	items    []*opened
	envelope *document.Document
}

// cutList returns nil if p is not a list, or has to be parsed whole.
func cutList(p piece, o outline) *list {
	spans := o.items(p)
	if len(spans) == 0 {
		return nil
	}
	p.unindented = nil
	l := &list{whole: p, isJSON: o.isJSON, inside: span{spans[0].from, spans[len(spans)-1].to}}
	c := cutter{whole: p}
	items := make([]piece, len(spans))
	for i, s := range spans {
		items[i] = c.cut(s.from, s.to)
	}
	// Of the envelope's lines, only the config's are ever named to the user.
	firstLine := p.line
	if config, _ := o.only("functionConfig"); config.start > l.inside.from {
		firstLine += bytes.Count(p.text[l.inside.from:l.inside.to], []byte("\n"))
	}
	var err error
	l.envelope, err = document.Parse(slices.Concat(p.text[:l.inside.from], p.text[l.inside.to:]), firstLine)
	if err != nil || l.envelope.IsJSON() != l.isJSON || l.envelope.HasAnchors() && bytes.Contains(p.text[l.inside.from:l.inside.to], []byte("&")) {
		return nil
	}
	// The line that looked like the items' key may have been part of a quoted string.
	if !yamltree.IsObjectList(l.envelope.Value) || !yaml.NewRNode(l.envelope.Value).Field("items").Value.IsNilOrEmpty() {
		return nil
	}
	l.items, _ = parallel.Try(items, func(item piece) (*opened, error) {
		return &opened{piece: item, outline: outlineOf(item, !l.isJSON)}, nil
	})
	return l
}

// itemError decides whether an item that can't be parsed alone is broken, or was cut off from something: an anchor, or the
// rest of a string or of brackets. It avoids parsing the items before it, so that a long list is refused quickly.
func (l *list) itemError(item piece, err error) error {
	if errors.Is(err, document.ErrUnknownAnchor) {
		return errNotSeparable
	}
	if l.isJSON {
		return err
	}
	if _, err := document.Parse(l.whole.text[item.offset:l.inside.to], item.line); err != nil && !errors.Is(err, document.ErrUnknownAnchor) {
		return err
	}
	return errNotSeparable
}
