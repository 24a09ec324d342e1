package run

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/finding"
)

const oneNode = "{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 4, pods: 110}}}\n"

func largePod(name string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: " + name + "}, spec: {containers: [{name: c, resources: {requests: {cpu: 3}}}]}}\n"
}

// envWith moves into a new folder that has some files.
func envWith(t *testing.T, files map[string]string) Env {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var scope process.Scope
	t.Cleanup(scope.Close)
	return Env{Context: process.WithScope(t.Context(), &scope), Stdin: strings.NewReader(""), Stderr: io.Discard}
}

func TestWhichPathsAreOneDestination(t *testing.T) {
	for _, c := range []struct {
		paths []string
		want  []finding.Code
	}{
		{[]string{"east/pod.yaml", "west/pod.yaml"}, []finding.Code{finding.Crowded}},
		{[]string{"east"}, nil},
		{[]string{"east", "west"}, []finding.Code{finding.Crowded}},
	} {
		env := envWith(t, map[string]string{".nodes.yaml": oneNode, "east/pod.yaml": largePod("east"), "west/pod.yaml": largePod("west")})
		result, _, err := Check(env, CheckRequest{Manifests: Manifests{Paths: c.paths, Sources: Sources{Nodes: []string{".nodes.yaml"}, Flags: config.AddFlags(pflag.NewFlagSet("", pflag.ContinueOnError))}}})
		if err != nil {
			t.Fatal(err)
		}
		stopping := lists.Keep(result.Findings, result.Gate.Stops)
		if got := lists.Map(stopping, func(f finding.Finding) finding.Code { return f.Code }); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.paths, stopping, c.want)
		}
	}
}

func TestARequestThatCannotBeMetIsRefusedBeforeAnyWork(t *testing.T) {
	env := envWith(t, nil)
	for says, request := range map[string]CheckRequest{
		"--diff needs --fix":   {Diff: true},
		"--fix needs --config": {Fix: true},
	} {
		if _, _, err := Check(env, request); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
