// Package process starts the programs of a run and makes its temporary folders. It bounds the programs, and sees to it
// that neither a program nor a folder outlasts the run.
package process

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// ErrInterrupted is the error of work that was cut short because its run is ending.
var ErrInterrupted = errors.New("interrupted")

// A Scope owns the child processes and the temporary folders of a run. The zero Scope is ready, and costs nothing until
// it owns something. From then on, a signal that would end the process closes the Scope first.
type Scope struct {
	filling sync.RWMutex // held for reading while a folder is written, so that Close does not remove half of it

	mutex       sync.Mutex
	children    map[*Child]bool
	folders     []string
	isClosed    bool
	endings     chan os.Signal // nil until the Scope owns something
	brokenPipes chan os.Signal
}

type scopeKey struct{}

// WithScope returns a context that carries a Scope to the commands.
func WithScope(ctx context.Context, s *Scope) context.Context {
	return context.WithValue(ctx, scopeKey{}, s)
}

// ScopeOf returns the Scope that WithScope has put into a context.
func ScopeOf(ctx context.Context) *Scope {
	return ctx.Value(scopeKey{}).(*Scope)
}

// TempDir makes a private folder in parent, or in the system's temporary folder if parent is empty.
func (s *Scope) TempDir(parent string) (string, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.prepare(); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(parent, "set-placement-")
	if err == nil {
		s.folders = append(s.folders, folder)
	}
	return folder, err
}

// FillTempDir makes a private folder, and has fill write its files.
func (s *Scope) FillTempDir(fill func(folder string) error) error {
	s.filling.RLock()
	defer s.filling.RUnlock()
	folder, err := s.TempDir("")
	if err != nil {
		return err
	}
	return fill(folder)
}

// Close kills the children with their own children, and removes the folders.
func (s *Scope) Close() {
	s.closeFor(nil)
}

// closeFor closes the Scope, and then lets a signal do what it would have done: end the process, unless other code
// is waiting for it, as tree.Replace does. The signal may be nil.
func (s *Scope) closeFor(ending os.Signal) {
	s.filling.Lock()
	defer s.filling.Unlock()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for child := range s.children {
		child.Kill()
	}
	for child := range s.children {
		<-child.done
	}
	for _, folder := range s.folders {
		_ = os.RemoveAll(folder) // the run is over, and has no way to tell of a failure
	}
	if s.endings != nil && !s.isClosed {
		signal.Stop(s.brokenPipes)
		signal.Stop(s.endings)
		close(s.endings)
	}
	s.children, s.folders, s.isClosed = nil, nil, true
	if ending == nil {
		return
	}
	if self, err := os.FindProcess(os.Getpid()); err == nil {
		_ = self.Signal(ending) // Windows cannot; there the run ends with ErrInterrupted
	}
}

// prepare is called with the mutex held, before the Scope takes a child or a folder.
func (s *Scope) prepare() error {
	if s.isClosed {
		return ErrInterrupted
	}
	if s.endings != nil {
		return nil
	}
	s.children = map[*Child]bool{}
	s.endings, s.brokenPipes = make(chan os.Signal, 1), make(chan os.Signal, 1)
	for _, ending := range []os.Signal{
		syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT,
		syscall.SIGILL, syscall.SIGTRAP, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGSEGV, // when another process sends them
	} {
		if !signal.Ignored(ending) { // as under nohup
			signal.Notify(s.endings, ending)
		}
	}
	signal.Notify(s.brokenPipes, syscall.SIGPIPE) // so a write to a closed stdout fails, and does not end the process
	go func() {
		if ending, isSignalled := <-s.endings; isSignalled {
			s.closeFor(ending)
		}
	}()
	return nil
}
