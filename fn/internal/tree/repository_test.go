package tree

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWithChangesOnlyTheNewRepository(t *testing.T) {
	path := filepath.Join(RealPath(t.TempDir()), "a.yaml")
	if err := os.WriteFile(path, []byte("a: old"), 0o600); err != nil {
		t.Fatal(err)
	}
	files, err := Read([]string{filepath.Dir(path)}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	repository := RepositoryOf(files)
	for want, r := range map[string]*Repository{"a: old": repository, "a: new": repository.With(Texts{path: []byte("a: new")})} {
		if read, listed := r.TextOf(path), string(r.Files[0].Text()); read != want || listed != want {
			t.Errorf("read %q and listed %q, want %q", read, listed, want)
		}
	}
}
