package kustomize

import (
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// jobIn returns a job whose generator reads a file that is not expected.
func jobIn(t *testing.T, root, manifest, setting string) job {
	t.Helper()
	files := filesys.MakeFsInMemory()
	for name, text := range map[string]string{
		"/kustomization.yaml": "{resources: [pod.yaml], configMapGenerator: [{name: settings, files: [setting]}]}", "/pod.yaml": manifest, "/setting": setting,
	} {
		if err := files.WriteFile(root+name, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return job{files: files, root: root, dir: root, expected: []request{textOf(root + "/pod.yaml")}}
}

func TestKustomizeRunsOnceForBuildsThatReadTheSame(t *testing.T) {
	pool := newPool(t)
	for _, c := range []struct {
		name string
		job  job
		runs bool
	}{
		{"the first build", jobIn(t, "/a", pod, "one"), true},
		{"the same", jobIn(t, "/a", pod, "one"), false},
		{"a copy of the repository", jobIn(t, "/b", pod, "one"), false},
		{"an expected file differs", jobIn(t, "/b", pod+"  namespace: '1'\n", "one"), true},
		{"only its quotes differ", jobIn(t, "/b", pod+"  namespace: 1\n", "one"), true},
		{"another file differs", jobIn(t, "/b", pod, "two"), true},
		{"the first build again", jobIn(t, "/c", pod, "one"), false},
	} {
		hasRun := false
		got, err := pool.cache.build(c.job, func(o order, j job) (outcome, []reading, error) {
			hasRun = true
			return pool.run(o, j)
		})
		if err != nil || hasRun != c.runs {
			t.Errorf("%s: kustomize has run: %t; the error is %v", c.name, hasRun, err)
		}
		built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(c.job.files.(filesys.FileSystem), c.job.dir)
		if err != nil {
			t.Fatal(err)
		}
		if want, _ := built.AsYaml(); string(got.Manifests) != string(want) {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got.Manifests, want)
		}
	}
}

func TestABuildThatFailsNamesItsOwnCopy(t *testing.T) {
	pool := newPool(t)
	for _, root := range []string{"/first", "/second"} {
		j := jobIn(t, root, pod, "")
		j.dir += "/gone"
		if _, err := pool.build(j); err == nil || !strings.Contains(err.Error(), root) {
			t.Errorf("%s: got the error %v", root, err)
		}
	}
}
