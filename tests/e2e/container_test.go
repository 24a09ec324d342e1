//go:build container

package e2e

import (
	"debug/elf"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"placement.fn/set-placement/tests/internal/example"
	"placement.fn/set-placement/tests/internal/manifest"
)

const (
	image     = "localhost/set-placement:dev"
	goImage   = "localhost/set-placement-go:dev"
	execBlock = "exec:\n        path: set-placement"
)

// usePodman makes the hosts run podman, with settings that also work inside a sandbox: there crun fails on the cgroups,
// and the default limits are above the hard limits.
func usePodman(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, dir, "docker", "#!/bin/sh\nexec podman \"$@\"\n")
	t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Setenv("CONTAINERS_CONF", writeFile(t, dir, "containers.conf", `
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
`))
	t.Setenv("KPT_FN_RUNTIME", "podman")
	t.Setenv("KRM_FN_RUNTIME", "podman")
}

// importGo makes a Go base image of this machine's Go and shell, so that no registry is needed. It returns the flags that
// build with it, from this machine's modules.
func importGo(t *testing.T) string {
	t.Helper()
	sh := shell{TB: t, dir: root}
	sh.run("go", "mod", "download")
	env := strings.Split(sh.run("go", "env", "GOROOT", "GOMODCACHE", "GOCACHE"), "\n")
	files := []string{env[0], "/bin/sh"}
	for _, word := range strings.Fields(sh.run("ldd", "/bin/sh")) {
		if strings.HasPrefix(word, "/") {
			files = append(files, word)
		}
	}
	archive := filepath.Join(t.TempDir(), "go.tar")
	sh.run(append([]string{"tar", "--dereference", "-cf", archive}, files...)...)
	sh.run("podman", "import", "--change", "ENV PATH="+env[0]+"/bin:/bin", "--change", "ENV GOPROXY=off",
		"--change", "ENV GOMODCACHE=/modules", "--change", "ENV GOCACHE=/cache", archive, goImage)
	t.Cleanup(func() { removeImage(t, goImage) })
	return "--network=none --pull=never --layers=false --build-arg GO_IMAGE=" + goImage +
		" -v " + env[1] + ":/modules -v " + env[2] + ":/cache -v " + t.TempDir() + ":/tmp"
}

func removeImage(t *testing.T, name string) {
	t.Helper()
	shell{TB: t}.run("podman", "rmi", name)
}

// withImage returns a copy of an example that calls the image in place of the executable.
func withImage(t *testing.T, e example.Example) example.Example {
	t.Helper()
	switch e = e.Copy(t); e.Host() {
	case example.Kustomize:
		e.Replace(t, "placement.yaml", execBlock, "container:\n        image: "+image)
	case example.Kpt:
		e.Replace(t, "Kptfile", "exec: set-placement", "image: "+image)
	}
	return e
}

func TestImage(t *testing.T) {
	usePodman(t)
	flags := importGo(t)
	build := func(t *testing.T, name, more string) {
		t.Helper()
		shell{TB: t, dir: root}.run("make", "image", "ENGINE=podman", "IMAGE="+name, "VERSION="+version, "IMAGE_FLAGS="+flags+more)
	}
	build(t, image, "")

	t.Run("is small, labelled and stamped", testImageFacts)
	t.Run("runs the examples", testImageOnExamples)
	t.Run("warns once and fails the build", testImageFindings)
	t.Run("serves kpt fn eval and doc", testImageEvalAndDoc)
	t.Run("runs the config of init", testImageWithInit)
	t.Run("runs the commands of the manual", testImageInTheManual)
	t.Run("agrees with the binary and the Helm plugin", testImageAgrees)
	t.Run("builds for arm64", func(t *testing.T) {
		const name = "localhost/set-placement:arm64"
		build(t, name, " --platform linux/arm64 --build-arg BUILDPLATFORM=linux/"+runtime.GOARCH) // podman 4 does not set it for FROM
		defer removeImage(t, name)
		sh := shell{TB: t, dir: t.TempDir()}
		container := strings.TrimSpace(sh.run("podman", "create", "--pull=never", name))
		defer sh.run("podman", "rm", container)
		sh.run("podman", "cp", container+":/set-placement", ".")
		program, err := elf.NewFile(strings.NewReader(readFile(t, filepath.Join(sh.dir, "set-placement"))))
		must(t, err)
		if architecture := sh.run("podman", "inspect", "--format", "{{.Architecture}}", name); program.Machine != elf.EM_AARCH64 || architecture != "arm64\n" {
			t.Errorf("the program is for %v, and the image for %s", program.Machine, architecture)
		}
	})
}

