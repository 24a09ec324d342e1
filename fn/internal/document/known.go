package document

import (
	"bytes"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// knownEntries are the long entries of a document, by key. When an edit is verified, an entry that still has the same text need
// not be read again. That is most of a workload: its containers and its volumes.
type knownEntries map[string][]knownEntry

type knownEntry struct {
	text  []byte // from the start of its first line to the start of the next entry's line
	value *yaml.Node
}

const (
	shortestKnown   = 200 // in bytes
	mostKnownForKey = 4
)

// note keeps an entry that the reader has just passed.
func (r *blockReader) note(key string, start int, value *yaml.Node) {
	text := r.text[start:r.startOfLine(0)]
	if r.noted != nil && value != nil && len(text) >= shortestKnown && len(r.noted[key]) < mostKnownForKey {
		r.noted[key] = append(r.noted[key], knownEntry{text, value})
	}
}

// skipKnown passes the entry on the next line and returns its value, if the entry is known. The nodes have their earlier lines.
func (r *blockReader) skipKnown(key string) *yaml.Node {
	if len(r.known[key]) == 0 {
		return nil
	}
	extent := r.extent()
	text := r.text[r.lines[0].lineStart:r.startOfLine(extent)]
	i := slices.IndexFunc(r.known[key], func(entry knownEntry) bool { return bytes.Equal(entry.text, text) })
	if i < 0 {
		return nil
	}
	r.lines = r.lines[extent:]
	return r.known[key][i].value
}

// startOfLine returns where one of the lines that are yet to be read starts, or the end of the text.
func (r *blockReader) startOfLine(index int) int {
	if index < len(r.lines) {
		return r.lines[index].lineStart
	}
	return len(r.text)
}
