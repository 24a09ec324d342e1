package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// kustomize starts the program for each build, so its size is time. If any package calls methods by reflection, as
// text/template does, the linker keeps every method and the program grows by 6 MB.
func TestTheProgramStaysSmall(t *testing.T) {
	const limit = 30_000_000
	program := filepath.Join(t.TempDir(), "set-placement")
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", program, "../fn/cmd/set-placement")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as the Makefile has it; with cgo, kustomize links in the loading of Go plugins
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	info, err := os.Stat(program)
	must(t, err)
	if info.Size() > limit {
		t.Errorf("the program has %d bytes, over the limit of %d; look for <ReflectMethod> in the output of -ldflags=-dumpdep", info.Size(), limit)
	}
}
