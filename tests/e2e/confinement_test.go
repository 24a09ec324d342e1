//go:build e2e && unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

const confinedRelease = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web}
spec:
  chart: {spec: {chart: ./, sourceRef: {kind: GitRepository, name: here}}}
  values: {password: "hunter2{{x", size: 3}
`

const confinedPod = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web}]}}\n"

// chartAtTheRoot returns a repository that is a chart with one template, and has a release of it.
func chartAtTheRoot(t *testing.T, template string) shell {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, dir, ".git/config", "git-token")
	writeFile(t, dir, "Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
	writeFile(t, dir, "templates/all.yaml", template)
	writeFile(t, dir, "release.yaml", confinedRelease)
	return shell{TB: t, dir: dir}
}

func TestARenderIsConfined(t *testing.T) {
	for _, helm := range []string{"helm3", "helm4"} {
		for name, c := range map[string]struct{ template, want string }{
			"git's files":    {`{{ required "it is not there" (.Files.Get ".git/config") }}`, "it is not there"},
			"tpl":            {`{{ tpl .Values.password . }}`, "web/templates/all.yaml:1"},
			"an encoding":    {`{{ fail (print "too short: " (b64enc .Values.password) " " (upper .Values.password)) }}`, "too short: ***"},
			"a YAML error":   {`a: *{{ trunc 7 .Values.password }}`, "unknown anchor '***'"},
			"growing memory": {`{{ $a := "x" }}{{ range until 40 }}{{ $a = print $a $a }}{{ end }}`, "more memory than the limit of 1 GiB"},
			"a huge request": {`{{ repeat 100000000000000 "x" }}`, "more memory than the limit of 1 GiB"},
		} {
			t.Run(helm+"/"+name, func(t *testing.T) {
				useHelm(t, helm)
				said := chartAtTheRoot(t, c.template).run("sh", "-c", "set-placement check --profile eks . 2>&1; test $? = 2")
				leaks := regexp.MustCompile("(?i)hunter|aHVud|git-token|goroutine").MatchString(said)
				if leaks || !strings.Contains(said, c.want) || !strings.Contains(said, "release.yaml") {
					t.Errorf("want %q, got %s", c.want, said)
				}
			})
		}
	}
}

func TestOnlyASchemaThatRefersToAnotherIsLeftOut(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	for _, helm := range []string{"helm3", "helm4"} {
		useHelm(t, helm)
		sh := chartAtTheRoot(t, confinedPod)
		writeFile(t, sh.dir, "db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}")
		writeFile(t, sh.dir, "db/values.schema.json", fmt.Sprintf(`{"$ref": %q}`, server.URL))
		sh.run("sh", "-c", "mkdir charts && tar -czf charts/db.tgz db && rm -r db")
		_, said, ok := sh.try("set-placement", "values", "-v", "--profile", "eks", "--chart", ".")
		if !ok || !strings.Contains(said, "Not checked: the chart's schema") {
			t.Errorf("%s: it said %s", helm, said)
		}
		writeFile(t, sh.dir, "values.schema.json", `{"properties": {"size": {"type": "string"}}}`)
		if _, said, ok := sh.try("set-placement", "check", "--profile", "eks", "."); ok || !strings.Contains(said, "at '/size': got number, want string") {
			t.Errorf("%s: it said %s", helm, said)
		}
	}
	if requests.Load() > 0 {
		t.Errorf("the server got %d requests", requests.Load())
	}
}

func assertEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("it left %v, %v", left, err)
	}
}

func TestASignalLeavesNothing(t *testing.T) {
	for program, args := range map[string][]string{"helm": {"check", "--profile", "eks", "."}, "kubectl": {"snapshot"}} {
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
			bin, temp := t.TempDir(), t.TempDir()
			pipe := filepath.Join(bin, "pipe")
			must(t, syscall.Mkfifo(pipe, 0o600))
			writeFile(t, bin, program, "#!/bin/sh\nsleep 600 > "+pipe+" &\nwait\n")
			cmd := exec.Command("set-placement", args...)
			cmd.Dir = chartAtTheRoot(t, confinedPod).dir
			cmd.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "TMPDIR="+temp)
			must(t, cmd.Start())
			held, err := os.Open(pipe) // it returns once the program's own child runs
			must(t, err)
			must(t, cmd.Process.Signal(signal))
			deadline := time.AfterFunc(time.Minute, func() { t.Errorf("%s outlasts %v", program, signal) })
			_, err = io.ReadAll(held)
			deadline.Stop()
			if cmd.Wait() == nil || err != nil || held.Close() != nil {
				t.Errorf("%s: after %v it ended with %v, and the pipe with %v", program, signal, cmd.ProcessState, err)
			}
			assertEmpty(t, temp)
		}
	}
}

func TestAClosedStdoutLeavesNothing(t *testing.T) {
	useHelm(t, "helm4")
	reader, writer, err := os.Pipe()
	must(t, err)
	defer writer.Close()
	must(t, reader.Close())
	var said strings.Builder
	temp := t.TempDir()
	cmd := exec.Command("set-placement", "check", "--profile", "eks", ".")
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = chartAtTheRoot(t, confinedPod).dir, append(os.Environ(), "TMPDIR="+temp), writer, &said
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 141 || said.Len() > 0 {
		t.Errorf("it ended with %v, and said %s", err, &said)
	}
	assertEmpty(t, temp)
}

func TestASnapshotKeepsThePathOfTheServersAddress(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/k8s/clusters/shop/api/v1/nodes" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `{"kind": "NodeList", "items": [{"metadata": {"name": "shop-1"}}]}`)
	}))
	defer server.Close()
	const config = "{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: '%s/k8s/clusters/shop/'}}]}"
	t.Setenv("KUBECONFIG", writeFile(t, t.TempDir(), "config.yaml", "---\n"+fmt.Sprintf(config, server.URL)))
	if snapshot := (shell{TB: t}).run("set-placement", "snapshot"); !strings.Contains(snapshot, "shop-1") {
		t.Errorf("got %s", snapshot)
	}
}
