package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestLinksAreFollowedAsTheStandardLibraryFollowsThem(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.MkdirAll("a/b", 0o700), os.WriteFile("a/file", nil, 0o600), os.Symlink("a/b", "link"), os.Symlink("gone", "dangling"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{".", "a/b/", "a/b/../file", "a/file/x", "link", "link/../file", "link/gone", "dangling", "gone/../a", RealPath("a")} {
		got, err := evalSymlinks(path)
		want, wantErr := filepath.EvalSymlinks(path)
		if got != want || (err == nil) != (wantErr == nil) || errors.Is(err, fs.ErrNotExist) != errors.Is(wantErr, fs.ErrNotExist) {
			t.Errorf("%s: got %q and %v, want %q and %v", path, got, err, want, wantErr)
		}
	}
}

func TestAPortableNameIsTheSameInEachCopy(t *testing.T) {
	fromFolder := &Repository{Tree: Tree{Root: "/work"}, base: "/work/apps"}
	copied := &Repository{Tree: Tree{Root: "/copy"}}
	if here, there := fromFolder.Portable("../base/a.yaml"), copied.Portable("/copy/base/a.yaml"); here != there {
		t.Errorf("got %q and %q", here, there)
	}
	for _, r := range []*Repository{fromFolder, copied} {
		for _, name := range []string{"a.yaml", "./a.yaml", "../../a.yaml", "v1:a.yaml", "/elsewhere/a.yaml", "/copy/a.yaml", "=a", "//a"} {
			if got := r.FromPortable(r.Portable(name)); got != name {
				t.Errorf("%s comes back as %s", name, got)
			}
		}
	}
}
