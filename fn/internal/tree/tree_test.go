package tree

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"placement.fn/set-placement/transformers/bundle"
)

const pod = "{apiVersion: v1, kind: Pod}\n"

type tree map[string]string

// enter writes the files into a new directory, and makes that the current one.
func enter(t *testing.T, files tree) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range files {
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReadClassifies(t *testing.T) {
	type kinds map[string]bundle.Reason
	for _, test := range []struct {
		name    string
		files   tree
		exclude []string
		want    kinds
	}{
		{"only YAML and JSON are listed", tree{"a.yml": pod, "b.txt": pod}, nil, kinds{"a.yml": ""}},
		{"a file with no kind is foreign", tree{"values.yaml": "a: b\n"}, nil, kinds{"values.yaml": bundle.Foreign}},
		{"a hidden folder is counted, but not Git's", tree{"a.yaml": pod, ".b/c.yaml": pod, ".git/d.yaml": pod}, nil,
			kinds{"a.yaml": "", ".b/c.yaml": bundle.Hidden}},
		{"a bare pattern matches at any depth", tree{"a/vendor/b.yaml": pod}, []string{"vendor"}, kinds{"a/vendor/b.yaml": bundle.Excluded}},
		{"one with a slash counts from the top", tree{"a/b/c.yaml": pod, "b/c.yaml": pod}, []string{"b/c.yaml"},
			kinds{"a/b/c.yaml": "", "b/c.yaml": bundle.Excluded}},
		{
			"a kustomization names its patches", tree{"kustomization.yaml": "patches: [{path: a.yaml}]\n", "a.yaml": pod, "b.yaml": pod},
			nil, kinds{"kustomization.yaml": "", "a.yaml": bundle.Patches, "b.yaml": ""},
		},
		{
			"a chart's file is a template only with an action in it",
			tree{"Chart.yaml": "name: a\n", "templates/a.yaml": "{{ .Values.a }}\n", "templates/b.yaml": pod},
			nil, kinds{"Chart.yaml": bundle.Foreign, "templates/a.yaml": bundle.Templates, "templates/b.yaml": ""},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			enter(t, test.files)
			files, err := Read([]string{"."}, test.exclude, nil)
			must(t, err)
			got := kinds{}
			for _, f := range files {
				got[filepath.ToSlash(f.Path)] = f.Kind
			}
			if !maps.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestReplaceChangesAllOrNone(t *testing.T) {
	for _, test := range []struct {
		name      string
		meanwhile func() error // what happens to b.yaml after it was read
		wantError string
		want      tree
	}{
		{"nothing interferes", func() error { return nil }, "", tree{"a.yaml": "new", "b.yaml": "new"}},
		{"one is edited", func() error { return os.WriteFile("b.yaml", []byte("edit"), 0o600) },
			"edited during the run", tree{"a.yaml": pod, "b.yaml": "edit"}},
		{"one is read-only", func() error { return os.Chmod("b.yaml", 0o400) }, "read-only", tree{"a.yaml": pod, "b.yaml": pod}},
		{"one is deleted", func() error { return os.Remove("b.yaml") }, "no file was changed", tree{"a.yaml": pod}},
	} {
		t.Run(test.name, func(t *testing.T) {
			enter(t, tree{"a.yaml": pod, "b.yaml": pod})
			files, err := Read([]string{"."}, nil, nil)
			must(t, err)
			must(t, test.meanwhile())
			err = Replace([]Edit{{File: files[0], Edited: []byte("new")}, {File: files[1], Edited: []byte("new")}})
			if (err == nil) != (test.wantError == "") || err != nil && !strings.Contains(err.Error(), test.wantError) {
				t.Errorf("got the error %v, want %q", err, test.wantError)
			}
			entries, err := os.ReadDir(".")
			must(t, err)
			got := tree{}
			for _, entry := range entries {
				got[entry.Name()] = textOf(entry.Name())
			}
			if !maps.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestPatchedBy(t *testing.T) {
	for _, test := range []struct {
		name, dir, kustomization string
		want                     bool
	}{
		{"a kustomization beside it", "a", "patches: [{path: release.yaml}]", true},
		{"one above it", ".", "patchesStrategicMerge: [a/release.yaml]", true},
		{"one elsewhere in the repository", "b/c", "patches: [{path: ../../a/release.yaml}]", true},
		{"a resource is no patch", "a", "resources: [release.yaml]", false},
		{"another file of that name", "b", "patches: [{path: release.yaml}]", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			enter(t, tree{".git/HEAD": "", "a/release.yaml": pod, test.dir + "/kustomization.yaml": test.kustomization})
			if dir := PatchedBy("a/release.yaml"); (dir != "") != test.want {
				t.Errorf("got %q, want a directory: %v", dir, test.want)
			}
		})
	}
}

func TestPatchedByASiblingWithoutGit(t *testing.T) {
	enter(t, tree{"common/release.yaml": pod, "overlays/prod/kustomization.yaml": "patches: [{path: ../../common/release.yaml}]"})
	t.Chdir("common")
	if PatchedBy("release.yaml") == "" {
		t.Error("the overlay was not found")
	}
}

func TestHasKustomization(t *testing.T) {
	for _, test := range []struct {
		name               string
		files              tree
		wantHas, wantFound bool
	}{
		{"at the top of the repository", tree{".git/HEAD": "", "web/kustomization.yaml": "{}"}, true, true},
		{"a directory without one", tree{".git/HEAD": "", "web/Chart.yaml": "{}"}, false, true},
		{"beside the file, in Git", tree{".git/HEAD": "", "apps/web/kustomization.yaml": "{}"}, false, false},
		{"beside the file, without Git", tree{"apps/web/kustomization.yaml": "{}"}, true, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			enter(t, test.files)
			if has, found := HasKustomization("apps/application.yaml", "web"); has != test.wantHas || found != test.wantFound {
				t.Errorf("got %v and %v, want %v and %v", has, found, test.wantHas, test.wantFound)
			}
		})
	}
}

func TestTreeOf(t *testing.T) {
	enter(t, tree{
		"work/repo/.git/HEAD": "", "work/repo/app/a.yaml": pod, "work/plain/a.yaml": pod, "other/.git/HEAD": "", "other/app/a.yaml": pod, "loose/a.yaml": pod,
	})
	top := RealPath(".")
	for link, target := range map[string]string{
		"work/repo/up": "..", "work/repo/other": "../../other", "work/repo/git": ".git", "work/repo/same": "app", "work/out": "../loose", "shortcut": "loose",
	} {
		must(t, os.Symlink(target, link))
	}
	for _, test := range []struct {
		from, path, wantRoot string
		isRefused            bool
	}{
		{"work/repo/app", ".", "work/repo", false},
		{"work/repo", "same", "work/repo", false},
		{"work/repo", "up/", "work/repo", true},
		{"work/repo", "up/plain", "work/repo", true},
		{"work/repo", "other/app", "work/repo", true},
		{"work/repo", "git", "work/repo", true},
		{"work/repo", top + "/work/repo/up", "work/repo", true},
		{"work/repo", top + "/other/app", "other", false},
		{"work/repo", top + "/shortcut", "loose", false},
		{"work/repo", "../../loose", "loose", false},
		{"work", "plain", "work", false},
		{"work", "repo/up", "work/repo", true},
		{"work", "out", "work", true},
	} {
		t.Chdir(filepath.Join(top, test.from))
		if got, err := Of(test.path); got.Root != filepath.Join(top, test.wantRoot) || (err != nil) != test.isRefused {
			t.Errorf("%+v: got %s and the error %v", test, got.Root, err)
		}
	}
}
