// Package limit has the bounds on one build, render or substitution. A repository of a few lines can ask for any amount of work.
package limit

import (
	"bytes"
	"errors"
	"fmt"
	"time"
)

// The bounds on a program that builds or renders.
const (
	Memory = 1 << 30
	Time   = 2 * time.Minute
)

// The bounds on the manifests that come back. Parsed, they take about as much as Memory.
const (
	Output  = 64 << 20
	entries = 3_000_000
)

// An Error says that work was stopped at a limit. Such work is bad input, and is never passed over.
type Error string

func (e Error) Error() string {
	return string(e)
}

// Is reports whether an error has an Error in it.
func Is(err error) bool {
	_, is := errors.AsType[Error](err)
	return is
}

// OfMemory returns the error for work that passes Memory.
func OfMemory() error {
	return Error(fmt.Sprintf("it needs more memory than the limit of %d GiB", Memory>>30))
}

// OfTime returns the error for work that passes its time.
func OfTime(allowed time.Duration) error {
	return Error(fmt.Sprintf("it takes longer than the limit of %v", allowed))
}

// OfOutput returns the error for work that passes Output.
func OfOutput() error {
	return Error(fmt.Sprintf("it gives more than the limit of %d MiB", Output>>20))
}

// A Budget counts manifests before they are parsed. The zero Budget has counted nothing.
type Budget struct {
	size, entries int
}

// BytesLeft returns the size of the longest text that Spend may still accept.
func (b *Budget) BytesLeft() int {
	return Output - b.size
}

// Spend counts a text of YAML or JSON, and fails once the texts are too large to parse.
func (b *Budget) Spend(text []byte) error {
	b.size += len(text)
	for _, sign := range []string{":", ",", "[", "{", "- ", "-\n", "? "} {
		b.entries += bytes.Count(text, []byte(sign))
	}
	switch {
	case b.size > Output:
		return OfOutput()
	case b.entries > entries:
		return Error(fmt.Sprintf("it gives more than the limit of %d keys and items", entries))
	}
	return nil
}
