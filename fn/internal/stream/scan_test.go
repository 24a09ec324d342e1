package stream

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
)

// Each form has an object's number for %[1]d, and for %[2]s enough filler to make the text several batches long.
var dumpForms = map[string]struct{ head, object, separator, tail string }{
	"a List in YAML": {"apiVersion: v1\nitems:\n", "- kind: Pod\n  env:\n  - %[2]s\n\n  -  b\n  name: p%[1]d\n", "# c\n", "kind: List\n"},
	"a PodList, indented, with CRLF": {
		"kind: PodList\r\nitems:\r\n", "  - x: 1\r\n    env:\r\n      a: %[2]s\r\n    name: p%[1]d\r\n", "", "metadata: {}\r\n",
	},
	"a PodList with its kind after the items": {"apiVersion: v1\nitems:\n", "- env: %[2]s\n  name: p%[1]d\n", "", "kind: PodList\n"},
	"a List in flow style":                    {"{kind: List, items: [\n", "{kind: Pod, env: [%[2]s], name: p%[1]d}", ",\n", "]}"},
	"an array in JSON":                        {"[\n", `{"kind": "Pod", "env": ["\"]%[2]s\\"], "name": "p%[1]d"}`, ",\n", "]"},
	"documents":                               {"---\n", "kind: Pod\nenv:\n- %[2]s\nname: p%[1]d\n", "---\n", ""},
	"a List in JSON": {
		"{\n \"items\": [\n", "  {\"kind\": \"Pod\", \"env\": [\"%[2]s\"],\n   \"name\": \"p%[1]d\"}", ",\n", "\n ],\n \"kind\": \"List\"\n}\n",
	},
	"a PodList in compact JSON": {`{"kind":"PodList","items":[`, `{"env":["%[2]s"],"name":"p%[1]d"}`, ",", "]}"},
	"concatenated JSON":         {"", "{\n \"kind\": \"Pod\",\n \"env\": [\n\"%[2]s\"\n],\n\n \"name\": \"p%[1]d\"\n}", "\n", ""},
}

const dumped = 40

func dump(form string) string {
	f, objects := dumpForms[form], make([]string, dumped)
	for i := range objects {
		objects[i] = fmt.Sprintf(f.object, i, strings.Repeat("x", 2*batchSize/dumped))
	}
	return f.head + strings.Join(objects, f.separator) + f.tail
}

func describe(object *yaml.Node) (string, error) {
	name := valueOf(object, "name")
	if name == nil {
		return "an envelope with the kind " + kindOf(object), nil
	}
	return fmt.Sprintf("%s %s on line %d", kindOf(object), name.Value, name.Line), nil
}

func isEnvelope(description string) bool {
	return strings.HasPrefix(description, "an envelope")
}

func TestScanFindsWhatCollectDoes(t *testing.T) {
	for form := range dumpForms {
		t.Run(form, func(t *testing.T) {
			text := dump(form)
			want, err := Collect(Cut([]byte(text), 1), describe)
			if err != nil || len(want) != dumped {
				t.Fatalf("the whole text holds %q, %v", want, err)
			}
			got, err := Scan(strings.NewReader(text), document.Unread{"env": true}, describe)
			if err != nil || !slices.Equal(slices.DeleteFunc(got, isEnvelope), want) {
				t.Errorf("got %q, %v\nwant %q", got, err, want)
			}
		})
	}
}

func TestScan(t *testing.T) {
	const logs = "==== START logs for container c of pod n/p ====\n{\"kind\": \"Pod\"\n---\nno break==== END logs for container c of pod n/p ====\n"
	for _, test := range []struct{ name, text, want string }{
		{"an empty typed list is passed on", `{"kind": "PodList", "items": []}`, "an envelope with the kind PodList"},
		{"so is one in YAML", "items: []\nkind: PodList\n", "an envelope with the kind PodList"},
		{"so is one with null items", `{"kind": "PodList", "items": null}`, "an envelope with the kind PodList"},
		{"a plain List is not", "items: []\nkind: List\n", ""},
		{"a list with no kind is passed on whole", "items:\n- name: a\n", "an envelope with the kind "},
		{"logs between JSON", `{"kind": "Pod", "name": "a"}` + "\n" + logs + `{"kind": "Pod", "name": "b"}`, "Pod a on line 1; Pod b on line 6"},
		{
			"logs between YAML",
			"kind: Pod\nname: a\n" + logs + "---\nkind: Pod\nname: b\nCluster info dumped to standard output\n", "Pod a on line 2; Pod b on line 9",
		},
		{"JSON among YAML", "# c\n{\"kind\": \"Pod\", \"name\": \"a\"}\n--- {kind: Pod, name: b}\n...\n", "Pod a on line 2; Pod b on line 3"},
		{
			"items that share an anchor", "kind: List\nitems:\n- {kind: Pod, name: a}\n- {kind: &k Node, name: b}\n- kind: *k\n  name: c\n",
			"Pod a on line 3; Node b on line 4; Node c on line 6",
		},
		{"an anchor before the items", "x: &k Pod\nitems:\n- kind: *k\n  name: a\nkind: List\n", "Pod a on line 4"},
		{"brackets that close at the margin", "kind: List\nitems:\n- {kind: Pod,\nname: a\n}\n", "Pod a on line 4"},
		{"the items of an object that is no list", "items:\n- name: a\nkind: Menu\nname: m\n", "Menu m on line 3"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := Scan(strings.NewReader(test.text), nil, describe)
			if err != nil || strings.Join(got, "; ") != test.want {
				t.Errorf("got %q, %v; want %s", got, err, test.want)
			}
		})
	}
}

func TestScanNamesTheLineOfAFaultAndQuotesNothing(t *testing.T) {
	inJSON := dump("a List in JSON")
	inYAML := dump("a List in YAML")
	huge := strings.Repeat("x", maxObject)
	for want, text := range map[string]string{
		"line 82: invalid JSON: it is cut off before its last bracket":           strings.Split(inJSON, "p39")[0],
		"line 80: invalid JSON: a string has no closing quote":                   strings.Replace(inJSON, `"p38"`, `"secret`, 1),
		"line 274: invalid YAML: mapping values are not allowed in this context": strings.Replace(inYAML, "p38", "a: secret", 1),
		"line 283: invalid YAML: mapping values are not allowed in this context": inYAML + "a: b: secret\n",
		"line 2: the object is larger than the limit of 64 MiB":                  "{\"items\": [\n{\"a\": \"" + huge + "\"}]}",
		"line 3: the object is larger than the limit of 64 MiB":                  "kind: List\nitems:\n- a: " + huge + "\n",
		"line 1: nesting exceeds the limit of 1000 levels":                       strings.Repeat(`{"a":`, 1_000_000),
		"line 1: the dump is cut off in the logs that start here; save it again": "==== START logs for c ====\nsecret\n",
		"line 1: want a Kubernetes object, found plain text":                     "secret\n",
		"it is empty, so it holds no nodes":                                      "# c\n---\n",
	} {
		if _, err := Scan(strings.NewReader(text), nil, describe); err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
