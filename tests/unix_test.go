//go:build unix

package tests

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"github.com/creack/pty"

	"placement.fn/set-placement/fn"
	"placement.fn/set-placement/tests/internal/example"
)

const csi = example.Example("../examples/csi-on-k0s")

func TestInPlaceKeepsModesAndLinksAndOtherFiles(t *testing.T) {
	e, link := csi.Copy(t), filepath.Join(t.TempDir(), "link.yaml")
	must(t, os.Chmod(e.Path("input.yaml"), 0o640))
	must(t, os.Symlink(e.Path("input.yaml"), link))
	before, err := os.Stat(e.Path("expected.yaml"))
	must(t, err)

	output(t, "", "--profile", "k0s", "--reversible=false", "--in-place", link, e.Path("expected.yaml"))
	assertSame(t, e.Read(t, "input.yaml"), e.Read(t, "expected.yaml"))
	if info, err := os.Stat(link); err != nil || info.Mode() != 0o640 {
		t.Errorf("the mode is not kept: %v, %v", info, err)
	}
	if after, err := os.Stat(e.Path("expected.yaml")); err != nil || !os.SameFile(before, after) || !after.ModTime().Equal(before.ModTime()) {
		t.Errorf("a file that did not change was written: %v", err)
	}
}

func TestAFailedInPlaceLeavesEveryFileWhole(t *testing.T) {
	const command = "set-placement --profile k0s --in-place"
	input := csi.Read(t, "input.yaml")
	for cause, script := range map[string]string{
		"b.yaml: file too large; no file was changed": "trap '' XFSZ; ulimit -f 16; " + command + " .",
		"c.yaml: no such file or directory":           "ln -s nowhere c.yaml; " + command + " .",
		"stdout: no space left on device":             command + " --diff . >/dev/full",
		"--report: no/where: no such file":            command + " --report no/where .",
		"b.yaml: it is read-only":                     "chmod a-w b.yaml; " + command + " .",
		"b.yaml: it has another hard link":            "ln b.yaml c.txt; " + command + " .",
		"c/a.yaml: it is a link to a file outside c":  "mkdir c; ln -s ../a.yaml c; " + command + " c b.yaml",
		"--in-place: c.yaml: not a regular file":      "mkfifo c.yaml; " + command + " a.yaml c.yaml",
	} {
		t.Run(cause, func(t *testing.T) {
			dir := example.Example(t.TempDir())
			files := map[string]string{"a.yaml": input, "b.yaml": input + strings.Repeat("# filler\n", 5000)}
			for file, text := range files {
				dir.Write(t, file, text)
			}
			cmd := exec.Command("sh", "-c", script+"; status=$?; rm -rf c c.*; exit $status")
			cmd.Dir = string(dir)
			if said, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(said), "error: "+cause) {
				t.Errorf("it exited with %d, and said\n%s", cmd.ProcessState.ExitCode(), said)
			}
			assertHoldsOnly(t, dir, files)
		})
	}
}

func assertHoldsOnly(t *testing.T, dir example.Example, files map[string]string) {
	t.Helper()
	for file, text := range files {
		assertSame(t, dir.Read(t, file), text)
	}
	if left, err := os.ReadDir(string(dir)); err != nil || len(left) != len(files) {
		t.Errorf("it left %d files of %d, %v", len(left), len(files), err)
	}
}

func TestInPlacePassesOverAPipe(t *testing.T) {
	e := csi.Copy(t)
	must(t, syscall.Mkfifo(e.Path("pipe.yaml"), 0o644))
	output(t, "", "--profile", "k0s", "--reversible=false", "--in-place", string(e))
	assertSame(t, e.Read(t, "input.yaml"), e.Read(t, "expected.yaml"))
}

