package stream

import (
	"errors"

	"placement.fn/set-placement/internal/pattern"
)

// ErrTextForPeople is the error for a text of which IsTextForPeople is true.
var ErrTextForPeople = errors.New("this is a table or a description that kubectl prints for people, and it leaves out fields; " +
	"want the output of `kubectl get -o yaml`")

var textForPeople = pattern.Lazy(`^\s*(Name: {2,}\S+\r?\n[A-Z]|NAME(SPACE)? {2,}[A-Z])`)

// IsTextForPeople reports whether a text starts as the output of `kubectl describe` does, or as a table of `kubectl get`.
func IsTextForPeople(text []byte) bool {
	return textForPeople().Match(text)
}
