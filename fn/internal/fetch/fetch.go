// Package fetch copies what a repository names and its working tree lacks: other revisions, remote bases and remote files.
// It runs the user's git and curl.
package fetch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/process"
)

// maxBytes bounds all that one run copies.
const maxBytes = 512 << 20

// A Store copies each thing once, and is safe for concurrent use.
type Store struct {
	Scope *process.Scope
	Pull  bool // it may use the network

	folders sync.Map // each func() (string, error) that fills a folder, by a key for its content
	copied  atomic.Int64
}

func (s *Store) once(key string, fill func() (string, error)) (string, error) {
	once, _ := s.folders.LoadOrStore(key, sync.OnceValues(fill))
	return once.(func() (string, error))()
}

func (s *Store) spend(size int) error {
	if s.copied.Add(int64(size)) > maxBytes {
		return errTooLarge()
	}
	return nil
}

func errTooLarge() error {
	return fmt.Errorf("the run has copied more than %d MiB", maxBytes>>20)
}

// A call is one run of a program.
type call struct {
	program   string
	args      []string
	variables []string
	stdin     []byte
	mayPrompt bool // for a login
}

// namesRepository reports whether a variable would point git at another repository, as it does in a hook.
func namesRepository(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"}, name)
}

// run returns the program's stdout, within the bounds of package limit.
func (c call) run(scope *process.Scope) ([]byte, error) {
	stdout, stderr := &process.Buffer{Limit: maxBytes, WhenFull: errTooLarge()}, &process.Buffer{Limit: 1 << 20}
	cmd := exec.Command(c.program, c.args...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), namesRepository), c.variables...)
	cmd.Stdin = bytes.NewReader(c.stdin)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	start := scope.Start
	if c.mayPrompt {
		start = scope.StartOnTerminal
	}
	child, err := start(cmd)
	if err == nil {
		err = child.Bound(limit.Time, child.Wait)
	}
	_, hasFailed := errors.AsType[*exec.ExitError](err)
	switch {
	case stdout.IsFull:
		return nil, stdout.WhenFull
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New(c.program + " is not on PATH")
	case hasFailed:
		reason, _, _ := strings.Cut(strings.TrimSpace(string(stderr.Text)), "\n")
		return nil, errors.New(WithoutLogin(cmp.Or(strings.TrimSpace(reason), c.program+" has failed")))
	}
	return stdout.Text, err
}
