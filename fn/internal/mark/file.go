package mark

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// An Original is a file as its author wrote it, with the edits that were made by hand since.
type Original struct {
	Text     []byte
	Encoding Encoding
	IsAbsent bool // there was no file, and the Text is empty
	// Missing counts the values that set-placement had added, and that were edited or deleted since. An edited value stays.
	Missing int
}

// Undo returns the original of a text. A text with no mark is its own original.
func Undo(text []byte) (Original, error) {
	if !IsIn(text) {
		return Original{Text: text}, nil
	}
	var original Original
	line := 1
	for _, part := range split(string(text)) {
		undone, err := undoDocument(part, &original)
		if err != nil {
			return Original{}, fmt.Errorf("line %d: %w", line+strings.Count(part[:max(strings.Index(part, Key), 0)], "\n"), err)
		}
		original.Text = append(original.Text, undone...)
		line += strings.Count(part, "\n")
	}
	original.IsAbsent = original.IsAbsent && len(original.Text) == 0
	return original, nil
}

// undoDocument notes in original what the document's mark says of the whole file.
func undoDocument(text string, original *Original) (string, error) {
	text, lines := detach(text)
	if len(lines) == 0 {
		return text, nil
	}
	m, err := parse(lines)
	if err != nil {
		return "", err
	}
	d, err := parseDocument(text)
	if err != nil {
		return "", errors.New("the document that this mark is in is not valid YAML")
	}
	undone, missing, err := m.undoValues(d)
	original.Encoding = cmp.Or(original.Encoding, m.Encoding)
	original.IsAbsent = original.IsAbsent || m.IsNewFile
	original.Missing += missing
	return withLayouts(undone, m.layouts), err
}

// Write returns an edited text with a new mark in each document that differs from the original's. path tells a file that
// must stay JSON. Write fails unless the result leads back to every byte of the original.
func Write(path string, original Original, edited []byte) ([]byte, error) {
	authors, parts := split(string(original.Text)), split(string(edited))
	if len(authors) != len(parts) {
		return nil, errNoWayBack
	}
	isJSON := strings.HasSuffix(strings.ToLower(path), ".json") && json.Valid(edited) && bytes.HasPrefix(bytes.TrimSpace(edited), []byte("{"))
	var marked []byte
	for i, part := range parts {
		if part, _ = detach(part); part != authors[i] {
			var err error
			if part, err = markDocument(authors[i], part, original, isJSON); err != nil {
				return nil, fmt.Errorf("%w: %w", errNoWayBack, err)
			}
		}
		marked = append(marked, part...)
	}
	if undone, err := Undo(marked); err != nil || !bytes.Equal(undone.Text, original.Text) {
		return nil, errNoWayBack
	}
	return marked, nil
}

var errNoWayBack = errors.New("an edit of this layout could not be taken back; write the values in plain block style")

func markDocument(author, edited string, original Original, isJSON bool) (string, error) {
	was, err := parseDocument(author)
	if err != nil {
		return "", err
	}
	is, err := parseDocument(edited)
	if err == nil && isJSON {
		is, err = withEmptyJSONMark(is)
	}
	if err != nil {
		return "", err
	}
	m := compare(was.Value, is.Value).mark(is.Value)
	m.Encoding = original.Encoding
	m.IsNewFile = original.IsAbsent
	undone, _, err := m.undoValues(is)
	if err != nil {
		return "", err
	}
	m.layouts = layoutsBetween(undone, author)
	lines, err := m.lines()
	if isJSON {
		return attachToJSON(string(is.Text()), lines), err
	}
	return attachAsComments(is, lines), err
}

var (
	// commentLine matches only at the start of a line, so that a marked file which is pasted into a string is just text.
	commentLine = pattern.Lazy(`(?m)^# ` + regexp.QuoteMeta(Key) + `: *(.*?) *(?:\r?\n|\z)`)
	jsonEntry   = pattern.Lazy(`"` + regexp.QuoteMeta(Key) + `"\s*:\s*("(?:[^"\\]|\\.)*")`)
	// preamble matches what stays above a mark: `---`, a paragraph such as a licence, and an editor's modeline.
	preamble = pattern.Lazy(`\A(---[ \t]*(#.*)?\r?\n)?((#.*\n|[ \t\r]*\n)*([ \t\r]*|#!.*|# *yaml-language-server.*)\n)?`)
)

// attachAsComments puts the lines at the start of a document. yq and `kustomize edit` keep them there, whatever else they
// change, and no program takes the text for JSON any more.
func attachAsComments(d *document.Document, lines []string) string {
	text, eol := string(d.Text()), "\n"
	if strings.Contains(text, "\r\n") {
		eol = "\r\n"
	}
	var comments string
	for _, line := range lines {
		comments += "# " + Key + ": " + line + eol
	}
	start := preamble().FindString(text)
	if rest := text[len(start):]; !strings.HasPrefix(rest, "---") {
		return start + comments + rest
	}
	return text + comments // its value starts on the line of `---`
}

// withEmptyJSONMark gives JSON, which has no comments, the key for its mark: in a manifest an annotation.
func withEmptyJSONMark(d *document.Document) (*document.Document, error) {
	path := yamltree.Path{}
	if yamltree.IsObjectList(d.Value) {
		path = path.Key("items").Item(0)
	}
	if object := path.In(d.Value); yamltree.Get(object, "kind") != nil && yamltree.Get(object, "metadata") != nil {
		path = path.Join("metadata.annotations")
	}
	text, err := d.Rewrite(path.Key(Key).Set(d.Value, yamltree.String("")))
	if err != nil {
		return nil, err
	}
	return parseDocument(string(text))
}

func attachToJSON(text string, lines []string) string {
	quoted, _ := json.Marshal(strings.Join(lines, "\n")) //nolint:errchkjson // a string cannot fail
	at := jsonMark([]byte(text))
	return text[:at[0]] + string(quoted) + text[at[1]:]
}

// jsonMark returns where a text of JSON has the string of its mark, or nil.
func jsonMark(text []byte) []int {
	match := jsonEntry().FindSubmatchIndex(text)
	if match == nil || !json.Valid(text) {
		return nil
	}
	return match[2:]
}

// detach returns a document without its mark, and the lines of the mark.
func detach(text string) (string, []string) {
	if at := jsonMark([]byte(text)); at != nil {
		var lines string
		_ = json.Unmarshal([]byte(text[at[0]:at[1]]), &lines) // the whole text is valid
		return text[:at[0]] + `""` + text[at[1]:], strings.Split(lines, "\n")
	}
	var lines []string
	for _, match := range commentLine().FindAllStringSubmatch(text, -1) {
		lines = append(lines, match[1])
	}
	return commentLine().ReplaceAllString(text, ""), lines
}
