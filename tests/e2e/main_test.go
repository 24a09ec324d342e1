//go:build e2e || container || peers

// Package e2e tests the installed program with real hosts and a real control plane. The Makefile runs it, and puts
// those programs on PATH.
package e2e

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	root    = "../.."
	version = "v0.0.0-test"
)

// TestMain installs set-placement as a user would, outside the checkout.
func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "set-placement-")
	if err != nil {
		log.Fatal(err)
	}
	if out, err := exec.Command("make", "-C", root, "install", "GOBIN="+bin, "VERSION="+version).CombinedOutput(); err != nil {
		log.Fatalf("make install: %v\n%s", err, out)
	}
	if err := os.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH")); err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := os.RemoveAll(bin); err != nil {
		log.Fatal(err)
	}
}

// A shell runs programs in a directory, each with the same input.
type shell struct {
	testing.TB
	dir, stdin string
}

// try fails the test only if the program cannot be started.
func (s shell) try(command ...string) (stdout, stderr string, ok bool) {
	s.Helper()
	var out, errs strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = s.dir, strings.NewReader(s.stdin), &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.Success()
}

// run returns the stdout of a program that must succeed.
func (s shell) run(command ...string) string {
	s.Helper()
	stdout, stderr, ok := s.try(command...)
	if !ok {
		s.Fatalf("%s failed:\n%s%s", strings.Join(command, " "), stdout, stderr)
	}
	return stdout
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func writeFile(tb testing.TB, dir, name, text string) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	must(tb, os.MkdirAll(filepath.Dir(path), 0o755))
	must(tb, os.WriteFile(path, []byte(text), 0o755))
	return path
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	text, err := os.ReadFile(path)
	must(tb, err)
	return string(text)
}

func abs(tb testing.TB, path string) string {
	tb.Helper()
	path, err := filepath.Abs(path)
	must(tb, err)
	return path
}

// useHelm puts one of the tested versions on PATH under the name helm.
func useHelm(tb testing.TB, program string) {
	tb.Helper()
	path, err := exec.LookPath(program)
	must(tb, err)
	dir := tb.TempDir()
	must(tb, os.Symlink(path, filepath.Join(dir, "helm")))
	tb.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
	for _, name := range []string{"HELM_DATA_HOME", "HELM_CACHE_HOME", "HELM_CONFIG_HOME"} {
		tb.Setenv(name, tb.TempDir())
	}
}
