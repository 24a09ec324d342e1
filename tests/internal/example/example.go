// Package example finds the examples for the tests that run them.
package example

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The hosts that an example may be written for.
const (
	Kustomize = "kustomize"
	Kpt       = "kpt"
	Pipe      = "pipe"
)

// An Example is the directory of an example.
type Example string

// All returns the examples in the directory examples of root that rewrite an input.yaml.
func All(tb testing.TB, root string) []Example {
	tb.Helper()
	inputs, err := filepath.Glob(filepath.Join(root, "examples", "*", "input.yaml"))
	if err != nil || len(inputs) == 0 {
		tb.Fatalf("no examples in %s: %v", root, err)
	}
	var all []Example
	for _, input := range inputs {
		all = append(all, Example(filepath.Dir(input)))
	}
	return all
}

// Name returns the name of its directory.
func (e Example) Name() string {
	return filepath.Base(string(e))
}

// Path returns the path of a file of the example.
func (e Example) Path(file string) string {
	return filepath.Join(string(e), file)
}

// Host returns the host that it is written for.
func (e Example) Host() string {
	for file, host := range map[string]string{"kustomization.yaml": Kustomize, "Kptfile": Kpt} {
		if _, err := os.Stat(e.Path(file)); err == nil {
			return host
		}
	}
	return Pipe
}

// Read returns the text of a file of the example.
func (e Example) Read(tb testing.TB, file string) string {
	tb.Helper()
	text, err := os.ReadFile(e.Path(file))
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

// Write sets the text of a file of the example.
func (e Example) Write(tb testing.TB, file, text string) {
	tb.Helper()
	if err := os.WriteFile(e.Path(file), []byte(text), 0o644); err != nil {
		tb.Fatal(err)
	}
}

// Replace edits a file of the example, which must hold from.
func (e Example) Replace(tb testing.TB, file, from, to string) {
	tb.Helper()
	text := e.Read(tb, file)
	if !strings.Contains(text, from) {
		tb.Fatalf("%s has no %q", e.Path(file), from)
	}
	e.Write(tb, file, strings.Replace(text, from, to, 1))
}

// Copy returns a copy that the test may change.
func (e Example) Copy(tb testing.TB) Example {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), e.Name())
	if err := os.CopyFS(dir, os.DirFS(string(e))); err != nil {
		tb.Fatal(err)
	}
	return Example(dir)
}
