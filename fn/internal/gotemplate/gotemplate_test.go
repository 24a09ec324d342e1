package gotemplate

import (
	"strings"
	"testing"

	"placement.fn/set-placement/fn/internal/process"
)

func renderOne(t *testing.T, text string) (rendered []string, err error) {
	t.Helper()
	scope := &process.Scope{}
	defer scope.Close()
	err = With(scope, func(render Render) (err error) {
		rendered, err = render(Request{Texts: []string{text}, Data: map[string]any{"team": "Red_Team.one"}, Options: []string{"missingkey=error"}})
		return err
	})
	return rendered, err
}

func TestFunctions(t *testing.T) {
	for text, want := range map[string]string{
		"{{ .team | lower | trunc 3 }}":    "red",
		"{{ kebabcase .team }}":            "red-team.one",
		"{{ normalize .team }}":            "red-team.one",
		"{{ slugify 10 .team }}":           "red-team",
		"{{ slugify 10 false .team }}":     "red-team-o",
		`{{ fromYaml "a: [1]" | toYaml }}`: "a:\n- 1",
	} {
		if got, err := renderOne(t, text); err != nil || got[0] != want {
			t.Errorf("%s: got %q and the error %v, want %q", text, got, err, want)
		}
	}
}

func TestWhatATemplateCannotDo(t *testing.T) {
	for text, want := range map[string]string{
		`{{ env "PATH" }}`:                "not defined",
		`{{ expandenv "$PATH" }}`:         "not defined",
		`{{ getHostByName "localhost" }}`: "not defined",
		"{{ .other }}":                    "no entry",
		`{{ range until 100000 }}{{ repeat 100000 "x" }}{{ end }}`: "limit",
	} {
		if _, err := renderOne(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got the error %v, want %q", text, err, want)
		}
	}
}
