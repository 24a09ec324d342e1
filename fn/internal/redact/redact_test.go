package redact

import (
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func TestApply(t *testing.T) {
	chart := Words{}
	chart.Add("web/templates/db.yaml", `{{ required "give a region" .Values.region }} changeme`)
	filter := NewFilter(chart)
	const values = `{db: {password: hunter2, old: changeme, pin: 4711, phrase: "not a map", url: "http://web:1234/db"}, zone: eu-region-a}`
	filter.HideValues(yaml.MustParse(values).YNode())
	for message, want := range map[string]string{
		"execution error at (web/templates/db.yaml:3:14): give a region": "execution error at (web/templates/db.yaml:3:14): give a region",
		"wrong type for value; expected string; got bool":                "wrong type for value; expected string; got bool",
		"at '/db/password': 'hunter2' does not match pattern":            "at '/db/password': '***' does not match pattern",
		"yaml: line 4711: invalid value 4711":                            "yaml: line 4711: invalid value ***",
		"bad: aHVudGVyMg== HUNTER2 hunt\n%$#!":                           "bad: ***",
		"bad: changeme":                                                  "bad: ***",
		"bad: not  a\nmap":                                               "bad: ***",
		`parse "web:1234": invalid`:                                      `parse "***": invalid`,
	} {
		if got := filter.Apply(message); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
