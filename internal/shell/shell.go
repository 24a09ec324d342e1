// Package shell writes the commands that are suggested to the user.
package shell

import (
	"strconv"
	"strings"

	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/pattern"
)

var plainWord = pattern.Lazy(`^[\w./:,@=-]+$`)

// Word quotes text for a shell. All but printable ASCII is escaped, so that it stays on its line.
func Word(text string) string {
	if plainWord().MatchString(text) {
		return text
	}
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	quoted := strconv.QuoteToASCII(text)
	return "$'" + strings.ReplaceAll(quoted[1:len(quoted)-1], "'", `\'`) + "'"
}

// Join writes a command line.
func Join(words ...string) string {
	return strings.Join(lists.Map(words, Word), " ")
}
