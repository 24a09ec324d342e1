package fetch

import (
	"errors"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"placement.fn/set-placement/fn/internal/process"
)

func TestGitAddresses(t *testing.T) {
	for address, want := range map[string]gitAddress{
		"https://git.example/team/repo//deploy/base?ref=v1":  {"https://git.example/team/repo", "deploy/base", "v1"},
		"https://git.example/a/b/repo.git/base?version=next": {"https://git.example/a/b/repo.git", "base", "next"},
		"git::https://git.example/team/repo/base":            {"https://git.example/team/repo", "base", "HEAD"},
		"https://git.example/team/_git/repo/base":            {"https://git.example/team/_git/repo", "base", "HEAD"},
		"github.com/team/repo":                               {"https://github.com/team/repo", ".", "HEAD"},
		"git@git.example:team/repo.git//base":                {"git@git.example:team/repo.git", "base", "HEAD"},
		"ssh://git@git.example:22/team/repo":                 {"ssh://git@git.example:22/team/repo", ".", "HEAD"},
		"file:///team/repo":                                  {},
		"https://git.example/team/repo//../other":            {},
		"https://git.example/team/repo?ref=--option":         {},
	} {
		if got, err := parseGitAddress(address); got != want || (err == nil) != (want != gitAddress{}) {
			t.Errorf("%s: got %v and the error %v, want %v", address, got, err, want)
		}
	}
}

func newStore(t *testing.T, pull bool) *Store {
	t.Helper()
	scope := &process.Scope{}
	t.Cleanup(scope.Close)
	return &Store{Scope: scope, Pull: pull}
}

// newRepository makes PARENT/team/repo, whose base/a.yaml says "first" at the tag v1.0.0, and "second" after that.
func newRepository(t *testing.T) (parent, root string) {
	t.Helper()
	parent = t.TempDir()
	t.Setenv("HOME", parent)
	t.Setenv("XDG_CACHE_HOME", filepath.Join(parent, "cache"))
	script := `mkdir -p team/repo/base && cd team/repo && git init -q && ln -s a.yaml base/link.yaml &&
		save() { echo $1 > base/a.yaml && git add -A && git -c user.name=a -c user.email=a@example.invalid commit -qm $1; } &&
		save first && git tag v1.0.0 && save second`
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = parent
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return parent, filepath.Join(parent, "team", "repo")
}

func checkText(t *testing.T, path string, err error, want string) {
	t.Helper()
	text, readErr := os.ReadFile(path)
	if strings.TrimSpace(string(text)) != want {
		t.Errorf("got %q and the error %v, want %q", text, errors.Join(err, readErr), want)
	}
}

func TestARevisionHasItsOwnFiles(t *testing.T) {
	_, root := newRepository(t)
	store := newStore(t, false)
	files, err := store.Revision(root, "v1.0.0")
	checkText(t, filepath.Join(files.Dir, "base", "link.yaml"), err, "first")
	for _, revision := range []string{"v2.0.0", "1.*", "HEAD:base", "--all"} {
		if _, err := store.Revision(root, revision); !errors.Is(err, errNoRevision) {
			t.Errorf("%s: got the error %v", revision, err)
		}
	}
}

func TestPulling(t *testing.T) {
	parent, root := newRepository(t)
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	routes := http.NewServeMux()
	routes.Handle("/team/", &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + parent, "GIT_HTTP_EXPORT_ALL=1"}})
	routes.Handle("/files/", http.StripPrefix("/files", http.FileServer(http.Dir(root))))
	server := httptest.NewServer(routes)
	defer server.Close()
	pinned := server.URL + "/team/repo//base?ref=v1.0.0"

	if _, err := newStore(t, false).Base(pinned); !errors.Is(err, ErrNotPulled) {
		t.Errorf("without Pull, got the error %v", err)
	}
	store := newStore(t, true)
	base, err := store.Base(pinned)
	checkText(t, filepath.Join(base.Path, "a.yaml"), err, "first")
	base, err = store.Base(server.URL + "/team/repo/base")
	checkText(t, filepath.Join(base.Path, "a.yaml"), err, "second")
	file, err := store.Base(server.URL + "/files/base/a.yaml")
	checkText(t, file.Path, err, "second")
	if _, err := store.File(server.URL + "/files/absent.yaml"); err == nil || !strings.Contains(err.Error(), "404") {
		t.Errorf("for a missing file, got the error %v", err)
	}

	server.Close()
	store = newStore(t, true)
	base, err = store.Base(pinned)
	checkText(t, filepath.Join(base.Path, "a.yaml"), err, "first")
	if _, err := store.Base(server.URL + "/team/repo/base"); err == nil {
		t.Error("a branch was taken from the cache")
	}
}
