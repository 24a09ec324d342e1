package document

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// Each case sets the node at path to value, which is JSON, or removes it if there is no value.
var spliceCases = []struct{ name, text, path, value, want string }{
	{
		"a new item leaves comments, blank lines and quotes alone",
		"# head\na:   'x'  # why\n\nlist:\n- one # first\n\n# about b\nb: \"y\"\n", "list.1", `"two"`,
		"# head\na:   'x'  # why\n\nlist:\n- one # first\n- two\n\n# about b\nb: \"y\"\n",
	},
	{
		"new lines follow the file's indentation",
		"a:\n    b:\n      -   c: 1\n", "a.d", `[{"e": {"f": "g"}, "h": "i"}]`,
		"a:\n    b:\n      -   c: 1\n    d:\n      -   e:\n              f: g\n          h: i\n",
	},
	{"new lines end as the others do", "a: 1\r\n", "b", `["c"]`, "a: 1\r\nb:\r\n- c\r\n"},
	{"a missing final line break stays missing", "a: 1", "b", `"c"`, "a: 1\nb: c"},
	{"a text at the very end gains no line break from a new item", "a:\n- b: | # c\n    x", "a.1", `"z"`, "a:\n- b: |- # c\n    x\n- z"},
	{"a comment on a line of its own outlives its entry", "a:\n  # note\n  b: 1\nc: 2\n", "a", "", "  # note\nc: 2\n"},
	{"the entry after a dash gives way to the next", "- a: 1\n  b: 2\n", "0.a", "", "- b: 2\n"},
	{"a changed scalar keeps its quotes and its comment", "a: 'x' # c\n", "a", `"y"`, "a: 'y' # c\n"},
	{"a null field becomes a list", "a: # none\nb: 1\n", "a", `["x"]`, "a: # none\n- x\nb: 1\n"},
	{"and keeps its comment when it is emptied", "a: # none\n- x\nb: 1\n", "a", "[]", "a: [] # none\nb: 1\n"},
	{"an empty flow list becomes a block", "a: []\n", "a", `["x"]`, "a:\n- x\n"},
	{
		"a folded scalar with a deeper line is not written again",
		"a: >\n  one\n    two\n  three\n", "b", `"c"`, "a: >\n  one\n    two\n  three\nb: c\n",
	},
	{"kept trailing blank lines stay in their scalar", "a: |+\n  x\n\n", "b", `"c"`, "a: |+\n  x\n\nb: c\n"},
	{"and gain none when what followed them goes", "a: |+\n  x\n\nb: 1\n\n\nc: 2\n", "b", "", "a: |+\n  x\n\nc: 2\n"},
	{"a line of a scalar is no comment", "a: |\n  # x\nb: 1\n", "a", "", "b: 1\n"},
	{
		"a tag's handle holds for the whole document",
		"%TAG !k! tag:yaml.org,2002:\n---\na: !k!str 1\n", "b", "2", "%TAG !k! tag:yaml.org,2002:\n---\na: !k!str 1\nb: 2\n",
	},
	{"an omitted value in brackets stays null", "a: {x: , y: 1}\n", "a.z", `"w"`, "a: {x: , y: 1, z: w}\n"},
	{
		"strings that look like something else are quoted",
		"a: 1\n", "b", `["yes", "on", "", "1", "null", "x: y", "#"]`,
		"a: 1\nb:\n- \"yes\"\n- \"on\"\n- \"\"\n- \"1\"\n- \"null\"\n- \"x: y\"\n- \"#\"\n",
	},
	{"flow style stays flow", "{a: [x], b: 1}\n", "a.1", `{"k": "v"}`, "{a: [x, {k: v}], b: 1}\n"},
	{"the last entry in brackets takes its comma along", "a: {b: 1, c: 2}\n", "a.c", "", "a: {b: 1}\n"},
	{"compact JSON stays compact", `{"a":"\/\ud83d\ude00"}`, "b", `{"c": [1]}`, `{"a":"\/\ud83d\ude00","b":{"c":[1]}}`},
	{
		"indented JSON keeps its indentation",
		"{\n\t\"a\": 1\n}\n", "b", `["c"]`, "{\n\t\"a\": 1,\n\t\"b\": [\n\t\t\"c\"\n\t]\n}\n",
	},
	{"editing an anchor leaves its aliases' meaning", "a: &x\n- 1\nb: *x\n", "a.1", "2", "a: &x\n- 1\n- 2\nb:\n- 1\n"},
	{"removing an anchor writes its aliases out", "a: &x {k: v}\nb: *x\n", "a", "", "b:\n  k: v\n"},
	{"editing an alias leaves its anchor", "a: &x [1]\nb: *x\n", "b.1", "2", "a: &x [1]\nb:\n- 1\n- 2\n"},
	{
		"a key beside a merge key keeps what was inherited",
		"a: &x\n  list: [1]\nb:\n  <<: *x\n", "b.list.1", "2", "a: &x\n  list: [1]\nb:\n  <<: *x\n  list:\n  - 1\n  - 2\n",
	},
	{
		"null cancels an inherited map",
		"a: &x\n  m: {k: v}\n  n: 1\nb:\n  <<: *x\n", "b.m", "", "a: &x\n  m: {k: v}\n  n: 1\nb:\n  <<: *x\n  m: null\n",
	},
	{
		"a literal scalar changes in just the lines that differ",
		"a: | # c\n    one\n\n    three\n", "a", `"one\n\ntwo\nthree\n"`, "a: | # c\n    one\n\n    two\n    three\n",
	},
	{
		"so does a double-quoted one, whatever its escapes and folds",
		"a: \"\\u00e9 one\\n\\\n  \\ two\n  words\\nthree\"\n", "a", `"é one\nnew\n two words\nlast"`,
		"a: \"\\u00e9 one\\nnew\\n\\\n  \\ two\n  words\\nlast\"\n",
	},
	{"columns count characters", "é: {ü: 1}\n", "é.b", "2", "é: {ü: 1, b: 2}\n"},
}

