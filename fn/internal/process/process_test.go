//go:build unix

package process

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"placement.fn/set-placement/fn/internal/limit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCloseLeavesNothing(t *testing.T) {
	for _, isOnTerminal := range []bool{false, true} {
		var scope Scope
		folder, err := scope.TempDir(t.TempDir())
		must(t, err)
		output, input, err := os.Pipe()
		must(t, err)
		cmd := exec.Command("sh", "-c", "sh -c 'sleep 600 & echo; wait' & wait")
		cmd.Stdout = input
		child, err := scope.start(cmd, isOnTerminal)
		must(t, errors.Join(err, input.Close()))
		_, err = output.Read(make([]byte, 1))
		must(t, err)

		scope.Close()
		must(t, output.SetReadDeadline(time.Now().Add(time.Minute)))
		_, err = io.ReadAll(output) // it ends when no process holds the pipe
		must(t, errors.Join(err, output.Close()))
		_, statErr := os.Stat(folder)
		_, startErr := scope.Start(exec.Command("true"))
		if waitErr := child.Wait(); !errors.Is(statErr, fs.ErrNotExist) || !errors.Is(waitErr, ErrInterrupted) || !errors.Is(startErr, ErrInterrupted) {
			t.Errorf("got %v for the folder, %v for the child and %v for a new child", statErr, waitErr, startErr)
		}
	}
}

func TestBound(t *testing.T) {
	for _, test := range []struct {
		script  string
		allowed time.Duration
		want    string
	}{
		{"true", time.Minute, "<nil>"},
		{"sleep 600", time.Millisecond, "longer than the limit"},
		{"dd if=/dev/zero bs=1500000000 count=1 | sleep 600", time.Minute, "more memory than the limit"},
	} {
		var scope Scope
		t.Cleanup(scope.Close)
		child, err := scope.Start(exec.Command("sh", "-c", test.script))
		must(t, err)
		if err := child.Bound(test.allowed, child.Wait); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: got the error %v, want %q", test.script, err, test.want)
		}
	}
}

func TestCrash(t *testing.T) {
	for stderr, want := range map[string]error{
		"Error: out of memory\n":                                  nil,
		"fatal error: runtime: out of memory\n\nruntime stack:\n": limit.OfMemory(),
		"panic: hunter2\n\ngoroutine 1 [running]:\n":              ErrCrashed,
	} {
		if got := Crash([]byte(stderr)); !errors.Is(got, want) {
			t.Errorf("%q: got %v, want %v", stderr, got, want)
		}
	}
}
