package edit

import (
	"errors"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

func addValue(t *testing.T, path, text string) ([]byte, error) {
	t.Helper()
	file, err := ParseValues(path, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file.Edited(yamltree.With(file.Values, "z", yamltree.String("new")))
}

func TestAValueIsAddedToAFileHoweverItWasSaved(t *testing.T) {
	for name, c := range map[string]struct{ path, text, want string }{
		"empty":                       {"v.yaml", "", "z: new\n"},
		"comments alone":              {"v.yaml", "# a: {}\r\n# b", "# a: {}\r\n# b\r\nz: new\r\n"},
		"an empty map with a comment": {"v.yaml", "  { } # none\n", "# none\nz: new\n"},
		"a null":                      {"v.yaml", "Null\n", "z: new\n"},
		"markers around no values":    {"v.yaml", "---\n# a\n...\n", "---\n# a\nz: new\n"},
		"a marker after the values":   {"v.yaml", "a: b # mine\n---\n", "a: b # mine\nz: new\n---\n"},
		"empty JSON":                  {"v.json", "", "{\n  \"z\": \"new\"\n}\n"},
		"JSON":                        {"v.json", `{"a": 1}`, `{"a": 1, "z": "new"}`},
	} {
		if got, err := addValue(t, c.path, c.text); err != nil || string(got) != c.want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c.want)
		}
	}
}

func TestCommentsStayWhenTheLastValueGoes(t *testing.T) {
	file, err := ParseValues("v.yaml", []byte("# top\na: b\n# end"))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := file.Edited(yamltree.With(file.Values, "a", nil)); err != nil || string(got) != "# top\n# end\n{}\n" {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestValuesThatCannotBeEditedEndTheSearch(t *testing.T) {
	file, err := ParseValues("v.json", nil)
	if err != nil {
		t.Fatal(err)
	}
	keyTwice := yaml.MustParse("{a: 1, a: 2}").YNode()
	if _, err := file.Edited(keyTwice); !errors.Is(err, values.ErrCannotRender) {
		t.Errorf("got %v", err)
	}
}

func TestAListOfManifestsIsNoValuesFile(t *testing.T) {
	if _, err := ParseValues("v.yaml", []byte("kind: List\nitems: [{a: 1}]\n")); err == nil {
		t.Error("its item was taken for the values")
	}
}

func TestAValueIsEditedInTheDocumentThatHasIt(t *testing.T) {
	file, err := parseDocuments("v.yaml", []byte("a:\n  gone: 1\n  over: 1\n---\n# mine\na:\n  gone: 2\n  over: 2 # why\nb: 2\n"))
	if err != nil {
		t.Fatal(err)
	}
	a := yamltree.With(yamltree.Get(file.Values, "a"), "gone", nil)
	a = yamltree.With(a, "over", yamltree.String("changed"))
	a = yamltree.With(a, "z", yamltree.String("new"))
	const want = "a:\n  over: 1\n  z: new\n---\n# mine\na:\n  over: changed # why\nb: 2\n"
	if got, err := file.Edited(yamltree.With(file.Values, "a", a)); err != nil || string(got) != want {
		t.Errorf("got %q and %v", got, err)
	}
}
