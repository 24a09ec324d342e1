package mark_test

import (
	"encoding/json"
	"strings"
	"testing"

	"placement.fn/set-placement/fn/internal/mark"
)

const (
	pool       = "nodeSelector:\n  pool: infra\n"
	toleration = "- key: infra\n  operator: Exists\n"
	pin        = "nodeSelector:\n  node-role.kubernetes.io/master: \"\"\n"
)

func write(t *testing.T, path, author, edited string) string {
	t.Helper()
	marked, err := mark.Write(path, mark.Original{Text: []byte(author)}, []byte(edited))
	if err != nil {
		t.Fatal(err)
	}
	return string(marked)
}

func indented(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
}

func TestAMarkIsSmallAndGivesEveryByteBack(t *testing.T) {
	for name, c := range map[string]struct {
		author, edited string
		lines          int
	}{
		"additions":                    {"a: 1 # kept\n", "a: 1 # kept\n" + pool + "tolerations:\n" + toleration, 1},
		"an empty file":                {"", pool, 1},
		"a file of comments":           {"# mine\n", "# mine\n" + pool, 1},
		"an empty map":                 {"{}\n", pool, 1},
		"empty collections":            {"nodeSelector: {}\ntolerations: []\n", pool + "tolerations:\n" + toleration, 1},
		"a null":                       {"nodeSelector: ~\n", pool, 2},
		"a key with no value":          {"nodeSelector:\n", pool, 3},
		"a pin that is replaced":       {pin, pool, 2},
		"a pin that is removed":        {pin + "z: 1\n", "z: 1\n", 2},
		"a pin that was all":           {pin, "{}\n", 2},
		"a pin in brackets":            {"a: 1\nnodeSelector: {role: ''}\n", "a: 1\n", 2},
		"a pin with a comment":         {"nodeSelector:\n  role: '' # why\n", pool, 3},
		"a pin under a comment":        {"a:\n  nodeSelector:\n    # why\n    role: ''\n  z: 1\n", "a:\n  z: 1\n", 3},
		"an indented text":             {"a: |2\n    x\n  y\n", "a: 1\n", 3},
		"a switch":                     {"onMaster: yes\n", "onMaster: false\n", 2},
		"an item that is replaced":     {"tolerations:\n- key: a\n- key: b\n", "tolerations:\n- key: b\n" + toleration, 2},
		"an item equal to the user's":  {"a:\n- x: [1]\n- x: [2]\n", "a:\n- x: [1]\n- x: [2, 1]\n", 1},
		"a text of values":             {"values: |\n  a: 1\n", "values: |\n  a: 1\n" + indented(pool), 1},
		"a new text":                   {"a: 1\n", "a: 1\nvalues: |\n" + indented(pool), 1},
		"a text with a template":       {"affinity: |\n  a: {{ .X }}\n", "affinity: |\n  a: {{ .X }}\n  b: 1\n", 2},
		"two documents":                {"a: 1\n---\nb: 1\n---\nc: 1\n", "a: 1\n" + pool + "---\nb: 1\n---\nc: 2\n", 3},
		"Windows line ends":            {"a: 1\r\n", "a: 1\r\nb: 2\r\n", 1},
		"no last line break":           {"a: 1\ntext: |\n  x", "a: 1\nb: 2\ntext: |\n  x", 1},
		"JSON in a file of YAML":       {`{"a": 1}`, `{"a": 1, "b": 2}`, 1},
		"an alias that is spelled out": {"a: &a\n  x: 1\nb: *a\n", "a: &a\n  x: 1\nb:\n  x: 1\n  y: 2\n", 2},
	} {
		t.Run(name, func(t *testing.T) {
			marked := write(t, "values.yaml", c.author, c.edited)
			original, err := mark.Undo([]byte(marked))
			if err != nil || string(original.Text) != c.author || original.Missing > 0 || strings.Count(marked, mark.Key) != c.lines {
				t.Errorf("%s\ngives %q, %v", marked, original.Text, err)
			}
		})
	}
}

func TestEditsByHandAreCarriedOver(t *testing.T) {
	const patch = "patches:\n- target: {name: a}\n  patch: |\n    kind: A\n    spec:\n      pool: infra\n"
	const term = "terms:\n- matchExpressions:\n  - key: pool\n"
	for name, c := range map[string]struct {
		author, edited, old, new, want string
		missing                        int
	}{
		"a value elsewhere":         {pin + "tag: 1\n", pool + "tag: 1\n", "tag: 1", "tag: 2", pin + "tag: 2\n", 0},
		"a key in a new map":        {"a: 1\n", "a: 1\n" + pool, "infra\n", "infra\n  disk: ssd\n", "a: 1\nnodeSelector:\n  disk: ssd\n", 0},
		"an item in a new list":     {"a: 1\n", "a: 1\nt:\n" + toleration, "t:\n", "t:\n- key: gpu\n", "a: 1\nt:\n- key: gpu\n", 0},
		"an expression in our term": {"a: 1\n", "a: 1\n" + term, "key: pool\n", "key: pool\n  - key: x\n", "a: 1\n" + strings.Replace(term, "pool", "x", 1), 0},
		"a value in a new text":     {"a: 1\n", "a: 1\nv: |\n" + indented(pool), "v: |\n", "v: |\n  b: 2\n", "a: 1\nv: |\n  b: 2\n", 0},
		"a map where the pin stood": {"a: 1\n" + pin, "a: 1\n", "a: 1\n", "a: 1\n" + pool, "a: 1\n" + pool + pin[len("nodeSelector:\n"):], 0},
		"other quotes and order":    {"a: 1\n", "a: 1\nt:\n" + toleration, toleration, "- {operator: 'Exists', key: infra}\n", "a: 1\n", 0},
		"an item that is renamed":   {"s:\n- path: a\n", "s:\n- path: a\n  b: 1\n", "path: a", "path: c", "s:\n- path: c\n", 0},
		"an item that is put back":  {"t: [a, b]\n", "t: [b]\n", "[b]", "[b, a]", "t: [b, a]\n", 0},
		"a value in a new patch": {"a: 1\n", "a: 1\n" + patch, "spec:\n", "spec:\n      n: 3\n",
			"a: 1\n" + strings.Replace(patch, "pool: infra", "n: 3", 1), 1},
		"an addition is changed": {"a: 1\n", "a: 1\n" + pool, "infra", "mine", "a: 1\nnodeSelector:\n  pool: mine\n", 1},
	} {
		t.Run(name, func(t *testing.T) {
			byHand := strings.Replace(write(t, "values.yaml", c.author, c.edited), c.old, c.new, 1)
			if original, err := mark.Undo([]byte(byHand)); err != nil || string(original.Text) != c.want || original.Missing != c.missing {
				t.Errorf("%s\ngives %+v\n%s\n%v", byHand, original.Missing, original.Text, err)
			}
		})
	}
}

