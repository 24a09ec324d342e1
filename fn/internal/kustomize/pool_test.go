package kustomize

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"placement.fn/set-placement/fn/internal/process"
)

const pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n"

func newPool(tb testing.TB) *Pool {
	tb.Helper()
	var scope process.Scope
	tb.Cleanup(scope.Close)
	return NewPool(&scope)
}

func buildText(pool *Pool, kustomization string) (string, error) {
	files := filesys.MakeFsInMemory()
	if err := errors.Join(files.WriteFile("/kustomization.yaml", []byte(kustomization)), files.WriteFile("/pod.yaml", []byte(pod))); err != nil {
		return "", err
	}
	built, err := pool.build(job{files: files, root: "/", dir: "/"})
	return string(built), err
}

func TestAWorkerServesOneBuildAfterAnother(t *testing.T) {
	pool := newPool(t)
	if _, err := buildText(pool, "resources: [gone.yaml]"); !strings.Contains(fmt.Sprint(err), "gone.yaml") {
		t.Errorf("got the error %v", err)
	}
	if got, err := buildText(pool, "resources: [pod.yaml]"); got != pod || len(pool.idle) != 1 {
		t.Errorf("got %q and the error %v, with %d workers", got, err, len(pool.idle))
	}
}

func TestAWorkerSeesOnlyItsFiles(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	onDisk := filepath.Join(t.TempDir(), "pod.yaml")
	if err := os.WriteFile(onDisk, []byte(pod), 0o600); err != nil {
		t.Fatal(err)
	}
	pool := newPool(t)
	for _, resource := range []string{server.URL + "/pod.yaml", server.URL + "/team/repo.git//base", onDisk} {
		_, err := buildText(pool, fmt.Sprintf("resources: [%q]", resource))
		if _, isFailure := errors.AsType[BuildError](err); !isFailure || requests.Load() > 0 {
			t.Errorf("%s: got the error %v, and %d requests", resource, err, requests.Load())
		}
	}
}

func BenchmarkSmallBuild(b *testing.B) {
	pool := newPool(b)
	for b.Loop() {
		if _, err := buildText(pool, "resources: [pod.yaml]"); err != nil {
			b.Fatal(err)
		}
	}
}

func TestOnlyALargeRepositoryHasAWorkerWarmedUp(t *testing.T) {
	for kustomizations, want := range map[int]int{kustomizationsPerWorker - 1: 0, kustomizationsPerWorker: 1} {
		pool := newPool(t)
		if err := pool.WarmUp(kustomizations); err != nil || len(pool.idle) != want {
			t.Errorf("%d kustomizations: got %d workers, and the error %v", kustomizations, len(pool.idle), err)
		}
	}
}
