//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"placement.fn/set-placement/tests/internal/example"
	"placement.fn/set-placement/tests/internal/manifest"
)

// A console block starts with a command, and the rest is what that prints in the example's directory, in a Git checkout of
// the project. A copy of the directory is the root of its own repository, and has the same stdout and exit status.
func TestExamplesShowRealRuns(t *testing.T) {
	useHelm(t, "helm4")
	readmes, err := filepath.Glob(root + "/examples/*/README.md")
	must(t, err)
	runs := 0
	for _, readme := range readmes {
		e := example.Example(filepath.Dir(readme))
		for _, shown := range regexp.MustCompile("(?s)```console\n\\$ ([^\n]*)\n(.*?)```\n").FindAllStringSubmatch(readFile(t, readme), -1) {
			runs++
			stdout, stderr, ok := shell{TB: t, dir: inCheckout(t, e)}.try("sh", "-c", shown[1])
			if stderr+stdout != shown[2] {
				t.Errorf("%s: %s prints\n%s%s", readme, shown[1], stderr, stdout)
			}
			if ofCopy, stderr, isCopyOK := (shell{TB: t, dir: string(e.Copy(t))}).try("sh", "-c", shown[1]); ofCopy != stdout || isCopyOK != ok {
				t.Errorf("%s: in a copy, %s prints\n%s%s", readme, shown[1], stderr, ofCopy)
			}
		}
	}
	if runs == 0 {
		t.Error("no example shows a run")
	}
}

// inCheckout returns the directory of an example in a new Git repository that has all the examples.
func inCheckout(t *testing.T, e example.Example) string {
	t.Helper()
	sh := shell{TB: t, dir: t.TempDir()}
	must(t, os.CopyFS(filepath.Join(sh.dir, "examples"), os.DirFS(root+"/examples")))
	sh.run("git", "init", "--quiet")
	sh.run("git", "remote", "add", "origin", "https://git.example.invalid/set-placement.git")
	return filepath.Join(sh.dir, "examples", e.Name())
}

func TestThePullRequestCheckFailsUntilTheManifestIsMended(t *testing.T) {
	const patch = "manifests/production/cache.yaml"
	e := example.Example(root + "/examples/pull-request-check").Copy(t)
	sh := shell{TB: t, dir: string(e)}
	runner := t.TempDir()
	for name, value := range map[string]string{
		"PRE_COMMIT_HOME": t.TempDir(), "GOBIN": t.TempDir(), "RUNNER_TEMP": runner, "GITHUB_BASE_REF": "main", "GITHUB_STEP_SUMMARY": runner + "/summary.md",
	} {
		t.Setenv(name, value)
	}
	e.Replace(t, patch, "nvme", "ssd")
	sh.run("git", "init", "--quiet")
	sh.run("git", "add", ".")
	sh.run("git", "-c", "user.name=a", "-c", "user.email=a@example.invalid", "commit", "--quiet", "--message=base")
	sh.run("git", "update-ref", "refs/remotes/origin/main", "HEAD")
	sh.run("actionlint")
	must(t, os.Mkdir(e.Path("tools"), 0o755))
	must(t, os.Symlink(abs(t, root), e.Path("tools/set-placement")))

	// GitHub is not at hand, so the job ends by printing the file that it would post.
	steps, posting, _ := strings.Cut(jobScript(t, e.Read(t, ".github/workflows/placement.yaml"), "check"), "gh pr comment ")
	_, comment, _ := strings.Cut(posting, "--body-file ")
	job := []string{"bash", "-eo", "pipefail", "-c", "trap 'cat " + comment + "' EXIT\n" + steps}
	hook := []string{"pre-commit", "run", "--all-files"}

	e.Replace(t, patch, "ssd", "nvme")
	for says, command := range map[string][]string{"### set-placement: fails, with 1 new finding": job, "error no-node": hook} {
		if stdout, stderr, ok := sh.try(command...); ok || !strings.Contains(stdout, says) {
			t.Errorf("%s gave %t and\n%s%s", command[0], ok, stdout, stderr)
		}
	}
	e.Replace(t, patch, "nvme", "ssd")
	sh.run(hook...)
	if stdout := sh.run(job...); !strings.Contains(stdout, "### set-placement: no new finding") {
		t.Errorf("the job would post\n%s", stdout)
	}
}

func TestAnAuthorsJobPassesUntilAWorkloadHasNoNodeSomewhere(t *testing.T) {
	e := example.Example(root + "/examples/portable-bundle").Copy(t)
	sh := shell{TB: t, dir: string(e)}
	t.Setenv("GOBIN", t.TempDir())
	t.Setenv("GITHUB_STEP_SUMMARY", e.Path("summary.md"))
	sh.run("git", "init", "--quiet")
	sh.run("actionlint")
	must(t, os.Mkdir(e.Path("tools"), 0o755))
	must(t, os.Symlink(abs(t, root), e.Path("tools/set-placement")))
	script := jobScript(t, e.Read(t, ".github/workflows/portable.yaml"), "matrix")

	sh.run("bash", "-ec", script)
	e.Replace(t, "deploy/controller.yaml", "kind: Deployment", "kind: DaemonSet")
	_, _, ok := sh.try("bash", "-ec", script)
	if summary := e.Read(t, "summary.md"); ok || !strings.Contains(summary, "| eks | runs |") || !strings.Contains(summary, "| eks | fails |") {
		t.Errorf("the second run gave %t, and the two wrote\n%s", ok, summary)
	}
}

// jobScript returns the commands of a job in a GitHub workflow.
func jobScript(t *testing.T, text, job string) string {
	t.Helper()
	type workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	var script string
	for _, step := range manifest.Read[workflow](t, text)[0].Jobs[job].Steps {
		script += step.Run + "\n"
	}
	return script
}

func TestTheArgoCDPluginRunsUnderDash(t *testing.T) {
	type plugin struct {
		Spec struct {
			Generate struct{ Command, Args []string }
		}
	}
	generate := manifest.Read[plugin](t, codeUnder(t, "docs/helm-flux-argo-cd.md", "An Argo CD plugin"))[0].Spec.Generate
	command := append(append([]string{"dash"}, generate.Command[1:]...), generate.Args...)
	sh := kustomization(t, underKustomize.Read(t, "input.yaml"), "")
	manifest.AssertSamePods(t, sh.run(command...), underKustomize.Read(t, "expected.yaml"))

	must(t, os.Remove(filepath.Join(sh.dir, "input.yaml")))
	if stdout, _, ok := sh.try(command...); ok || stdout != "" {
		t.Errorf("a failed build gave %t and %q, which would prune the application", ok, stdout)
	}
}

func TestAFunctionThatOnlyValidates(t *testing.T) {
	e := underKustomize.Copy(t)
	e.Replace(t, "placement.yaml", "profile: k0s", "profile: none\nnodes: [{name: worker, count: 2}]")
	_, stderr, ok := shell{TB: t, dir: string(e)}.try("kustomize", "build", "--enable-alpha-plugins", "--enable-exec")
	if ok || !strings.Contains(stderr, "error no-node") {
		t.Errorf("got %t and\n%s", ok, stderr)
	}
}
