package labelexpr

import (
	"strings"

	"placement.fn/set-placement/internal/pattern"
)

var placeholder = pattern.Lazy(`\$[{(A-Za-z_]|\{\{`)

// IsPlaceholder reports whether text awaits a substitution, such as ${NAME:=x}, $(NAME), $NAME or {{ .Name }}.
func IsPlaceholder(text string) bool {
	return strings.ContainsAny(text, "${") && placeholder().MatchString(text)
}

// PlaceholderPattern returns the regular expression behind IsPlaceholder.
func PlaceholderPattern() string {
	return placeholder().String()
}
