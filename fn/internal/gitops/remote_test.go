package gitops_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
)

func TestRemoteFilesAreBuiltOnlyWithPull(t *testing.T) {
	served := map[string]string{
		"/pod.yaml":   gitopstest.Pod("remote"),
		"/patch.yaml": "{apiVersion: v1, kind: Pod, metadata: {name: remote}, spec: {nodeName: patched}}",
	}
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		_, _ = w.Write([]byte(served[r.URL.Path]))
	}))
	defer server.Close()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	files := gitopstest.Files{"kustomization.yaml": "resources: ['" + server.URL + "/pod.yaml']\npatches: [{path: '" + server.URL + "/patch.yaml'}]\n"}

	destinations, err := gitopstest.Expand(t, files)
	if err != nil || requests.Load() > 0 || len(destinations[0].Unreached) != 1 || destinations[0].Unreached[0].Flag != "--pull" {
		t.Fatalf("without Pull, got %d requests and the error %v", requests.Load(), err)
	}
	read, _ := tree.Read([]string{"."}, nil, nil)
	options := gitopstest.Options(t)
	options.Remotes.Pull = true
	destinations, err = gitops.Expand(tree.RepositoryOf(read), options, func(int, int) {})
	if err != nil || len(destinations[0].Objects) != 1 {
		t.Fatalf("got the error %v, and left out %v", err, destinations[0].Unreached)
	}
	if pod := destinations[0].Objects[0]; yamltree.Text(pod.Node, "spec", "nodeName") != "patched" || !strings.HasPrefix(pod.File, server.URL) {
		t.Errorf("got %s from %s, without its patch or its address", pod, pod.File)
	}
}
