// Package pattern compiles a regular expression when it is first used. Most runs use few of the program's expressions, and to
// compile all at the start would take a tenth of a short run.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy is regexp.MustCompile for a package's variable.
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
