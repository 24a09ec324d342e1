package helm

import (
	"bytes"
	"encoding/json"
	"strings"

	"placement.fn/set-placement/internal/pattern"
)

var (
	// standardDialect matches the dialects that Helm knows without fetching them.
	standardDialect = pattern.Lazy(`^https?://json-schema\.org/(draft-0[467]/|draft/2019-09/|draft/2020-12/)?schema#?$`)
	webAddress      = pattern.Lazy(`^https?://`)
)

// isSelfContained reports whether helm can validate with a schema and read nothing else, or nothing but web addresses
// if it may fetch. The text is decoded as Helm decodes it, so a text that is not JSON leads nowhere.
func isSelfContained(text []byte, mayFetch bool) bool {
	var schema any
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimLeft(text, "\ufeff")))
	decoder.UseNumber()
	if decoder.Decode(&schema) != nil {
		return true
	}
	scan := schemaScan{mayFetch: mayFetch}
	scan.visit(schema, true)
	return !scan.leaves && (!scan.hasReference || !scan.movesBase)
}

// A schemaScan looks at every object of a schema, since a reference can make a schema of any of them.
type schemaScan struct {
	mayFetch bool

	leaves       bool // a reference or a dialect names another document
	hasReference bool
	movesBase    bool // an id may have a reference such as #/a name another document
}

func (s *schemaScan) visit(value any, isRoot bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.visit(item, false)
		}
	case map[string]any:
		for key, field := range value {
			if text, isText := field.(string); isText {
				s.note(key, text, isRoot)
			}
			s.visit(field, false)
		}
	}
}

func (s *schemaScan) note(keyword, address string, isRoot bool) {
	if s.mayFetch && webAddress().MatchString(address) {
		return
	}
	document, fragment, _ := strings.Cut(address, "#")
	switch keyword {
	case "$ref", "$dynamicRef", "$recursiveRef":
		s.hasReference = true
		s.leaves = s.leaves || document != ""
	case "$schema":
		s.leaves = s.leaves || !standardDialect().MatchString(address)
	case "$id", "id":
		s.movesBase = s.movesBase || document != "" && (!isRoot || fragment != "")
	}
}
