package tests

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestScripts(t *testing.T) {
	runScripts(t, "testdata/script", *update)
}

// These scripts hold what users have stored, so -update never writes them.
func TestReleasedFormats(t *testing.T) {
	runScripts(t, "testdata/released", false)
}

func runScripts(t *testing.T, dir string, mayUpdate bool) {
	t.Helper()
	testscript.Run(t, testscript.Params{
		Dir: dir, UpdateScripts: mayUpdate, RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "gives-back": givesBack, "replace": replace},
	})
}

// exits runs a program, and fails unless it ends with the given status: exits 2 set-placement --nonsense
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("got exit status %d, want %s", status, args[0])
	}
}

// givesBack fails unless stdout is an input file, byte for byte. With cmp, -update would mend the input instead.
func givesBack(ts *testscript.TestScript, _ bool, args []string) {
	if diff := udiff.Unified(args[0], "stdout", ts.ReadFile(args[0]), ts.ReadFile("stdout")); diff != "" {
		ts.Fatalf("%s", diff)
	}
}

// replace edits a file as its user would, and fails if the file lacks the old text: replace app.yaml 'old' 'new\nlines'
func replace(ts *testscript.TestScript, _ bool, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s lacks %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+strings.ReplaceAll(args[2], `\n`, "\n")+after), 0o644))
}
