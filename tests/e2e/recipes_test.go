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

// A console block starts with a command, and the rest is what that prints in the example's directory.
func TestExamplesShowRealRuns(t *testing.T) {
	useHelm(t, "helm4")
	readmes, err := filepath.Glob(root + "/examples/*/README.md")
	must(t, err)
	runs := 0
	for _, readme := range readmes {
		for _, shown := range regexp.MustCompile("(?s)```console\n\\$ ([^\n]*)\n(.*?)```\n").FindAllStringSubmatch(readFile(t, readme), -1) {
			runs++
			sh := shell{TB: t, dir: string(example.Example(filepath.Dir(readme)).Copy(t))}
			if stdout, stderr, _ := sh.try("sh", "-c", shown[1]); stderr+stdout != shown[2] {
				t.Errorf("%s: %s prints\n%s%s", readme, shown[1], stderr, stdout)
			}
		}
	}
	if runs == 0 {
		t.Error("no example shows a run")
	}
}

func TestThePullRequestCheckFailsUntilTheManifestIsMended(t *testing.T) {
	e := example.Example(root + "/examples/pull-request-check").Copy(t)
	sh := shell{TB: t, dir: string(e)}
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	t.Setenv("GOBIN", t.TempDir())
	sh.run("git", "init", "--quiet")
	sh.run("git", "add", ".")
	sh.run("actionlint")
	must(t, os.Mkdir(e.Path("tools"), 0o755))
	must(t, os.Symlink(abs(t, root), e.Path("tools/set-placement")))

	script := jobScript(t, e.Read(t, ".github/workflows/placement.yaml"), "check")
	hosts := map[string][]string{"::error file=manifests/production/cache.yaml": {"bash", "-ec", script}, "error no-node": {"pre-commit", "run", "--all-files"}}
	for says, command := range hosts {
		if stdout, stderr, ok := sh.try(command...); ok || !strings.Contains(stdout, says) {
			t.Errorf("%s gave %t and\n%s%s", command[0], ok, stdout, stderr)
		}
	}
	e.Replace(t, "manifests/production/cache.yaml", "nvme", "ssd")
	for _, command := range hosts {
		sh.run(command...)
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

// recipe returns the first block of code after a heading of the page on hosts.
func recipe(t *testing.T, heading string) string {
	t.Helper()
	found := regexp.MustCompile("(?s)# " + heading + "\n.*?```\\w+\n(.*?)```").FindStringSubmatch(readFile(t, root+"/docs/hosts.md"))
	if found == nil {
		t.Fatalf("docs/hosts.md has no recipe under %s", heading)
	}
	return found[1]
}

func TestTheKustomizeRecipeRunsAsWritten(t *testing.T) {
	sh := shell{TB: t, dir: t.TempDir()}
	writeFile(t, sh.dir, "input.yaml", underKustomize.Read(t, "input.yaml"))
	sh.run("kustomize", "create", "--autodetect")
	manifest.AssertSamePods(t, sh.run("dash", "-ec", recipe(t, "kustomize")), underKustomize.Read(t, "expected.yaml"))
}

func TestTheKptRecipeRunsAsWritten(t *testing.T) {
	sh := shell{TB: t, dir: t.TempDir()}
	input := writeFile(t, sh.dir, "input.yaml", underKustomize.Read(t, "input.yaml"))
	sh.run("kpt", "pkg", "init")
	sh.run("dash", "-ec", recipe(t, "kpt"))
	manifest.AssertSamePods(t, readFile(t, input), underKustomize.Read(t, "expected.yaml"))
}

func TestTheArgoCDPluginRunsUnderDash(t *testing.T) {
	type plugin struct {
		Spec struct {
			Generate struct{ Command, Args []string }
		}
	}
	generate := manifest.Read[plugin](t, recipe(t, "A config management plugin"))[0].Spec.Generate
	command := append(append([]string{"dash"}, generate.Command[1:]...), generate.Args...)
	sh := kustomization(t, underKustomize.Read(t, "input.yaml"), "")
	manifest.AssertSamePods(t, sh.run(command...), underKustomize.Read(t, "expected.yaml"))

	must(t, os.Remove(filepath.Join(sh.dir, "input.yaml")))
	if stdout, _, ok := sh.try(command...); ok || stdout != "" {
		t.Errorf("a failed build gave %t and %q, which would prune the application", ok, stdout)
	}
}

// The steps before clusterctl's own must leave the provider where it looks, with its variables still to be filled in.
func TestTheClusterctlRecipeFillsTheOverrides(t *testing.T) {
	e, home := example.Example(root+"/examples/cluster-api-without-workers"), t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", home)
	sh := shell{TB: t, dir: t.TempDir()}
	writeFile(t, sh.dir, "infrastructure-components.yaml", e.Read(t, "input.yaml"))
	steps, last, _ := strings.Cut(recipe(t, "clusterctl"), "clusterctl init --infrastructure ")
	sh.run("dash", "-ec", steps)
	provider := "infrastructure-" + strings.Replace(strings.TrimSpace(last), ":", "/", 1)
	if got := readFile(t, filepath.Join(home, "cluster-api/overrides", provider, "infrastructure-components.yaml")); got != e.Read(t, "expected.yaml") {
		t.Errorf("got\n%s", got)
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