// confined runs the image with less than any host gives it.
func confined(args ...string) []string {
	return append([]string{"podman", "run", "--rm", "-i", "--network=none", "--read-only", "--cap-drop=all", "--user=nobody", image}, args...)
}

var (
	kustomizeBuild   = []string{"kustomize", "build", "--enable-alpha-plugins"}
	kubectlKustomize = []string{"kubectl", "kustomize", "--enable-alpha-plugins"}
	kptRender        = []string{"kpt", "fn", "render", "--image-pull-policy", "never"}
)

func testImageFacts(t *testing.T) {
	sh := shell{TB: t}
	facts := strings.Fields(sh.run("podman", "inspect", "--format", `{{.Size}} {{index .Labels "org.opencontainers.image.version"}}`, image))
	if size, err := strconv.Atoi(facts[0]); err != nil || size > 27<<20 || facts[1] != version {
		t.Errorf("the size and the version are %q", facts)
	}
	if got := sh.run(confined("--version")...); !strings.Contains(got, version) {
		t.Errorf("got %q", got)
	}
}

func testImageOnExamples(t *testing.T) {
	for _, e := range example.All(t, root) {
		e = withImage(t, e)
		sh, expected := shell{TB: t, dir: string(e)}, e.Read(t, "expected.yaml")
		switch e.Host() {
		case example.Kustomize:
			manifest.AssertSamePods(t, sh.run(kustomizeBuild...), expected)
			manifest.AssertSamePods(t, sh.run(kubectlKustomize...), expected)
		case example.Kpt:
			sh.run(kptRender...)
			manifest.AssertSamePods(t, e.Read(t, "input.yaml"), expected)
		default:
			sh.stdin = e.Read(t, "input.yaml")
			got := sh.run("podman", "run", "--rm", "-i", "--network=none", "-v", e.Path("placement.yaml")+":/config:ro", image, "--config", "/config")
			if got != expected {
				t.Errorf("%s: got\n%s", e.Name(), got)
			}
		}
	}
}

func testImageFindings(t *testing.T) {
	assertWarnsOnceAndFails(t, withImage(t, underKustomize), kustomizeBuild...)
	assertWarnsOnceAndFails(t, withImage(t, underKustomize), kubectlKustomize...)
	e := withImage(t, underKpt)
	e.Replace(t, "placement.yaml", "dedicated-controller-pool", "k0s")
	assertWarnsOnceAndFails(t, e, kptRender...)
}

func testImageEvalAndDoc(t *testing.T) {
	e := underKpt.Copy(t)
	sh := shell{TB: t, dir: string(e)}
	sh.run("kpt", "fn", "eval", "--image", image, "--image-pull-policy", "never", "--", "profile=k0s")
	manifest.AssertSamePods(t, e.Read(t, "input.yaml"), underKustomize.Read(t, "expected.yaml"))
	if got := sh.run("kpt", "fn", "doc", "--image", image); !strings.Contains(got, "--profile") {
		t.Errorf("got\n%s", got)
	}
}

func testImageWithInit(t *testing.T) {
	for _, e := range []example.Example{withImage(t, underKustomize), withImage(t, underKpt)} {
		sh := shell{TB: t, dir: string(e), stdin: e.Read(t, "nodes.yaml")}
		e.Write(t, "placement.yaml", sh.run("set-placement", "init", "--nodes", "-"))
		if e.Host() == example.Kustomize {
			sh.stdin = sh.run(kustomizeBuild...)
		} else {
			sh.run(kptRender...)
			sh.stdin = e.Read(t, "input.yaml")
		}
		sh.run("set-placement", "check", "--nodes", "nodes.yaml")
	}
}

func testImageInTheManual(t *testing.T) {
	script := codeUnder(t, "docs/manifests.md", containerHeading)
	sh := folderOfManifests(t)
	if printed := sh.run("dash", "-ec", script); strings.Count(printed, "preferredDuringScheduling") != 2 {
		t.Errorf("want the driver placed by podman and by kustomize, got\n%s", printed)
	}
}

func testImageAgrees(t *testing.T) {
	installHelmPlugin(t)
	input := underKustomize.Read(t, "input.yaml")
	sh := shell{TB: t, dir: newChart(t, input), stdin: input}
	want := sh.run("set-placement", "--profile=k0s")
	if got := sh.run(confined("--profile=k0s")...); got != want {
		t.Errorf("the image gave\n%s", got)
	}
	manifest.AssertSamePods(t, sh.run("helm4", "template", ".", "--post-renderer", "set-placement", "--post-renderer-args=--profile=k0s"), want)
}
