// Package helm finds, copies and renders charts with the user's helm.
package helm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/transformers/values"
)

// ErrNoHelm says what to install.
var ErrNoHelm = errors.New("helm is not on PATH; install Helm 3 or 4")

// A Template is a call of `helm template`, but for the last of its values.
type Template struct {
	Chart                         *Chart
	Files                         []ValuesFile
	Release, Namespace            string
	SkipSchema                    bool // for the report: the chart lacks a schema, as Chart.LacksSchema says
	IsUpgrade                     bool // render as `helm upgrade` does, and not as `helm install`
	Server                        Server
	Parameters                    []Parameter // stronger than all values
	HasTests, HasCRDs, SkipsHooks bool
	SkipsValidation               bool    // of the values against the chart's schema
	Series                        *Series // may be nil
}

// A Server is what a chart may ask of the API server. It is empty if that is not known.
type Server struct {
	Version string
	APIs    []string // each as group/version, or group/version/Kind
}

// A ValuesFile is given by its absolute path. One that cannot be read again, such as a pipe, is given by its text.
type ValuesFile struct {
	Path string
	Text []byte
}

// Render returns the chart's objects. The values and the render pass through pipes alone.
func (t Template) Render(lastValues []byte) ([]*yaml.Node, error) {
	args := []string{
		"template", "--namespace=" + t.Namespace,
		fmt.Sprint("--is-upgrade=", t.IsUpgrade), fmt.Sprint("--skip-tests=", !t.HasTests), fmt.Sprint("--no-hooks=", t.SkipsHooks),
		fmt.Sprint("--include-crds=", t.HasCRDs),
	}
	if t.Server.Version != "" {
		args = append(args, "--kube-version="+t.Server.Version)
	}
	for apis := range slices.Chunk(t.Server.apisAndKinds(), 500) { // the system bounds the length of an argument
		args = append(args, "--api-versions="+strings.Join(apis, ","))
	}
	if t.SkipsValidation {
		args = append(args, "--skip-schema-validation")
	}
	for _, parameter := range t.Parameters {
		args = append(args, parameter.flag())
	}
	inputs := [][]byte{lastValues}
	for _, file := range t.Files {
		if file.Path == "" {
			inputs = append(inputs, file.Text)
			file.Path = fmt.Sprintf("/dev/fd/%d", len(inputs)+1)
		}
		args = append(args, `--values="`+strings.ReplaceAll(file.Path, `"`, `""`)+`"`) // helm reads the flag as a line of CSV
	}
	call := helmCall{args: append(args, "--values=-", "--", t.Release, t.Chart.path), inputs: inputs, tempDir: t.Chart.folder}
	out, err := t.Chart.cache.render(t.Chart, call, t.Series)
	if reason, isHelms := errors.AsType[helmError](err); isHelms {
		return nil, t.withoutValues(reason, lastValues)
	} else if err != nil {
		return nil, err
	}
	return parseRender(out)
}

func parseRender(out []byte) ([]*yaml.Node, error) {
	var budget limit.Budget
	if err := budget.Spend(out); err != nil {
		return nil, fmt.Errorf("%w: %w", values.ErrCannotRender, err)
	}
	objects, err := stream.Cut(out, 1).VisitedObjects()
	if err != nil { // which might quote the render
		return nil, errors.New("what the chart renders is not a stream of manifests; `helm template` shows it")
	}
	if err := budget.SpendParsed(objects...); err != nil {
		return nil, fmt.Errorf("%w: %w", values.ErrCannotRender, err)
	}
	for _, object := range objects {
		keepLastValues(object)
	}
	return objects, nil
}

// IsHelm3 tells whether the helm on PATH is Helm 3, and not Helm 4.
func IsHelm3() (bool, error) {
	var scope process.Scope
	defer scope.Close()
	version, err := helmCall{args: []string{"version", "--short"}, tempDir: os.TempDir()}.run(&scope)
	return bytes.HasPrefix(version, []byte("v3.")), err
}

// A Pull is a call of `helm pull`.
type Pull struct {
	Repository string // the address of a repository or a registry; empty if Chart says where it is
	Chart      string
	Version    string // may be empty
}

// Into returns the path of the chart's archive, in a temporary folder that it makes in parent, as Scope.TempDir does.
func (p Pull) Into(scope *process.Scope, parent string) (string, error) {
	if strings.HasPrefix(p.Repository, "oci://") {
		p.Chart = strings.TrimSuffix(p.Repository, "/") + "/" + p.Chart
		p.Repository = ""
	}
	folder, folderErr := scope.TempDir(parent)
	tempDir, err := scope.TempDir(parent)
	if err := cmp.Or(folderErr, err); err != nil {
		return "", err
	}
	args := []string{"pull", "--destination=" + folder, "--repo=" + p.Repository, "--version=" + p.Version, "--", p.Chart}
	if _, err := (helmCall{args: args, tempDir: tempDir, mayPrompt: true}).run(scope); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(folder)
	if err != nil || len(entries) != 1 {
		return "", cmp.Or(err, errors.New("helm pull has saved no archive"))
	}
	return filepath.Join(folder, entries[0].Name()), nil
}

// A helmCall is one run of the helm on PATH.
type helmCall struct {
	args      []string
	inputs    [][]byte // its stdin, and then its descriptors from 3 on
	tempDir   string
	mayPrompt bool // through a helper for credentials
}

// run returns helm's stdout, within the bounds of package limit.
func (c helmCall) run(scope *process.Scope) ([]byte, error) {
	stdout, stderr := &process.Buffer{Limit: limit.Output, WhenFull: limit.OfOutput()}, &process.Buffer{Limit: 1 << 20}
	cmd := exec.Command("helm", c.args...)
	cmd.Env = append(os.Environ(), "TMPDIR="+c.tempDir, process.GoMemoryLimit(), "GOTRACEBACK=single")
	cmd.Env = append(cmd.Env, "HELM_DEBUG=false") // with it, an error comes with the render
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	for i, text := range c.inputs {
		if i == 0 {
			cmd.Stdin = bytes.NewReader(text)
			continue
		}
		pipe, err := pipeOf(text)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", values.ErrCannotRender, err)
		}
		defer pipe.Close()
		cmd.ExtraFiles = append(cmd.ExtraFiles, pipe)
	}
	start := scope.Start
	if c.mayPrompt {
		start = scope.StartOnTerminal
	}
	child, err := start(cmd)
	if err == nil {
		err = child.Bound(limit.Time, child.Wait)
	}
	exit, hasFailed := errors.AsType[*exec.ExitError](err)
	switch crash := process.Crash(stderr.Text); {
	case stdout.IsFull:
		err = stdout.WhenFull
	case err == nil:
		return stdout.Text, nil
	case errors.Is(err, exec.ErrNotFound):
		err = ErrNoHelm
	case hasFailed && limit.Is(crash):
		err = crash
	case hasFailed && crash != nil:
		return nil, fmt.Errorf("helm: %w", crash)
	case hasFailed && exit.Exited() && len(stderr.Text) > 0:
		return nil, helmError(helmsReason(string(stderr.Text)))
	default:
		err = fmt.Errorf("helm: %w", err)
	}
	return nil, fmt.Errorf("%w: %w", values.ErrCannotRender, err)
}

// pipeOf returns the end from which a text can be read.
func pipeOf(text []byte) (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err == nil {
		go func() {
			_, _ = writer.Write(text) // it fails only if helm has stopped, which is reported
			_ = writer.Close()
		}()
	}
	return reader, err
}
