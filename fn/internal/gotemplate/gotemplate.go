// Package gotemplate renders Argo CD's Go templates in a worker process, since a template can be neither bounded nor stopped in our own.
package gotemplate

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"

	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/process"
)

// workerVariable is in the environment of a worker, which is this executable, started again.
const workerVariable = "SET_PLACEMENT_TEMPLATE_WORKER"

// greeting is a worker's first byte. A program that embeds set-placement may print before that, as it initializes.
const greeting = 0

// A Request has some templates, and the data for them all.
type Request struct {
	Texts   []string
	Data    map[string]any
	Options []string // such as missingkey=error
}

type answer struct {
	Texts []string
	Error string
	Limit limit.Error
}

// Render returns what each text of a request gives.
type Render func(Request) ([]string, error)

// With starts a worker, and calls work. All the renders of work together are within the bounds of package limit.
func With(scope *process.Scope, work func(Render) error) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	stderr := &process.Buffer{Limit: 1 << 20}
	cmd := exec.Command(executable)
	cmd.Env = append(os.Environ(), workerVariable+"=1", process.GoMemoryLimit(), "GOTRACEBACK=single")
	cmd.Stderr = stderr
	stdin, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	if err := cmp.Or(stdinErr, stdoutErr); err != nil {
		return err
	}
	child, err := scope.Start(cmd)
	if err != nil {
		return err
	}
	err = child.Bound(limit.Time, func() error {
		output := bufio.NewReader(stdout)
		if _, err := output.ReadString(greeting); err != nil {
			return err
		}
		return work(renderThrough(json.NewEncoder(stdin), json.NewDecoder(output)))
	})
	child.Kill()
	if ended := child.Wait(); errors.Is(ended, process.ErrInterrupted) {
		return ended
	}
	if err == nil || limit.Is(err) {
		return err
	}
	return cmp.Or(process.Crash(stderr.Text), err)
}

func renderThrough(requests *json.Encoder, answers *json.Decoder) Render {
	return func(r Request) ([]string, error) {
		if err := requests.Encode(r); err != nil {
			return nil, err
		}
		var a answer
		switch err := answers.Decode(&a); {
		case err != nil:
			return nil, err
		case a.Limit != "":
			return nil, a.Limit
		case a.Error != "":
			return nil, errors.New(a.Error)
		}
		return a.Texts, nil
	}
}
