package stream

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Each text holds the objects named one and two.
var streamCases = []struct{ name, text string }{
	{"documents", "name: one\n---\nname: two\n"},
	{"CRLF", "name: one\r\n---\r\nname: two\r\n"},
	{"headers, empty documents and comments", "# head\n\n---\n--- # c\nname: one\n---\n# only\n---\nname: two\n---\n"},
	{"end markers and a directive", "name: one\n...\n%YAML 1.1\n---\nname: two\n...\n"},
	{"a tag directive", "%TAG !k! tag:yaml.org,2002:\n# c\n---\nname: one\nx: !k!str 1\n...\n%TAG ! a:\n---\nname: two\n"},
	{"content on a marker's line", "--- {name: one}\n--- {name: two}"},
	{"a marker inside a scalar", "name: one\ntext: |\n  ---\n  name: no\n---\nname: two\n"},
	{"files joined with their byte order marks", "name: one\n\ufeff---\n\ufeffname: two\n"},
	{"a List among documents", "kind: List\nitems:\n- name: one\n---\nname: two\n"},
	{"a List with its kind last", "items:\n  # c\n  - name: one\n\n  -\n    name: two\nkind: List\n"},
	{"a List in a List", "kind: List\nitems:\n- kind: PodList\n  items:\n  - name: one\n- name: two\n"},
	{"a List in flow style", "kind: List\nitems: [{name: one}, {name: two}]\n"},
	{"items that share an anchor", "kind: List\nitems:\n- name: one\n  x: &x [1]\n- name: two\n  x: *x\n"},
	{"a string that runs over an item's dash", "kind: List\nitems:\n- name: one\n  x: \"a\n- b\"\n- name: two\n"},
	{"a JSON List", "{\n  \"kind\": \"List\",\n  \"items\": [{\"name\": \"one\", \"x\": \"}\\\"\"},\n {\"name\": \"two\"}]\n}\n"},
	{"concatenated JSON", `{"name":"one"}{"name":"two"}`},
	{"a JSON array", `[{"name":"one"},{"name":"two"}]`},
}

type rewriter func(*Stream, func(*yaml.Node) (*yaml.Node, string, error)) (Parts, []string, error)

func TestRewriteReachesEveryObjectAndKeepsTheRest(t *testing.T) {
	for _, c := range streamCases {
		t.Run(c.name, func(t *testing.T) {
			want := strings.NewReplacer("one", "new-one", "two", "new-two").Replace(c.text)
			for _, rewrite := range []rewriter{RewriteAndRelease[string], Rewrite[string]} {
				edited, names, err := rewrite(Cut([]byte(c.text), 1), rename)
				if err != nil || string(edited.Bytes()) != want || !slices.Equal(names, []string{"one", "two"}) {
					t.Errorf("got %q with %q, %v\nwant %q", edited.Bytes(), names, err, want)
				}
			}
		})
	}
}

func TestJoinKeepsEveryObject(t *testing.T) {
	for _, first := range streamCases {
		for _, second := range streamCases {
			joined := Join([]Parts{{[]byte(first.text)}, {[]byte(second.text)}}).Bytes()
			if _, names, err := Rewrite(Cut(joined, 1), readName); err != nil || strings.Join(names, " ") != "one two one two" {
				t.Errorf("%q holds %q, %v", joined, names, err)
			}
		}
	}
}