func TestNoValueOfTheAuthorsIsDropped(t *testing.T) {
	marked := write(t, "values.yaml", "web:\n  mode: hard\n", "web:\n  mode: soft\n")
	for reason, text := range map[string]string{
		"line 1: `web.mode` was edited": strings.Replace(marked, "soft", "none", 1),
		"or moved since":                strings.Replace(marked, "web:\n  mode: soft", "a: 1", 1),
		"Upgrade set-placement":         strings.Replace(marked, "version: 1", "version: 2", 1),
		"is damaged":                    strings.Replace(marked, "}", "", 1),
		"two marks":                     marked + "# " + mark.Key + ": {version: 1}\n",
	} {
		if _, err := mark.Undo([]byte(text)); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("want %q, got %v", reason, err)
		}
	}
}

func TestAValueIsNeverPutBackIntoAnotherItem(t *testing.T) {
	const first, second = "- {path: a, pool: x, n: 1}\n", "- {path: a, pool: x, n: 2}\n"
	marked := write(t, "app.yaml", "s:\n- {path: a, pin: y, n: 1}\n- {path: a, n: 2}\n", "s:\n"+first+second)
	original, err := mark.Undo([]byte(strings.Replace(marked, first+second, second+first, 1)))
	if want := "s:\n- {path: a, n: 2}\n- {path: a, pin: y, n: 1}\n"; err != nil || string(original.Text) != want {
		t.Errorf("in another order, it gives\n%s%v", original.Text, err)
	}
	for _, byHand := range []string{strings.Replace(marked, "path: a", "path: b", 1), marked + "- {path: c, pool: x}\n"} {
		if original, err := mark.Undo([]byte(byHand)); err == nil {
			t.Errorf("%s\ngives\n%s", byHand, original.Text)
		}
	}
}

func TestAMarkStandsBelowALicenceAndAboveTheValues(t *testing.T) {
	for above, below := range map[string]string{"": "# of a\n", "---\n": "", "# Licence\n\n": "# of a\n", "# yaml-language-server: x\n": ""} {
		if marked := write(t, "a.yaml", above+below+"a: 1\n", above+below+"a: 1\nb: 2\n"); !strings.HasPrefix(marked, above+"# "+mark.Key) {
			t.Errorf("it wrote\n%s", marked)
		}
	}
}

func TestAMarkRepeatsNoOtherValue(t *testing.T) {
	for author, edited := range map[string]string{
		"{a: {x:  ''}, password: hunter2, b: [ ]}\n": "{password: hunter2, b: [1]}\n",
		"v: \"password: hunter2\\n\"\n":              "v: |\n  password: hunter2\n  b: 1\n",
		"parts:\n- {name: a, password: hunter2}\n":   "parts:\n- {name: a, password: hunter2, b: 1}\n",
	} {
		if marked := write(t, "values.yaml", author, edited); strings.Count(marked, "hunter") != 1 {
			t.Errorf("it wrote\n%s", marked)
		}
	}
}

func TestAFileOfJSONStaysJSON(t *testing.T) {
	for author, edited := range map[string]string{
		"{\n  \"a\": 1\n}\n": "{\n  \"b\": 2\n}\n",
		`{"kind": "HelmRelease", "metadata": {"name": "a"}}`: `{"kind": "HelmRelease", "metadata": {"name": "a"}, "spec": {"b": 1}}`,
	} {
		marked := write(t, "values.json", author, edited)
		if original, err := mark.Undo([]byte(marked)); err != nil || string(original.Text) != author || !json.Valid([]byte(marked)) {
			t.Errorf("%s\ngives %q, %v", marked, original.Text, err)
		}
	}
}

func TestTheByteOrderMarkComesBack(t *testing.T) {
	for _, saved := range []string{"a: 1\n", "\xef\xbb\xbfa: 1\n", "\xff\xfea\x00:\x00 \x001\x00\n\x00", "\xfe\xff\x00a\x00:\x00 \x001\x00\n"} {
		marked, err := mark.Write("a.yaml", mark.Original{Text: []byte("a: 1\n"), Encoding: mark.EncodingOf([]byte(saved))}, []byte("a: 2\n"))
		original, undoErr := mark.Undo(marked)
		if got := original.Encoding.Encode(original.Text); err != nil || undoErr != nil || string(got) != saved {
			t.Errorf("want %q, got %q, %v, %v", saved, got, err, undoErr)
		}
	}
}
