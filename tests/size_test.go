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
	const limit = 27 << 20
	folder := t.TempDir()
	if output, err := exec.Command("make", "-C", "..", "build", "BIN="+folder).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	info, err := os.Stat(filepath.Join(folder, "set-placement"))
	must(t, err)
	if info.Size() > limit {
		t.Errorf("the program has %d bytes, over the limit of %d; look for <ReflectMethod> in the output of -ldflags=-dumpdep", info.Size(), limit)
	}
}
