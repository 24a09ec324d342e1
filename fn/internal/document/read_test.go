package document

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// describeTree writes all that Read promises of a tree.
func describeTree(n *yaml.Node) string {
	if n == nil {
		return "nothing"
	}
	text := fmt.Sprintf("%s %q", n.ShortTag(), n.Value)
	if !yamltree.IsNull(n) {
		text += fmt.Sprintf(" on line %d", n.Line)
	}
	for _, child := range n.Content {
		text += " (" + describeTree(child) + ")"
	}
	return text
}

var blockStyleTexts = []string{
	"a:\n- b: |\n    #!/bin/sh\n\n      c\n    # d\n\n  e: |-\n   f \n   \n   g\nh: |\n  i\n # j\nk: |\n  l\n",
	"a:\n  b: {\n    c: d\n  }\n  e: [\n    f,\n  ]\n  g: h\n",
	"a: 1\nb:\n  c: true\n  d:\n  - x\n  - e: null\n    f: \"1\"\n\n  # c\n  g: {}\nh: 'it'\ni:\n",
	"- a:\r\n    - 0x1\r\n    - []\r\n  b: http://x#y\r\n- - nested\r\n-\r\n  c: 2026-01-01\r\n",
	"a: |\n  # text\n\n  b: c\nd: folded\n  over lines\n\"e\": \"\\n\" # c\nf: [1, {g: -2}]\n",
}

func TestKubectlsYAMLNeedsNoFullParse(t *testing.T) {
	for _, text := range blockStyleTexts {
		if root, _ := new(blockReader).read([]byte(text), 1); root == nil {
			t.Errorf("it is parsed in full:\n%s", text)
		}
	}
}

func FuzzReadAgreesWithParse(f *testing.F) {
	for _, text := range blockStyleTexts {
		f.Add(text)
	}
	for _, text := range []string{
		"a: &x {b: 1}\nc: *x\n", "b: 2\n<<: {b: 1}\n", "a: \"x\nb: y\"\n", "a: 1\n b: 2\n", "a:\n    b: 1\n  c: 2\n", "a: 1\n- b\n",
		"{\"a\": [1, true, null, \"b\"],\n \"c\": {}}", "{a: b}", " ? \n ?", "a:\n!\n b:", "", "a:   #b", "# a\n- b: [c, 'd'] \n  # e\n  f: g  # h\n",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "---") || strings.Contains(text, "...") || strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\r"+oddBreaks) {
			t.Skip("Read takes one document, and counts lines by LF")
		}
		got, err := Read([]byte(text), 7, nil)
		want, wantErr := parseFully([]byte(text), 7)
		if wantErr != nil || err != nil {
			if fmt.Sprint(err) != fmt.Sprint(wantErr) {
				t.Fatalf("got the error %v, want %v", err, wantErr)
			}
		} else if describeTree(got) != describeTree(want.Value) {
			t.Fatalf("got  %s\nwant %s", describeTree(got), describeTree(want.Value))
		}
		assertSameAsFullParser(t, text)
	})
}

// assertSameAsFullParser compares all that the nodes have: positions, styles and comments too.
func assertSameAsFullParser(t interface{ Fatalf(string, ...any) }, text string) {
	got, hasAllComments := new(blockReader).read([]byte(text), 7)
	if got == nil || !hasAllComments {
		return
	}
	want, err := parseFully([]byte(text), 7)
	if err != nil {
		t.Fatalf("%q was read, but the parser says: %v", text, err)
	}
	var compare func(got, want *yaml.Node)
	compare = func(got, want *yaml.Node) {
		a, b := *got, *want
		if a.Content, b.Content = nil, nil; !reflect.DeepEqual(a, b) || len(got.Content) != len(want.Content) {
			t.Fatalf("in %q:\ngot  %+v\nwant %+v", text, *got, *want)
		}
		for i := range got.Content {
			compare(got.Content[i], want.Content[i])
		}
	}
	compare(got, want.Value)
}

func TestTheBlockReaderAgreesWithTheParser(t *testing.T) {
	contents := []string{
		"a:", "b: 1", "c: true", "- d", "- e:", "- f: g", "# h", "# i  ", "", "j: k # l", "- 'm'   # n", "o: |", "p: >-", "q: [r, \"s\"]", "t: {}",
		"- [-u ]", "v: \"w", "x\"", "y: # z", "a: ", "-", "- - b", "name: $(c)#d", "e: {f: g}", "null: Null",
	}
	random := rand.New(rand.NewPCG(1, 0))
	for range *generatedTexts {
		var text strings.Builder
		indent := 0
		for range 1 + random.IntN(8) {
			content := contents[random.IntN(len(contents))]
			text.WriteString(strings.Repeat("  ", indent) + content + []string{"\n", "\n", "\n", "\r\n"}[random.IntN(4)])
			if opens := strings.HasSuffix(content, ":") || strings.ContainsAny(content, "|>"); opens || random.IntN(20) == 0 {
				indent += random.IntN(3)
			} else if random.IntN(3) == 0 {
				indent = random.IntN(indent + 1)
			}
		}
		assertSameAsFullParser(t, text.String())
	}
}

var generatedTexts = flag.Int("texts", 50_000, "how many texts to generate for the block reader")

func TestReadLeavesOutOnlyTheCollectionsOfUnreadKeys(t *testing.T) {
	for _, text := range []string{
		"env:\n- a: b\n\n- c\nlabels:\n  env: prod\n",
		"{\"env\": [{\"a\":\n\"b\"},\n\n\"c\"], \"labels\":\n\n{\"env\": \"prod\"}}",
	} {
		n, err := Read([]byte(text), 1, Unread{"env": true})
		if err != nil {
			t.Fatal(err)
		}
		label := yamltree.Get(n, "labels", "env")
		if !yamltree.IsNull(yamltree.Get(n, "env")) || label.Value != "prod" || label.Line != 6 {
			t.Errorf("got %s", describeTree(n))
		}
	}
}

func TestAKnownEntryIsReadAgainOnceItsTextDiffers(t *testing.T) {
	long := "a:\n" + strings.Repeat("- a-long-item\n", 20)
	d, err := Parse([]byte(long+"b: 1\n"), 1)
	if err != nil {
		t.Fatal(err)
	}
	for text, isKnown := range map[string]bool{"c: 1\n" + long + "b: 2\n": true, long + "- more\nb: 1\n": false, long + "  and more\nb: 1\n": false} {
		got, _ := (&blockReader{known: d.known}).read([]byte(text), 1)
		want, _ := parseFully([]byte(text), 1)
		if !d.isMeaningOf([]byte(text), want.Value) || (yamltree.Get(got, "a") == yamltree.Get(d.Value, "a")) != isKnown {
			t.Errorf("got %s for:\n%s", describeTree(got), text)
		}
	}
}

func TestAReleasedDocumentLeavesNothingToTheNext(t *testing.T) {
	const plain = "a:\n- b\n- c: d\n"
	kept, _ := Parse([]byte(plain), 1)
	want := describeTree(kept.Value)
	released, _ := Parse([]byte(strings.Repeat("# head\n- a: 'b' # line\n  c: [d]\n", 20)), 1)
	released.Release()
	if next, _ := Parse([]byte(plain), 1); describeTree(next.Value) != want || describeTree(kept.Value) != want {
		t.Errorf("got %s and %s, want %s", describeTree(next.Value), describeTree(kept.Value), want)
	}
}
