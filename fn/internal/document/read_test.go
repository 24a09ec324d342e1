package document

import (
	"fmt"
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
	"a: 1\nb:\n  c: true\n  d:\n  - x\n  - e: null\n    f: \"1\"\n\n  # c\n  g: {}\nh: 'it'\ni:\n",
	"- a:\r\n    - 0x1\r\n    - []\r\n  b: http://x#y\r\n- - nested\r\n-\r\n  c: 2026-01-01\r\n",
	"a: |\n  # text\n\n  b: c\nd: folded\n  over lines\n\"e\": \"\\n\" # c\nf: [1, {g: -2}]\n",
}

func TestKubectlsYAMLNeedsNoFullParse(t *testing.T) {
	for _, text := range blockStyleTexts {
		if readBlockStyle([]byte(text), 1, nil) == nil {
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
		"{\"a\": [1, true, null, \"b\"],\n \"c\": {}}", "{a: b}", "",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "---") || strings.Contains(text, "...") || strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\r"+oddBreaks) {
			t.Skip("Read takes one document, and counts lines by LF")
		}
		got, err := Read([]byte(text), 7, nil)
		want, wantErr := Parse([]byte(text), 7)
		if wantErr != nil || err != nil {
			if fmt.Sprint(err) != fmt.Sprint(wantErr) {
				t.Fatalf("got the error %v, want %v", err, wantErr)
			}
		} else if describeTree(got) != describeTree(want.Value) {
			t.Fatalf("got  %s\nwant %s", describeTree(got), describeTree(want.Value))
		}
	})
}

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
