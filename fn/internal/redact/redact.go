// Package redact keeps the user's values out of the errors of helm and kustomize.
//
// Such an error can quote any part of a value, in any encoding. So a Filter does not only look for the values: it shows
// the words that it knows to be harmless, and hides all others.
package redact

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// Hidden stands for what is not shown.
const Hidden = "***"

// vocabulary has the words of the errors themselves, in lower case.
//
//go:embed vocabulary.txt
var vocabulary string

// Words are a set.
type Words map[string]bool

// Add takes the runs of letters and digits in some texts.
func (w Words) Add(texts ...string) {
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(text, isSeparator) {
			w[word] = true
		}
	}
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// A Filter knows the inputs of one call of a program.
type Filter struct {
	vocabulary Words
	names      Words // of keys, files and objects: each name, and its words
	public     Words // shown, unless a word is also a whole value
	values     []string
}

// NewFilter returns a Filter that also shows some public words, such as those of a chart. They may be nil.
func NewFilter(public Words) *Filter {
	f := &Filter{vocabulary: Words{}, names: Words{}, public: public}
	f.vocabulary.Add(vocabulary)
	return f
}

// ShowNames has the Filter show the words of some names.
func (f *Filter) ShowNames(names ...string) {
	f.names.Add(names...)
	for _, name := range names {
		f.names[name] = true
	}
}

// HideValues has the Filter show the keys of a tree and hide its values, except for the values of some keys that hold names.
func (f *Filter) HideValues(n *yaml.Node, nameKeys ...string) {
	if n != nil && n.Kind == yaml.ScalarNode {
		f.values = append(f.values, oneLine(n.Value))
	}
	for key, value := range yamltree.Entries(n) {
		f.ShowNames(key)
		if slices.Contains(nameKeys, key) && !yamltree.IsMap(value) {
			f.ShowNames(append(yamltree.Strings(value), value.Value)...)
		} else {
			f.HideValues(value, nameKeys...)
		}
	}
	for _, item := range yamltree.Items(n) {
		f.HideValues(item, nameKeys...)
	}
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

var (
	// term matches what is shown or hidden as a whole, such as a path. A line's number is a term with its word.
	term      = pattern.Lazy("line \\d{1,6}\\b|[^\\s\"'`,;<>()\\[\\]]+")
	hiddenRun = pattern.Lazy(`\*\*\*([\s,;]*\*\*\*)+`)
)

// longest is the most bytes that are shown of a message.
const longest = 2000

// Apply returns a message on one line, with Hidden for each term that may be from a value.
func (f *Filter) Apply(message string) string {
	message = oneLine(message)
	for _, value := range f.values {
		if len(value) > 3 && strings.ContainsAny(value, " \"'`,;<>()[]") { // it is several terms, each of which may look harmless
			message = strings.ReplaceAll(message, value, Hidden)
		}
	}
	if len(message) > longest {
		message = message[:strings.LastIndexByte(message[:longest], ' ')+1] + Hidden
	}
	message = term().ReplaceAllStringFunc(message, func(whole string) string {
		if text := strings.TrimRight(whole, ".:"); !f.shows(text) {
			return Hidden + whole[len(text):min(len(whole), len(text)+1)]
		}
		return whole
	})
	return hiddenRun().ReplaceAllString(message, Hidden)
}

// shows hides a term unless all its words are known from elsewhere. A word of the program or a name is shown even if a value
// equals it, since hiding it there would tell that the value is that word.
func (f *Filter) shows(text string) bool {
	words := strings.FieldsFunc(text, isSeparator)
	isInValue := func(value string) bool { return strings.Contains(value, text) }
	switch {
	case strings.HasPrefix(text, "line "), f.vocabulary[strings.ToLower(text)], f.names[text] && !isSmallNumber(text):
		return true
	case slices.Contains(f.values, text) && text != "":
		return false
	case len(words) == 0:
		return len(text) <= 2
	case len(words) > 1 && slices.ContainsFunc(f.values, isInValue):
		return false
	}
	return !slices.ContainsFunc(words, func(word string) bool {
		return !f.vocabulary[strings.ToLower(word)] && !f.names[word] && !f.public[word] && !isSmallNumber(word)
	})
}

// isSmallNumber reports whether a word may be a line, a column or an index.
func isSmallNumber(word string) bool {
	return len(word) <= 4 && strings.Trim(word, "0123456789") == ""
}
