package stream

import (
	"bytes"
	"slices"
	"strings"
)

// maxFields is more than any CRD, list or node has at its top level.
const maxFields = 32

// A span is a range of offsets.
type span struct {
	from, to int
}

// A field is one top-level key of an object, found without parsing.
type field struct {
	key   string
	start int  // of its line, or of its key in JSON
	value span // in block style, from the colon to the next key
}

// An outline is the top level of an object in block style or in JSON.
type outline struct {
	text   []byte
	isJSON bool
	fields []field
}

// outlineOf returns no fields for a text that is not plainly one object. An item of a block list starts with its dash.
func outlineOf(p piece, isItem bool) outline {
	text := p.text
	if fields := jsonFields(text); fields != nil {
		return outline{text, true, fields}
	}
	return outline{text, false, blockFields(p, isItem)}
}

func blockFields(p piece, isItem bool) []field {
	text := p.text
	var fields []field
	own := -1 // the object's indent
	for at, end := 0, 0; at < len(text); at = end {
		if own == 0 && text[at] == ' ' {
			end = p.afterIndentedLines(at)
			continue
		}
		end = lineEnd(text, at)
		if own > 0 && at+own < end && text[at+own] == ' ' && indentOf(text[at:at+own]) == own {
			continue // by far the most lines of an item
		}
		indent := indentOf(text[at:end])
		if isItem && isDash(text[at+indent:end]) {
			isItem = false
			indent += 1 + indentOf(text[at+indent+1:end])
		}
		rest := text[at+indent : end]
		if isBlank(rest) {
			continue
		}
		if own < 0 {
			own = indent
		}
		if indent == own && len(fields) > 0 && isDash(rest) {
			continue
		}
		key, value, _ := bytes.Cut(rest, []byte(":"))
		if indent != own || !isWord(key) || len(value) > 0 && value[0] > ' ' || len(fields) > maxFields {
			return nil
		}
		if len(fields) > 0 {
			fields[len(fields)-1].value.to = at
		}
		fields = append(fields, field{string(key), at, span{end - len(value), len(text)}})
	}
	return fields
}

func indentOf(line []byte) int {
	n := 0
	for n < len(line) && line[n] == ' ' {
		n++
	}
	return n
}

func isDash(text []byte) bool {
	return len(text) > 0 && text[0] == '-' && (len(text) == 1 || text[1] <= ' ')
}

func isWord(text []byte) bool {
	return len(text) > 0 && !slices.ContainsFunc(text, func(c byte) bool { return c|0x20 < 'a' || c|0x20 > 'z' })
}

// only returns the field with this key, if there is exactly one.
func (o outline) only(key string) (field, bool) {
	is := func(f field) bool { return f.key == key }
	if i := slices.IndexFunc(o.fields, is); i >= 0 && !slices.ContainsFunc(o.fields[i+1:], is) {
		return o.fields[i], true
	}
	return field{}, false
}

func (o outline) keys() []string {
	keys := make([]string, len(o.fields))
	for i, f := range o.fields {
		keys[i] = f.key
	}
	return keys
}

// kind returns the first word of the object's kind, or "".
func (o outline) kind() string {
	if f, found := o.only("kind"); found {
		for word := range bytes.FieldsSeq(o.text[f.value.from:f.value.to]) {
			return strings.Trim(string(word), `"'`)
		}
	}
	return ""
}

// isCRD reports whether the text is certainly a CustomResourceDefinition and nothing else. CRDs are most of the bytes
// of a bundle and hold no workload, so they are never parsed.
func (o outline) isCRD() bool {
	foreign := func(f field) bool {
		return !slices.Contains([]string{"apiVersion", "kind", "metadata", "spec", "status"}, f.key)
	}
	return o.kind() == "CustomResourceDefinition" && !slices.ContainsFunc(o.fields, foreign) && !hasOddBreak(o.text)
}

// items returns where the items of a list are, or nothing if the text is not a list that can be cut.
func (o outline) items(p piece) []span {
	f, found := o.only("items")
	switch {
	case !found || !strings.HasSuffix(o.kind(), "List"):
		return nil
	case o.isJSON:
		return jsonItems(o.text, f.value)
	}
	first := lineEnd(o.text, f.value.from-1)
	if !isBlank(o.text[f.value.from:first]) || hasOddBreak(o.text) {
		return nil
	}
	var items []span
	own := -1 // the indent of the dashes
	for at, end := first, 0; at < f.value.to; at = end {
		if own == 0 && o.text[at] == ' ' {
			end = p.afterIndentedLines(at)
			continue
		}
		end = lineEnd(o.text, at)
		if own > 0 && indentOf(o.text[at:min(at+own+1, end)]) > own {
			continue
		}
		indent := indentOf(o.text[at:end])
		if isBlank(o.text[at:end]) {
			continue
		}
		if own < 0 {
			own = indent
		}
		if indent != own || !isDash(o.text[at+indent:end]) || len(items) == maxPieces {
			return nil
		}
		if len(items) > 0 {
			items[len(items)-1].to = at
		}
		items = append(items, span{at, f.value.to})
	}
	return items
}
