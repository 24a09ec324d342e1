// Package kustomize builds kustomizations in worker processes, since kustomize can be neither bounded nor stopped in our own.
//
// A worker is this executable, started again. It gets each file from its parent, and can neither fetch nor run anything.
package kustomize

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/process"
)

// Files are all that a build can see. The methods are as in kustomize's own file systems.
type Files interface {
	CleanedAbs(path string) (filesys.ConfirmedDir, string, error)
	ReadFile(path string) ([]byte, error)
}

// A BuildError is kustomize's own reason for a build that fails. It may quote any file.
type BuildError string

func (f BuildError) Error() string {
	return string(f)
}

// A Pool starts a worker when all the others are busy, and keeps it for later builds. It has at most one for each processor.
// It is safe for concurrent use.
type Pool struct {
	scope *process.Scope
	cache cache
	busy  chan struct{} // has an item for each build that runs
	mutex sync.Mutex
	idle  []*worker
}

// NewPool returns a Pool whose workers end with the scope.
func NewPool(scope *process.Scope) *Pool {
	return &Pool{scope: scope, busy: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// build returns the manifests of a kustomization, within the bounds of package limit.
func (p *Pool) build(j job) ([]byte, error) {
	built, err := p.cache.build(j, p.run)
	switch {
	case err != nil:
		return nil, err
	case built.Limit != "":
		return nil, built.Limit
	case built.BuildError != "":
		return nil, built.BuildError
	}
	return built.Manifests, nil
}

// run also returns the requests that the worker has made.
func (p *Pool) run(o order, j job) (built outcome, asked []reading, err error) {
	p.busy <- struct{}{}
	defer func() { <-p.busy }()
	w, err := p.take()
	if err != nil {
		return outcome{}, nil, err
	}
	err = w.child.Bound(limit.Time, func() (err error) {
		built, err = w.build(o, func(r request) answer {
			a := answerTo(r, j.files)
			asked = append(asked, reading{r, j.digestOf(exchange{r, a})})
			return a
		})
		return err
	})
	if err != nil {
		return outcome{}, nil, w.stop(err)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, w)
	return built, asked, nil
}

func (p *Pool) take() (*worker, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) == 0 {
		return startWorker(p.scope)
	}
	w := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return w, nil
}

// A worker is the parent's end of a worker process.
type worker struct {
	child    *process.Child
	input    *json.Encoder
	output   *bufio.Reader
	requests *json.Decoder // of the output; nil until the worker has greeted
	stderr   *process.Buffer
}

func startWorker(scope *process.Scope) (*worker, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	w := &worker{stderr: &process.Buffer{Limit: 1 << 20}}
	cmd := exec.Command(executable)
	cmd.Env = append(os.Environ(), workerVariable+"=1", process.GoMemoryLimit(), "GOGC=400", "GOTRACEBACK=single")
	cmd.Stderr = w.stderr
	stdin, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	if err := cmp.Or(stdinErr, stdoutErr); err != nil {
		return nil, err
	}
	w.input, w.output = json.NewEncoder(stdin), bufio.NewReader(stdout)
	w.child, err = scope.Start(cmd)
	return w, err
}

// build answers the worker's requests until it has an outcome. After an error the worker is of no more use.
func (w *worker) build(o order, answerTo func(request) answer) (outcome, error) {
	if w.requests == nil {
		if _, err := w.output.ReadString(greeting); err != nil {
			return outcome{}, err
		}
		w.requests = json.NewDecoder(w.output)
	}
	err := w.input.Encode(o)
	for err == nil {
		var r message
		switch err = w.requests.Decode(&r); {
		case err != nil:
		case r.Outcome != nil:
			return *r.Outcome, nil
		default:
			err = w.input.Encode(answerTo(r.Request))
		}
	}
	return outcome{}, err
}

func answerTo(r request, files Files) answer {
	var (
		a   answer
		err error
	)
	if r.WantsText {
		a.Text, err = files.ReadFile(r.Path)
	} else {
		a.Dir, a.File, err = files.CleanedAbs(r.Path)
	}
	if err != nil {
		a.Error = err.Error()
	}
	return a
}

// stop ends a worker whose build broke off, and returns the cause.
func (w *worker) stop(err error) error {
	w.child.Kill()
	ended := w.child.Wait()
	switch {
	case errors.Is(ended, process.ErrInterrupted):
		return ended
	case limit.Is(err):
		return err
	}
	return cmp.Or(process.Crash(w.stderr.Text), fmt.Errorf("its process has ended: %w", cmp.Or(ended, err)))
}
