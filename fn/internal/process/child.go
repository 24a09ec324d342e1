package process

import (
	"errors"
	"fmt"
	"os/exec"
	"time"

	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/internal/pattern"
)

// A Child is a program that a Scope has started.
type Child struct {
	scope  *Scope
	family family
	done   chan struct{}
	err    error // of the program, once done is closed
}

// Start runs a program apart from the terminal. What the program has started ends with it.
func (s *Scope) Start(cmd *exec.Cmd) (*Child, error) {
	return s.start(cmd, false)
}

// StartOnTerminal runs a program that may prompt for a login. If it ends by itself, it may leave a browser running.
func (s *Scope) StartOnTerminal(cmd *exec.Cmd) (*Child, error) {
	return s.start(cmd, true)
}

func (s *Scope) start(cmd *exec.Cmd, isOnTerminal bool) (*Child, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.prepare(); err != nil {
		return nil, err
	}
	cmd.WaitDelay = time.Second // what it leaves running may hold its pipes
	started, err := startFamily(cmd, isOnTerminal)
	if err != nil {
		return nil, err
	}
	child := &Child{scope: s, family: started, done: make(chan struct{})}
	s.children[child] = true
	go func() {
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			child.err = err
		}
		started.release()
		close(child.done)
	}()
	return child, nil
}

// Wait returns the program's error when it has ended, or ErrInterrupted if the Scope was closed meanwhile.
func (c *Child) Wait() error {
	<-c.done
	c.scope.mutex.Lock()
	defer c.scope.mutex.Unlock()
	if c.scope.isClosed {
		return ErrInterrupted
	}
	delete(c.scope.children, c)
	return c.err
}

// Kill ends the program, and all that it has started.
func (c *Child) Kill() {
	select {
	case <-c.done:
	default:
		c.family.kill()
	}
}

// Bound calls work, which waits for the program. If the program and its children pass limit.Memory or the time
// meanwhile, Bound kills them and returns a limit.Error.
func (c *Child) Bound(allowed time.Duration, work func() error) error {
	finished, verdict := make(chan struct{}), make(chan error)
	go func() {
		err := c.watch(allowed, finished)
		if err != nil {
			c.Kill()
		}
		verdict <- err
	}()
	err := work()
	close(finished)
	if passed := <-verdict; passed != nil {
		return passed
	}
	return err
}

func (c *Child) watch(allowed time.Duration, finished <-chan struct{}) error {
	deadline, measurements := time.NewTimer(allowed), time.NewTicker(measuringInterval)
	defer deadline.Stop()
	defer measurements.Stop()
	for {
		select {
		case <-finished:
			return nil
		case <-deadline.C:
			return limit.OfTime(allowed)
		case <-measurements.C:
			if c.family.memory() > limit.Memory {
				return limit.OfMemory()
			}
		}
	}
}

// GoMemoryLimit returns the variable that has a Go program collect its garbage before that counts against limit.Memory.
func GoMemoryLimit() string {
	return fmt.Sprint("GOMEMLIMIT=", limit.Memory/8*7)
}

var (
	goTrace     = pattern.Lazy(`(?m)^(goroutine \d+ .*\]:|runtime stack:)$`)
	outOfMemory = pattern.Lazy(`(?m)^fatal error: .*(out of memory|cannot allocate memory|stack overflow)|^panic: .*(out of range$|overflow)`)
)

// ErrCrashed stands for the trace of a Go program, which helps no user and may quote a value.
var ErrCrashed = errors.New("it crashed")

// Crash returns the error for the stderr of a Go program that has crashed, or else nil. A program that asks for far more
// than limit.Memory at once is refused by the system, before Bound can measure it.
func Crash(stderr []byte) error {
	switch {
	case !goTrace().Match(stderr):
		return nil
	case outOfMemory().Match(stderr):
		return limit.OfMemory()
	}
	return ErrCrashed
}
