// Package kubectl reads a cluster that runs with the user's kubectl.
package kubectl

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/internal/pattern"
)

// Kubectl is the kubectl on PATH, with the user's contexts and login plugins. It is only ever asked to read.
type Kubectl struct {
	Scope *process.Scope
	Access

	// With the first request a login plugin may prompt on Stderr, and read the answer from Stdin. Either may be nil.
	Stdin  *os.File
	Stderr io.Writer

	// These are set by locate, for a server whose address has a path.
	pathPrefix  string
	serverFlags []string

	namespace string // of the context, which locate also reads; may be empty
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

// serverAddress matches the origin and the path of a kubeconfig's server, which may lack its scheme.
var serverAddress = pattern.Lazy(`^((?:\w+://)?[^/]*)([^?#]*)`)

// locate returns a Kubectl whose requests go where those of `kubectl get` do. Before 1.34, --raw drops the path of the
// server's address, which behind Rancher names the cluster. So the path moves from the address to each request.
func (k Kubectl) locate(ctx context.Context) (Kubectl, error) {
	var config struct {
		Contexts []struct{ Context struct{ Namespace string } }
		Clusters []struct {
			Cluster struct {
				Server        string
				TLSServerName string `json:"tls-server-name"`
			}
		}
	}
	text, err := Kubectl{Scope: k.Scope, Access: k.Access}.run(ctx, "config", "view", "--minify", "--output=json")
	switch {
	case err != nil && strings.Contains(err.Error(), "current-context must exist"): // as in a pod, which has no kubeconfig
		return k, nil
	case err != nil:
		return k, err
	case json.Unmarshal(text, &config) != nil:
		return k, errors.New("what `kubectl config view` printed is not a kubeconfig in JSON")
	}
	if len(config.Contexts) > 0 {
		k.namespace = config.Contexts[0].Context.Namespace
	}
	if len(config.Clusters) == 0 {
		return k, nil
	}
	cluster := config.Clusters[0].Cluster
	parts := serverAddress().FindStringSubmatch(cluster.Server)
	if k.pathPrefix = strings.TrimRight(parts[2], "/"); k.pathPrefix != "" {
		k.serverFlags = []string{"--server=" + parts[1]}
		if cluster.TLSServerName != "" { // which --server would reset
			k.serverFlags = append(k.serverFlags, "--tls-server-name="+cluster.TLSServerName)
		}
	}
	return k, nil
}

// get returns the API server's answer for a path.
func (k Kubectl) get(ctx context.Context, path string) ([]byte, error) {
	return k.run(ctx, append([]string{"get", "--raw=" + k.pathPrefix + path}, k.serverFlags...)...)
}

// run returns kubectl's stdout.
func (k Kubectl) run(ctx context.Context, args ...string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	args = append(args, k.Flags()...)
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("kubectl", args...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if k.Stderr != nil {
		cmd.Stderr = io.MultiWriter(&stderr, k.Stderr)
	}
	if k.Stdin != nil {
		cmd.Stdin = k.Stdin
	}
	child, err := k.Scope.StartOnTerminal(cmd)
	if err == nil {
		defer context.AfterFunc(ctx, child.Kill)()
		err = child.Wait()
	}
	switch {
	case err == nil:
		return stdout.Bytes(), nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("kubectl is not on PATH; install it, or give --nodes a snapshot that was taken elsewhere")
	case cmd.ProcessState == nil, errors.Is(err, process.ErrInterrupted):
		return nil, fmt.Errorf("kubectl: %w", err)
	}
	said := strings.Join(strings.Fields(stderr.String()), " ")
	return nil, kubectlError(cmp.Or(said, err.Error()))
}