func TestRewrite(t *testing.T) {
	for _, c := range spliceCases {
		t.Run(c.name, func(t *testing.T) {
			doc := parsed(t, c.text)
			var value *yaml.Node
			if c.value != "" {
				value = unwritten(parsed(t, c.value).Value)
			}
			got, err := doc.Rewrite(set(doc.Value, strings.Split(c.path, "."), value))
			if err != nil || string(got) != c.want {
				t.Errorf("got %q, %v\nwant %q", got, err, c.want)
			}
		})
	}
}

// The fuzz target lets the splicer refuse. In ordinary layouts it must not.
func TestRewriteServesOrdinaryLayouts(t *testing.T) {
	for _, c := range spliceCases {
		doc := parsed(t, c.text)
		for seed := range uint64(200) {
			want := mutate(doc.Value, rand.New(rand.NewPCG(seed, 0)))
			if _, err := doc.Rewrite(want); err != nil && len(want.Content) > 0 { // an object never loses all its keys
				t.Errorf("%q, seed %d: %v", c.text, seed, err)
				break
			}
		}
	}
}

func TestAnEntryComesBackWithItsComments(t *testing.T) {
	for name, text := range map[string]string{
		"above, inside and after": "a: 1\n# above\nb: # key\n  # inside\n  c: 'x'   # far\n  d: [w] # flow\nz: 2\n",
		"at an odd indent":        "a: 1\nb:\n# odd\n  - c\n      # deep\n  - d\nz:\n  - 2\n",
		"with a heading further":  "a: 1\n\n# heading\n\n# above\nb: c\nz: 2\n",
		"that another entry has":  "a:\n  # same\n  k: 1\nb:\n  # same\n  k: 2\nz: 2\n",
		"on an item's first key":  "a: 1\nb:\n# item\n- k: v # why\n  l: w\nz: 2\n",
	} {
		t.Run(name, func(t *testing.T) {
			doc := parsed(t, text)
			without, err := doc.Rewrite(set(doc.Value, []string{"b"}, nil))
			if err != nil {
				t.Fatal(err)
			}
			entry, later := doc.Value.Content[2:4], parsed(t, string(without))
			for _, n := range entry {
				unplaced(n)
			}
			got, err := later.Rewrite(withContent(later.Value, slices.Insert(slices.Clone(later.Value.Content), 2, entry...)))
			if err != nil || string(got) != text {
				t.Errorf("%q came back as %q, %v", without, got, err)
			}
		})
	}
}

func TestANullGoesWithTheKeyThatItCancelled(t *testing.T) {
	const text = "a: &x\n  n: 1\nb:\n  <<: *x\n"
	doc := parsed(t, text)
	gained, err := doc.Rewrite(set(doc.Value, []string{"a", "m"}, unwritten(parsed(t, "{k: v}").Value)))
	if err != nil || !strings.Contains(string(gained), "m: null") {
		t.Fatalf("got %q, %v", gained, err)
	}
	doc = parsed(t, string(gained))
	if got, err := doc.Rewrite(set(doc.Value, []string{"a", "m"}, nil)); err != nil || string(got) != text {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestANewLiteralKeepsOutTheCommentsBelowIt(t *testing.T) {
	doc, literal := parsed(t, "a: 1\nb:\n      # deep\n  c: 2\n"), word("# one\n\ntwo\n")
	literal.Style = yaml.LiteralStyle
	got, err := doc.Rewrite(set(set(doc.Value, []string{"b"}, nil), []string{"d"}, literal))
	if want := "a: 1\nd: |\n  # one\n\n  two\n# deep\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func parsed(t *testing.T, text string) *Document {
	t.Helper()
	doc, err := Parse([]byte(text), 1)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// unplaced makes nodes new, with their styles and comments.
func unplaced(n *yaml.Node) {
	n.Line, n.Column = 0, 0
	for _, child := range n.Content {
		unplaced(child)
	}
}

// unwritten makes nodes new: with no position and no style.
func unwritten(n *yaml.Node) *yaml.Node {
	n.Line, n.Column, n.Style = 0, 0, 0
	for _, child := range n.Content {
		unwritten(child)
	}
	return n
}

func set(n *yaml.Node, path []string, value *yaml.Node) *yaml.Node {
	if len(path) == 0 {
		return value
	}
	content := slices.Clone(n.Content)
	at, err := strconv.Atoi(path[0])
	if err != nil {
		if at = valueIndex(n, path[0]); at < 0 {
			return withContent(n, append(content, word(path[0]), value))
		}
	}
	if at == len(content) {
		return withContent(n, append(content, value))
	}
	if content[at] = set(content[at], path[1:], value); content[at] == nil {
		content = slices.Delete(content, at+1-width(n), at+1)
	}
	return withContent(n, content)
}

func TestAFoldedTextKeepsTheCommentOfItsHeader(t *testing.T) {
	doc, err := Parse([]byte("values: >- # why\n  a: 1\nnext: 2\n"), 1)
	if err != nil {
		t.Fatal(err)
	}
	got, err := doc.Rewrite(yamltree.With(doc.Value, "values", yamltree.String("a: 2")))
	if want := "values: \"a: 2\" # why\nnext: 2\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
