package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"placement.fn/set-placement/tests/internal/example"
	"placement.fn/set-placement/tests/internal/manifest"
)

// asSaved returns a YAML text in the forms that editors, shells and tools give it.
func asSaved(t *testing.T, text string) map[string]string {
	t.Helper()
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	objects := strings.TrimSpace(manifest.JSON(manifest.Read[any](t, text)...))
	return map[string]string{
		"CRLF":              crlf,
		"byte order mark":   "\ufeff" + text,
		"UTF-16":            utf16,
		"no final break":    strings.TrimSpace(text),
		"end markers":       strings.ReplaceAll(text, "---\n", "...\n---\n") + "...\n",
		"empty documents":   "---\n---\n# only this\n---\n" + text + "---\n",
		"all indented":      regexp.MustCompile(`(?m)^([^-\n]|- )`).ReplaceAllString(text, "   $1"),
		"concatenated JSON": strings.ReplaceAll(objects, "/", `\/`),
		"JSON List":         `{"kind": "List", "items": [` + strings.ReplaceAll(objects, "\n", ",") + "]}",
		"flow style":        "--- # flow\n# not JSON\n" + strings.ReplaceAll(objects, "\n", "\n--- "),
		"merge keys":        "<<: &anchor " + strings.ReplaceAll(objects, "\n", "\n---\n<<: &anchor "),
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	e := example.Example("../examples/csi-on-dedicated-pool")
	verdict := func(e example.Example, input string) string {
		return output(t, input, "check", "-v", "--config", e.Path("placement.yaml"), "--nodes", e.Path("nodes.yaml"))
	}
	clean := verdict(e, e.Read(t, "input.yaml"))
	for form, input := range asSaved(t, e.Read(t, "input.yaml")) {
		t.Run("manifests/"+form, func(t *testing.T) {
			assertSame(t, verdict(e, input), clean)
			placed := output(t, input, "--config", e.Path("placement.yaml"))
			assertSame(t, verdict(e, placed), verdict(e, e.Read(t, "expected.yaml")))
			if strings.HasPrefix(placed, "\ufeff") || strings.Contains(placed, "\x00") {
				t.Error("the output is not plain UTF-8")
			}
		})
	}
	for _, file := range []string{"placement.yaml", "nodes.yaml"} {
		for form, text := range asSaved(t, e.Read(t, file)) {
			t.Run(file+"/"+form, func(t *testing.T) {
				saved := e.Copy(t)
				saved.Write(t, file, text)
				assertSame(t, verdict(saved, e.Read(t, "input.yaml")), clean)
			})
		}
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	for want, input := range map[string]string{
		"line 2000001: the file exceeds the limit of 1000000 documents": strings.Repeat("{}\n---\n", 1_000_001),
		"line 3: the document exceeds the limit of 2000000 keys":        "{}\n---\na: [" + strings.Repeat("1,", 2_000_000) + "]",
	} {
		if r := run(input, "--profile", "kind"); r.status != 2 || r.stdout != "" || !strings.Contains(r.stderr, want) {
			t.Errorf("got %d and %q, want %q", r.status, r.stderr, want)
		}
	}

	sparse := filepath.Join(t.TempDir(), "large.yaml")
	if err := os.WriteFile(sparse, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(sparse, 256<<20+1); err != nil {
		t.Fatal(err)
	}
	want := result{"", "error: " + sparse + ": the input is larger than the limit of 256 MiB\n", 2}
	assertSame(t, fmt.Sprint(run("", "--profile", "kind", sparse)), fmt.Sprint(want))
	must(t, os.Truncate(sparse, 4<<30+1))
	assertSame(t, run("", "init", "--nodes", sparse).stderr, "error: "+sparse+": it is larger than the limit of 4 GiB\n")

	var nodes strings.Builder
	for i := range 100_001 {
		fmt.Fprintf(&nodes, `{"kind":"Node","metadata":{"name":"n%d"}}`, i)
	}
	if r := run(nodes.String(), "init", "--nodes", "-"); r.status != 2 || !strings.Contains(r.stderr, "the limit of 100000 nodes") {
		t.Errorf("got %d and %q", r.status, r.stderr)
	}
}