// The nodes are read after the manifests, so whoever supplies them can edit a file in mid-run.
func TestInPlaceKeepsAnEditMadeDuringTheRun(t *testing.T) {
	dir, input := example.Example(t.TempDir()), csi.Read(t, "input.yaml")
	dir.Write(t, "a.yaml", input)
	dir.Write(t, "b.yaml", input)
	text := strings.NewReader(csi.Read(t, "nodes.yaml"))
	nodes := readerFunc(func(buffer []byte) (int, error) {
		dir.Write(t, "b.yaml", input+"# mine\n")
		return text.Read(buffer)
	})
	var stderr strings.Builder
	status := fn.Main([]string{"--profile", "k0s", "--nodes", "-", "--in-place", string(dir)}, nodes, io.Discard, &stderr)
	if status != 2 || !strings.Contains(stderr.String(), "b.yaml: it was edited during the run; no file was changed") {
		t.Errorf("it exited with %d, and said\n%s", status, &stderr)
	}
	assertHoldsOnly(t, dir, map[string]string{"a.yaml": input, "b.yaml": input + "# mine\n"})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) {
	return f(buffer)
}

func TestTheNextRunFinishesAKilledOne(t *testing.T) {
	dir, files := manyInputs(t)
	signalOnceItDrafts(t, dir, syscall.SIGKILL)
	living := fmt.Sprintf(".set-placement-%d-1", os.Getppid())
	dir.Write(t, living, "another run's")
	output(t, "", "--profile", "k0s", "--reversible=false", "--in-place", string(dir))
	for file := range files {
		files[file] = csi.Read(t, "expected.yaml")
	}
	files[living] = "another run's"
	assertHoldsOnly(t, dir, files)
}

func TestAnInterruptChangesEveryFileOrNone(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT} {
		dir, files := manyInputs(t)
		if said, finished := signalOnceItDrafts(t, dir, signal); finished {
			for file := range files {
				files[file] = csi.Read(t, "expected.yaml")
			}
		} else {
			assertSame(t, said, "error: interrupted; no file was changed\n")
		}
		assertHoldsOnly(t, dir, files)
	}
}

func manyInputs(t *testing.T) (example.Example, map[string]string) {
	t.Helper()
	dir, files := example.Example(t.TempDir()), map[string]string{}
	for i := range 300 {
		files[fmt.Sprint(i, ".yaml")] = csi.Read(t, "input.yaml")
		dir.Write(t, fmt.Sprint(i, ".yaml"), csi.Read(t, "input.yaml"))
	}
	return dir, files
}

func signalOnceItDrafts(t *testing.T, dir example.Example, signal os.Signal) (said string, finished bool) {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("set-placement", "--profile", "k0s", "--accept", "released", "--reversible=false", "--in-place", string(dir))
	cmd.Stderr = &stderr
	must(t, cmd.Start())
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for len(done) == 0 {
		if drafts, _ := filepath.Glob(dir.Path(".set-placement-*")); len(drafts) > 0 {
			_ = cmd.Process.Signal(signal) // it may have ended
			break
		}
	}
	err := <-done
	return stderr.String(), err == nil
}

func TestCheckOnATerminal(t *testing.T) {
	const width = 60
	show := func(noColor string) string {
		cmd := exec.Command("set-placement", "check", "--profile", "k0s", csi.Path("input.yaml"))
		cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR="+noColor)
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: width, Rows: 24})
		must(t, err)
		defer terminal.Close()
		shown, _ := io.ReadAll(terminal) // it ends with an error, when the program closes its side
		must(t, cmd.Wait())
		return string(shown)
	}
	coloured, plain := show(""), show("1")
	if coloured == plain || strings.Contains(plain, "\x1b") {
		t.Errorf("with NO_COLOR:\n%q\nand without:\n%q", plain, coloured)
	}
	assertSame(t, regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(coloured, ""), plain)
	for line := range strings.SplitSeq(plain, "\r\n") {
		if utf8.RuneCountInString(line) > width {
			t.Errorf("too wide: %s", line)
		}
	}
}