func TestFindParsesOnlyWhatMayBeOfTheKind(t *testing.T) {
	const text = "kind: A\nbroken: [\n---\nkind: B\nname: one\n---\n{kind: B, name: two}\n---\nkind: List\nitems:\n- kind: A\n- kind: B\n  name: three\n"
	var names []string
	for _, object := range Cut([]byte(text), 1).Find([]string{"B"}) {
		names = append(names, valueOf(object, "name").Value)
	}
	if want := []string{"one", "two", "three"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestALargeTextThatBreaksOffIsRefusedAtOnce(t *testing.T) {
	text := strings.Repeat("name: a\nx: "+strings.Repeat("x", 1<<20)+"\n---\n", large>>20) + "name: ["
	_, _, err := Rewrite(Cut([]byte(text), 1), func(object *yaml.Node) (*yaml.Node, string, error) {
		t.Error("a sound document was parsed first")
		return object, "", nil
	})
	if err == nil || !strings.HasPrefix(err.Error(), "line 49: invalid YAML") {
		t.Errorf("got %v", err)
	}
}

func TestErrorsCountLinesFromTheTopOfTheFile(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\n---\nb: 2\n---\nc: [\n":                        "line 5: invalid YAML",
		"a: 1\n---\nkind: List\nitems:\n- a: 1\n- b: : 2\n":   "line 6: invalid YAML",
		"{\"kind\":\"List\",\"items\":[\n{},\n{\"a\" 1 2:}]}": "line 3: invalid YAML",
		"a: 1\n---\nNot Found\n":                              "line 3: want a Kubernetes object",
		"kind: List\nitems: []\nitems: []\n":                  `line 3: duplicate key "items"`,
	} {
		if _, _, err := Rewrite(Cut([]byte(text), 1), readName); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

var crdCases = []struct {
	name, text string
	isCRD      bool
}{
	{"a CRD", "# c\napiVersion: v\nkind: CustomResourceDefinition\nspec:\n  kind: Pod\n", true},
	{"a CRD as an item", "- kind: CustomResourceDefinition\n  spec:\n    a: 1\n", true},
	{"a CRD in JSON", `{"kind": "CustomResourceDefinition", "spec": {"kind": "Pod"}}`, true},
	{"a deeper kind", "kind: Pod\nspec:\n  kind: CustomResourceDefinition\n", false},
	{"two kinds", "kind: CustomResourceDefinition\nkind: Pod\n", false},
	{"a second kind in quotes", "kind: CustomResourceDefinition\n\"kind\": Pod\n", false},
	{"a second kind after a lone CR", "kind: CustomResourceDefinition\nspec: a\rkind: Pod\n", false},
	{"a second kind after a Unicode break", "kind: CustomResourceDefinition\nspec: a\u2028kind: Pod\n", false},
	{"a key that no CRD has", "kind: CustomResourceDefinition\nitems: []\n", false},
	{"a merge key", "spec: 'a\nkind: CustomResourceDefinition\n  '\n<<: {kind: Pod}\n", false},
}

func TestOnlyCRDsArePassedOver(t *testing.T) {
	for _, c := range crdCases {
		if got := outlineOf(piece{text: []byte(c.text)}, strings.HasPrefix(c.text, "- ")).isCRD(); got != c.isCRD {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}

func TestAddResults(t *testing.T) {
	const head, inJSON = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n", `{"apiVersion":"config.kubernetes.io/v1","kind":"ResourceList",`
	for _, c := range []struct{ name, text, want string }{
		{"after the items", head + "items:\n- name: a", head + "items:\n- name: new-a\nresults:\n- new"},
		{"after earlier results", head + "results:\n- old\nitems:\n- name: a\n", head + "results:\n- old\n- new\nitems:\n- name: new-a\n"},
		{"between markers", "---\n" + head + "items: []\n...\n", "---\n" + head + "items: []\nresults:\n- new\n...\n"},
		{"with the items that were missing", head, head + "results:\n- new\nitems: []\n"},
		{"in JSON", inJSON + `"items":[{"name":"a"}]}`, inJSON + `"items":[{"name":"new-a"}],"results":["new"]}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := Cut([]byte(c.text), 1)
			edited, _, err := Rewrite(s, rename)
			if err == nil {
				edited, err = s.ResourceList().AddResults(edited, []*yaml.Node{yaml.NewStringRNode("new").YNode()})
			}
			if err != nil || strings.TrimSuffix(string(edited.Bytes()), "\n") != strings.TrimSuffix(c.want, "\n") {
				t.Errorf("got %q, %v\nwant %q", edited.Bytes(), err, c.want)
			}
		})
	}
}

func TestTheConfigKeepsItsLineBeforeOrAfterTheItems(t *testing.T) {
	const head, items, config = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n", "items:\n- a: 1\n- b: 2\n", "functionConfig: {}\n"
	for text, want := range map[string]int{head + config + items: 3, head + items + config: 6} {
		if got := Cut([]byte(text), 1).ResourceList().FunctionConfig.Line; got != want {
			t.Errorf("%q: got line %d, want %d", text, got, want)
		}
	}
}

func TestRead(t *testing.T) {
	const text = "a: é\n---\nb: 😀\n"
	for name, encoded := range map[string]func(string) (string, error){
		"UTF-8":             unicode.UTF8.NewEncoder().String,
		"UTF-8 with a mark": unicode.UTF8BOM.NewEncoder().String,
		"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
		"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
	} {
		saved, _ := encoded(text)
		if got, err := Read(strings.NewReader(saved), len(saved)); err != nil || !bytes.Equal(got, []byte(text)) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		if _, err := Read(strings.NewReader(saved), len(saved)-1); !errors.Is(err, errTooLarge) {
			t.Errorf("%s, a byte too long: got %v", name, err)
		}
	}
}

func TestReadTakesAPipeOrAFileOfAnySize(t *testing.T) {
	room := 4<<20 - bytes.MinRead
	for _, size := range []int{0, 1, room - 1, room, room + 1, 2 * room} {
		text := bytes.Repeat([]byte("abcdefg"), size)[:size]
		path := filepath.Join(t.TempDir(), "text")
		writeErr := os.WriteFile(path, text, 0o600)
		file, openErr := os.Open(path)
		pipe, writer, pipeErr := os.Pipe()
		if err := errors.Join(writeErr, openErr, pipeErr); err != nil {
			t.Fatal(err)
		}
		go func() {
			_, _ = writer.Write(text) // the reader then lacks some bytes
			_ = writer.Close()
		}()
		for _, source := range []*os.File{file, pipe} {
			if got, err := Read(source, size); errors.Join(err, source.Close()) != nil || !bytes.Equal(got, text) {
				t.Errorf("%s: got %d of %d bytes, and the error %v", source.Name(), len(got), size, err)
			}
		}
	}
}

func TestNextUnindentedAgreesWithASearchLineByLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		text := bytes.Repeat([]byte("abcdefghijk\n "), 10)[random.IntN(100):]
		for range 3 {
			i := random.IntN(len(text) - 2)
			copy(text[i:], []byte{byte(random.IntN(256)), '\n', byte(random.IntN(256))}[random.IntN(2):])
		}
		want := lineEnd(text, 0)
		for want < len(text) && (text[want] == ' ' || text[want] == '\n') {
			want = lineEnd(text, want)
		}
		if got := nextUnindented(text, 0); got != want {
			t.Fatalf("got %d, want %d in %q", got, want, text)
		}
	}
}
