package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/transformers/values"
)

// Limits on one run of helm.
const (
	helmTime   = 2 * time.Minute
	renderSize = 64 << 20
)

// ErrNoHelm says what to install.
var ErrNoHelm = errors.New("helm is not on PATH; install Helm 3 or 4")

// A Template is a call of `helm template`, but for the last of its values.
type Template struct {
	Chart              string // an absolute path, which helm therefore never takes for an address
	Files              []ValuesFile
	Release, Namespace string
	SkipSchema         bool
	IsUpgrade          bool // render as `helm upgrade` does, and not as `helm install`
	Server             Server
}

// A ValuesFile is given by its absolute path. One that cannot be read again, such as a pipe, is given by its text.
type ValuesFile struct {
	Path string
	Text []byte
}

// Render returns the chart's objects, without its tests. The values and the render pass through pipes alone.
func (t Template) Render(lastValues []byte) ([]*yaml.Node, error) {
	args := []string{"template", "--skip-tests", "--namespace=" + t.Namespace}
	if t.IsUpgrade {
		args = append(args, "--is-upgrade")
	}
	if t.SkipSchema {
		args = append(args, "--skip-schema-validation")
	}
	if t.Server.Version != "" {
		args = append(args, "--kube-version="+t.Server.Version)
	}
	if len(t.Server.APIs) > 0 {
		args = append(args, "--api-versions="+strings.Join(t.Server.APIs, ","))
	}
	inputs := [][]byte{lastValues}
	for _, file := range t.Files {
		if file.Path == "" {
			inputs = append(inputs, file.Text)
			file.Path = fmt.Sprintf("/dev/fd/%d", len(inputs)+1)
		}
		args = append(args, `--values="`+strings.ReplaceAll(file.Path, `"`, `""`)+`"`) // helm reads the flag as a line of CSV
	}
	out, err := helm(inputs, append(args, "--values=-", "--", t.Release, t.Chart)...)
	if err != nil {
		return nil, err
	}
	objects, err := stream.Cut(out, 1).VisitedObjects()
	if err != nil { // which might quote the render
		return nil, errors.New("what the chart renders is not a stream of manifests; `helm template` shows it")
	}
	return objects, nil
}

// IsHelm3 tells the one on PATH from Helm 4.
func IsHelm3() (bool, error) {
	version, err := helm(nil, "version", "--short")
	return bytes.HasPrefix(version, []byte("v3.")), err
}

// Pull has helm fetch a chart into a folder, and returns the path of its archive. The version may be empty.
func Pull(chart, version, folder string) (string, error) {
	return PullFrom("", chart, version, folder)
}

// PullFrom is Pull for a chart of the repository or registry at an address.
func PullFrom(repository, chart, version, folder string) (string, error) {
	if strings.HasPrefix(repository, "oci://") {
		chart = strings.TrimSuffix(repository, "/") + "/" + chart
		repository = ""
	}
	if _, err := helm(nil, "pull", "--destination="+folder, "--repo="+repository, "--version="+version, "--", chart); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(folder)
	if err != nil || len(entries) != 1 {
		return "", cmp.Or(err, errors.New("helm pull has saved no archive"))
	}
	return filepath.Join(folder, entries[0].Name()), nil
}

// helm runs the one on PATH. The first input is its stdin, and the others are its descriptors from 3 on.
func helm(inputs [][]byte, args ...string) ([]byte, error) {
	ctx, stop := context.WithTimeout(context.Background(), helmTime)
	defer stop()
	stdout, stderr := &limitedBuffer{limit: renderSize, stop: stop}, &limitedBuffer{limit: 1 << 20, stop: stop}
	cmd := exec.CommandContext(ctx, "helm", args...)
	cmd.Env = append(os.Environ(), "HELM_DEBUG=false") // with it, an error comes with the render
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	for i, text := range inputs {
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
	cmd.WaitDelay = time.Second
	switch err := cmd.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%w: %w", values.ErrCannotRender, ErrNoHelm)
	case stdout.isFull:
		return nil, fmt.Errorf("%w: it gives more than the limit of %d MiB", values.ErrCannotRender, renderSize>>20)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fmt.Errorf("%w: helm takes longer than the limit of %v", values.ErrCannotRender, helmTime)
	case err != nil:
		return nil, fmt.Errorf("helm: %s", cmp.Or(helmsReason(stderr.text.String()), err.Error()))
	}
	return stdout.text.Bytes(), nil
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

// helmsReason leaves out the warnings before the error, which may quote values, and the advice to print the render.
func helmsReason(stderr string) string {
	if _, reason, found := strings.Cut("\n"+stderr, "\nError: "); found {
		stderr = reason
	}
	reason, _, _ := strings.Cut(stderr, "Use --debug flag")
	reason = valueInSchemaError.ReplaceAllString(reason, "${1}its value ${2}")
	return strings.Join(strings.Fields(reason), " ")
}

// valueInSchemaError matches the errors of a chart's schema that quote a value, which may be a password.
var valueInSchemaError = regexp.MustCompile(`(at '[^'\n]*': )'.*' (does not match pattern .*|is not valid [\w-]+).*`)

// A limitedBuffer stops a program that writes too much to it.
type limitedBuffer struct {
	text   bytes.Buffer
	limit  int
	stop   func()
	isFull bool
}

func (b *limitedBuffer) Write(text []byte) (int, error) {
	if b.isFull = b.isFull || b.text.Len()+len(text) > b.limit; b.isFull {
		b.stop()
		return len(text), nil
	}
	return b.text.Write(text)
}
