package manifest

import (
	"reflect"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func TestDecode(t *testing.T) {
	type source struct {
		URL string `key:"url"`
	}
	type spec struct {
		Count   string
		Prune   bool
		Source  *source
		Sources []source
	}
	for name, c := range map[string]struct {
		text string
		want spec
	}{
		"any scalar is a string":        {"{count: 3, prune: yes}", spec{Count: "3", Prune: true}},
		"variables":                     {"{count: '${COUNT}', prune: '${PRUNE}', source: '${SOURCE}'}", spec{Count: "${COUNT}"}},
		"an odd field loses no other":   {"{count: [], sources: {}, source: {url: a}}", spec{Source: &source{"a"}}},
		"an odd item keeps its index":   {"{sources: [null, {url: b}]}", spec{Sources: []source{{}, {"b"}}}},
		"a repeated key takes the last": {"{count: 1, count: 2}", spec{Count: "2"}},
	} {
		if got := Decode[spec](yaml.MustParse(c.text).YNode()); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
