// Package source reads a cluster that runs, through the user's kubectl.
package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Kubectl is the one on PATH, with the user's contexts and login plugins. It is only ever asked to read.
type Kubectl struct {
	Context string // empty for the current one

	// With the first request a login plugin may prompt on Stderr, and read the answer from Stdin. Either may be nil.
	Stdin  *os.File
	Stderr io.Writer
}

// A kubectlError is what kubectl printed as it failed.
type kubectlError string

func (e kubectlError) Error() string {
	return "kubectl: " + string(e)
}

// hasReason reports whether the API server refused a request for that reason, such as Forbidden.
func hasReason(err error, reason string) bool {
	said, _ := errors.AsType[kubectlError](err)
	return strings.Contains(string(said), "Error from server ("+reason+")")
}

// get returns the API server's answer for a path.
func (k Kubectl) get(ctx context.Context, path string) ([]byte, error) {
	args := []string{"get", "--raw=" + path}
	if k.Context != "" {
		args = append(args, "--context="+k.Context)
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "kubectl", args...)
	cmd.WaitDelay = time.Second // a login plugin may leave a browser running, which holds the pipes
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if k.Stderr != nil {
		cmd.Stderr = io.MultiWriter(&stderr, k.Stderr)
	}
	if k.Stdin != nil {
		cmd.Stdin = k.Stdin
	}
	err := cmd.Run()
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return stdout.Bytes(), nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("kubectl is not on PATH; install it, or give --nodes a snapshot that was taken elsewhere")
	case cmd.ProcessState == nil:
		return nil, fmt.Errorf("kubectl: %w", err)
	}
	said := strings.Join(strings.Fields(stderr.String()), " ")
	return nil, kubectlError(cmp.Or(said, err.Error()))
}
