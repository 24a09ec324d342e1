package kustomize

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"placement.fn/set-placement/fn/internal/limit"
)

// init turns the process into a worker before main starts, so that any program that links this package can be its own worker.
func init() {
	if os.Getenv(workerVariable) == "" {
		return
	}
	stdout := os.Stdout
	isolate()
	if err := serve(os.Stdin, stdout); !errors.Is(err, io.EOF) {
		os.Exit(1)
	}
	os.Exit(0)
}

// isolate takes away kustomize's two ways to the network, an HTTP client and git on PATH, and silences its warnings.
func isolate() {
	http.DefaultTransport = offline{}
	os.Clearenv()
	log.SetOutput(io.Discard)
	os.Stdout, os.Stderr = nil, nil // a write to them only returns an error
}

type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("a build has no network")
}

// serve builds until the parent is gone.
func serve(stdin io.Reader, stdout io.Writer) error {
	parent := parentFiles{FileSystem: filesys.MakeFsInMemory(), requests: json.NewEncoder(stdout), answers: json.NewDecoder(stdin)}
	var out printer
	_, err := stdout.Write([]byte{greeting})
	for err == nil {
		var o order
		if err = parent.answers.Decode(&o); err == nil {
			parent.known = map[request]answer{}
			for _, e := range o.Known {
				parent.known[e.Request] = e.Answer
			}
			err = parent.requests.Encode(message{Outcome: new(outcomeOf(build(parent, o.Dir, &out)))})
		}
	}
	return err
}

func outcomeOf(manifests []byte, err error) outcome {
	if err != nil {
		return outcome{BuildError: BuildError(err.Error())}
	}
	if passed, isPassed := errors.AsType[limit.Error](new(limit.Budget).Spend(manifests)); isPassed {
		return outcome{Limit: passed}
	}
	return outcome{Manifests: manifests}
}

func build(files filesys.FileSystem, dir string, out *printer) (manifests []byte, err error) {
	defer recoverInto(&err)
	options := krusty.MakeDefaultOptions() // which runs no plugin, and no helm
	options.LoadRestrictions = types.LoadRestrictionsNone
	built, err := krusty.MakeKustomizer(options).Run(files, dir)
	if err != nil {
		return nil, err
	}
	return out.print(built)
}

// recoverInto is deferred around kustomize, which panics on some patches that are not valid.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}

// parentFiles asks the parent for Files. Every other method sees an empty file system.
type parentFiles struct {
	filesys.FileSystem
	requests *json.Encoder
	answers  *json.Decoder
	known    map[request]answer
}

func (p parentFiles) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	a, err := p.ask(request{Path: path})
	return a.Dir, a.File, err
}

func (p parentFiles) ReadFile(path string) ([]byte, error) {
	a, err := p.ask(textOf(path))
	return a.Text, err
}

func (p parentFiles) ask(r request) (a answer, err error) {
	a, isKnown := p.known[r]
	if !isKnown {
		if err = p.requests.Encode(message{Request: r}); err == nil {
			err = p.answers.Decode(&a)
		}
	}
	if err == nil && a.Error != "" {
		err = errors.New(a.Error)
	}
	return a, err
}
