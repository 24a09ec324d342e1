package document

import (
	"bytes"
	"errors"
	"fmt"
	"sort"
	"strconv"
	"strings"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// ErrUnknownAnchor is wrapped by the error for an alias whose anchor is not in the text.
var ErrUnknownAnchor = errors.New("unknown anchor")

// ErrCutOff is wrapped by the error for JSON that ends too early.
var ErrCutOff = errors.New("invalid JSON: it is cut off before its last bracket")

// maxSearch is the longest text in which the line of a syntax error is searched for.
const maxSearch = 256 << 10

var parserMessage = pattern.Lazy(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// locate gives a parser's error the line of the file. The parser names the line where the enclosing block starts, or
// none, so the line is found as the first with which the text fails in the same way.
func locate(err error, text []byte, firstLine int) error {
	parts := parserMessage().FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	if len(text) <= maxSearch {
		var ends []int
		end := 0
		for l := range bytes.Lines(text) {
			end += len(l)
			ends = append(ends, end)
		}
		line = 1 + sort.Search(len(ends)-1, func(i int) bool {
			_, again := parseYAML(text[:ends[i]])
			return again != nil && again.Error() == err.Error()
		})
	}
	line = firstLine + max(line, 1) - 1
	if strings.HasPrefix(parts[2], ErrUnknownAnchor.Error()) { // its name may be a secret that starts with a star
		return fmt.Errorf("line %d: invalid YAML: %w; if the * starts a text, put that in quotes", line, ErrUnknownAnchor)
	}
	if strings.HasPrefix(parts[2], "exceeded max depth") {
		return fmt.Errorf("line %d: %w", line, yamltree.ErrTooDeep)
	}
	return fmt.Errorf("line %d: invalid YAML: %s", line, parts[2])
}
