package config

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

const configStart = "apiVersion: placement.fn/v1\nkind: SetPlacement\n"

func TestAMistakeNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"profil: k0s":                              `c.yaml: line 3: unknown key "profil"`,
		"profile: k0s\nprofile: k3s":               `c.yaml: line 4: duplicate key "profile"`,
		"profile: k0s\nstrict: maybe":              "c.yaml: line 4: strict: want true or false",
		"profile: k0s\ntolerate: gpu":              "c.yaml: line 4: tolerate: want a list",
		"profile: k0s\nrules:\n- {}\n- place: far": `c.yaml: line 6: rules[1].place: Unsupported value: "far"`,
	} {
		var loader Loader
		loader = loader.File("c.yaml", []byte(configStart+text))[0]
		if _, err := loader.Destination(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFlagBeatsTheConfigSettingBySetting(t *testing.T) {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags := AddFlags(set)
	if err := set.Parse([]string{"--tolerate", "b, c", "--tolerate", "d", "--strict=false"}); err != nil {
		t.Fatal(err)
	}
	var loader Loader
	loader = loader.File("c.yaml", []byte(configStart+"profile: k0s\ntolerate: [a]\nstrict: true"))[0]
	loader.Flags(flags)
	if s := loader.Settings; s.Profile != "k0s" || s.Strict || !slices.Equal(s.Tolerate, []string{"b", "c", "d"}) {
		t.Errorf("got %+v", s)
	}
}

func TestARefusedDumpNamesItsCause(t *testing.T) {
	const items = "items:\n- {apiVersion: v1, kind: Node, metadata: {name: a}}\n"
	for text, want := range map[string]string{
		"apiVersion: v1\n" + items:              "is cut off before its kind",
		"apiVersion: v1\n" + items + "kind: Li": "is cut off before its kind",
		items + "metadata: {}\n":                "the list that starts here has no kind",
		`{"apiVersion": "v1", "items": []}`:     "the list that starts here has no kind",
		"name: a\n":                             "line 1: what starts here has no kind",
	} {
		if _, err := readDump(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
