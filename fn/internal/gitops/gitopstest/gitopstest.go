// Package gitopstest makes small repositories for tests, and expands them.
package gitopstest

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/fetch"
	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gitops/deployers"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
)

// Files has the text of each file by its path. "-> TARGET" is a symbolic link.
type Files map[string]string

// Pod returns a manifest.
func Pod(name string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata: {name: " + name + "}\nspec: {}\n"
}

// FluxKustomization returns a manifest whose source is the repository itself.
func FluxKustomization(name, spec string) string {
	return "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: " + name + ", namespace: flux-system}\n" +
		"spec: {sourceRef: {kind: GitRepository, name: flux-system}, " + spec + "}\n"
}

// Application returns a manifest.
func Application(name, spec string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: " + name + "}\nspec: {" + spec + "}\n"
}

// Expand expands files as the current folder. That folder has a parent which is the test's too.
func Expand(t *testing.T, files Files, exclude ...string) ([]*gitops.Destination, error) {
	t.Helper()
	Enter(t, files)
	read, err := tree.Read([]string{"."}, exclude, nil)
	if err != nil {
		return nil, err
	}
	return gitops.Expand(tree.RepositoryOf(read), Options(t), func(int, int) {})
}

// Enter writes files into a new Git repository, and makes that the current folder.
func Enter(t *testing.T, files Files) {
	t.Helper()
	root := filepath.Join(t.TempDir(), "repo")
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	if files[".git"] == "" {
		check(os.MkdirAll(filepath.Join(root, ".git"), 0o755))
	}
	for name, text := range files {
		path := filepath.Join(root, name)
		text = strings.ReplaceAll(text, "PARENT", filepath.Dir(root))
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			check(os.Symlink(target, path))
		} else {
			check(os.WriteFile(path, []byte(text), 0o755))
		}
	}
	t.Chdir(root)
}

// Pods describes each Pod that the files deploy.
func Pods(t *testing.T, files Files, describe func(*gitops.Destination, manifest.Object) string, exclude ...string) string {
	t.Helper()
	destinations, err := Expand(t, files, exclude...)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, b := range destinations {
		for _, o := range b.Objects {
			if yamltree.Text(o.Node, "kind") == "Pod" {
				lines = append(lines, describe(b, o))
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, " ")
}

// DestinationAndName describes an object as DESTINATION:NAMESPACE/NAME.
func DestinationAndName(b *gitops.Destination, o manifest.Object) string {
	return cmp.Or(b.Name, "files") + ":" + filepath.Join(yamltree.Text(o.Node, "metadata", "namespace"), yamltree.Text(o.Node, "metadata", "name"))
}

// Options has all the deployers, and programs that end with the test.
func Options(t *testing.T) gitops.Options {
	t.Helper()
	scope := &process.Scope{}
	t.Cleanup(scope.Close)
	return gitops.Options{Deployers: deployers.All(), Scope: scope, Remotes: &fetch.Store{Scope: scope}, Workers: kustomize.NewPool(scope)}
}

// Releases returns the releases of the files, with no chart opened.
func Releases(t *testing.T, files Files) []*gitops.Release {
	t.Helper()
	Enter(t, files)
	read, err := tree.Read([]string{"."}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	expansion := gitops.Build(tree.RepositoryOf(read), Options(t))
	if err := expansion.Err(); err != nil {
		t.Fatal(err)
	}
	return expansion.Releases()
}

// CheckValues fails unless the values that helm would be given for a release are the wanted YAML.
func CheckValues(t *testing.T, release *gitops.Release, want string) {
	t.Helper()
	got := helm.Merge(append(slices.Clone(release.BaseValues), release.Values, release.Overrides))
	if !yamltree.Equal(got, yaml.MustParse(want).YNode()) {
		t.Errorf("got the values %s, want %s", yaml.NewRNode(got).MustString(), want)
	}
}
