// Package limit has the bounds on one build, render or substitution. A repository of a few lines can ask for any amount of work.
package limit

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"sigs.k8s.io/kustomize/kyaml/yaml"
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

// A Budget counts manifests before they are parsed, and again with their aliases expanded. The zero Budget has counted nothing.
type Budget struct {
	written, expanded tally
}

type tally struct {
	size, entries int
}

// BytesLeft returns the size of the longest text that Spend may still accept.
func (b *Budget) BytesLeft() int {
	return Output - b.written.size
}

// Spend counts a text of YAML or JSON, and fails once the texts are too large to parse.
func (b *Budget) Spend(text []byte) error {
	b.written.size += len(text)
	for _, sign := range []string{":", ",", "[", "{", "- ", "-\n", "? "} {
		b.written.entries += bytes.Count(text, []byte(sign))
	}
	return b.written.check()
}

// SpendParsed counts what Spend has accepted, once it is parsed. Aliases may have made it a hundred times larger.
func (b *Budget) SpendParsed(nodes ...*yaml.Node) error {
	for _, n := range nodes {
		b.expanded.size += len(n.Value)
		if n.Kind == yaml.MappingNode {
			b.expanded.entries += len(n.Content) / 2
		} else {
			b.expanded.entries += len(n.Content)
		}
		if err := b.SpendParsed(n.Content...); err != nil {
			return err
		}
	}
	return b.expanded.check()
}

func (t tally) check() error {
	switch {
	case t.size > Output:
		return OfOutput()
	case t.entries > entries:
		return Error(fmt.Sprintf("it gives more than the limit of %d keys and items", entries))
	}
	return nil
}
