package tree

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func repositoryHere(t *testing.T) *Repository {
	t.Helper()
	enter(t, tree{".git/HEAD": "", "apps/a.yaml": pod})
	files, err := Read([]string{"."}, nil, nil)
	must(t, err)
	return RepositoryOf(files)
}

func TestWhereAFileMayBeCreated(t *testing.T) {
	r := repositoryHere(t)
	must(t, os.Symlink(t.TempDir(), "link"))
	must(t, os.Symlink("gone.yaml", "dangling.yaml"))
	for path, want := range map[string]bool{
		"apps/b.yaml": true, "new/folders/b.yaml": true,
		"apps/a.yaml": false, "apps/a.yaml/b.yaml": false, "../b.yaml": false, ".git/b.yaml": false, "apps/.hidden/b.yaml": false,
		"link/b.yaml": false, "link/new/b.yaml": false, "dangling.yaml": false,
	} {
		if got := r.NewFile(filepath.Join(r.Root, path)) != nil; got != want {
			t.Errorf("%s: got %t", path, got)
		}
	}
}

func TestANewFileIsListedBeforeItIsWritten(t *testing.T) {
	r := repositoryHere(t)
	apps := filepath.Join(r.Root, "apps")
	edited := r.With(Texts{filepath.Join(apps, "east", "b.yaml"): []byte("a: b")})
	got := edited.EntriesIn(apps, edited.IsDir)
	if want := []string{"a.yaml", filepath.Join("east", "b.yaml")}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := edited.Unedited().PathsBelow(apps); len(got) != 2 {
		t.Errorf("the disk has %q", got)
	}
}

func TestAFileIsCreatedAndRemovedWithItsFolders(t *testing.T) {
	r := repositoryHere(t)
	path := filepath.Join(r.Root, "apps", "east", "web", "b.yaml")
	creation := Edit{File: r.NewFile(path), Edited: []byte("a: b\n")}

	must(t, os.WriteFile("apps/a.yaml", []byte("edit"), 0o600))
	if err := Replace([]Edit{creation, {File: r.Files[len(r.Files)-1], Edited: []byte("new")}}); err == nil || !isMissing("apps/east") {
		t.Fatalf("a failed run gave %v, or left a folder", err)
	}
	must(t, Replace([]Edit{creation}))
	if err := Replace([]Edit{creation}); err == nil || textOf(path) != "a: b\n" {
		t.Fatalf("a second creation gave %v and %q", err, textOf(path))
	}
	files, err := Read([]string{path}, nil, nil)
	must(t, err)
	must(t, Replace([]Edit{{File: files[0], Removes: true}}))
	if !isMissing("apps/east") || isMissing("apps/a.yaml") {
		t.Errorf("got %q", r.PathsBelow(r.Root))
	}
}
