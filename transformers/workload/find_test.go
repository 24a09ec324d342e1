package workload

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func objectOf(t *testing.T, text string) Object {
	t.Helper()
	o, err := ReadObject(yaml.MustParse(text).YNode())
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// searchOf finds the workloads of an object, with the standard rows and the given rows.
func searchOf(t *testing.T, text string, own ...RowSpec) Search {
	t.Helper()
	found, err := NewCatalog(newRows(own)).Find(objectOf(t, text), false)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func onlyWorkload(t *testing.T, text string, own ...RowSpec) Workload {
	t.Helper()
	workloads := searchOf(t, text, own...).Workloads
	if len(workloads) != 1 {
		t.Fatalf("got %d workloads in %s", len(workloads), text)
	}
	return workloads[0]
}

func podWith(spec string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: " + spec + "}"
}

func widgetWith(spec string) string {
	return "{apiVersion: example.com/v1, kind: Widget, metadata: {name: web}, spec: " + spec + "}"
}

// forWidgets returns the row with the group and kind of widgetWith.
func forWidgets(row RowSpec) RowSpec {
	row.Group = "example.com"
	row.Kind = "Widget"
	return row
}

func TestFind(t *testing.T) {
	for name, test := range map[string]struct {
		object string
		row    RowSpec
		want   []string
	}{
		"a CronJob's pod spec is inside its job": {
			"{apiVersion: batch/v1, kind: CronJob, spec: {jobTemplate: {spec: {template: {spec: {}}}}}}", RowSpec{Path: "spec"},
			[]string{"spec.jobTemplate.spec.template.spec"},
		},
		"a row is only for its own group": {"{apiVersion: other.example/v1, kind: Widget, spec: {}}", RowSpec{Path: "spec"}, nil},
		"a list on the way is walked": {
			widgetWith("{pools: [{name: a}, {name: b}]}"), RowSpec{Path: "spec.pools"}, []string{"spec.pools[0]", "spec.pools[1]"},
		},
		"a star walks the maps in a map": {
			widgetWith("{parts: {api: {}, version: 1}}"), RowSpec{Path: "spec.parts.*"}, []string{"spec.parts.api"},
		},
		"a missing path is no workload":    {widgetWith("{}"), RowSpec{Path: "spec.pod"}, nil},
		"create makes a missing path":      {widgetWith("{}"), RowSpec{Path: "spec.pod", Create: true}, []string{"spec.pod"}},
		"a condition that holds admits":    {widgetWith("{mode: a}"), RowSpec{Path: "spec", When: "spec.mode=a|b"}, []string{"spec"}},
		"a condition that fails rules out": {widgetWith("{mode: c}"), RowSpec{Path: "spec", When: "spec.mode=a|b"}, nil},
	} {
		var got []string
		for _, w := range searchOf(t, test.object, forWidgets(test.row)).Workloads {
			got = append(got, w.At.String())
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestFindRefusesAPodTemplateThatIsNoMap(t *testing.T) {
	for _, template := range []string{"[{spec: {}}]", "text"} {
		_, err := NewCatalog(nil).Find(objectOf(t, "{apiVersion: apps/v1, kind: Deployment, spec: {template: "+template+"}}"), false)
		if err == nil || !strings.Contains(err.Error(), "spec.template") {
			t.Errorf("%s: got %v", template, err)
		}
	}
}

func TestStrays(t *testing.T) {
	for name, test := range map[string]struct{ object, want string }{
		"a known pod spec is no stray":     {podWith("{nodeSelector: {a: b}}"), ""},
		"a label selector places no pods":  {widgetWith("{nodeSelector: {matchLabels: {a: b}}}"), ""},
		"a row could reach a pod spec":     {widgetWith("{pod: {containers: [{image: web}]}}"), "spec.pod reachable=true role=false"},
		"a row could reach a nodeSelector": {widgetWith("{nodeSelector: {a: b}}"), "spec reachable=true role=false"},
		"a field with another name is out of reach": {
			widgetWith("{jobNodeSelector: {node-role.kubernetes.io/master: ''}}"), "spec reachable=false role=true",
		},
		"a text may place pods by role": {
			widgetWith(`{values: "nodeSelector: {node-role.kubernetes.io/master: ''}"}`), "spec.values reachable=false role=true",
		},
	} {
		var got string
		for _, stray := range NewCatalog(nil).Strays(searchOf(t, test.object), nil) {
			got += fmt.Sprintf("%s reachable=%t role=%t", stray.Path, stray.Reachable, stray.HasRole)
		}
		if got != test.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAnOperatorsAffinityMapIsAStrayOnlyForWhatNoRowNames(t *testing.T) {
	const (
		nodeRule = "nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}"
		postgres = "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db}, spec: {affinity: {" + nodeRule + "}}}"
		percona  = "{apiVersion: pxc.percona.com/v1, kind: PerconaXtraDBCluster, metadata: {name: db}, spec: {pxc: {affinity: {" + nodeRule + "}}}}"
	)
	for object, want := range map[string]int{postgres: 0, percona: 1} {
		found, err := NewCatalog(nil).Find(objectOf(t, object), true)
		if got := NewCatalog(nil).Strays(found, nil); err != nil || len(got) != want {
			t.Errorf("%s: got %v, %v", object, got, err)
		}
	}
}

func TestSuspects(t *testing.T) {
	for name, test := range map[string]struct {
		spec string
		want []Suspect
	}{
		"a right field is no suspect":        {"{tolerations: [{key: a}], hostname: a}", nil},
		"a misspelled field":                 {"{toleration: []}", []Suspect{{"toleration", "tolerations"}}},
		"a misspelled key inside a field":    {"{tolerations: [{efect: NoSchedule}]}", []Suspect{{"tolerations.efect", "effect"}}},
		"a part of an affinity by itself":    {"{nodeAffinity: {}}", []Suspect{{"nodeAffinity", "affinity.nodeAffinity"}}},
		"a label beside an empty selector":   {"{nodeSelector: null, disk: ssd}", []Suspect{{"disk", "nodeSelector.disk"}}},
		"a field that is inside a container": {"{containers: [{nodeSelector: {a: b}}]}", []Suspect{{"containers.nodeSelector", "nodeSelector"}}},
	} {
		if got := onlyWorkload(t, podWith(test.spec)).Suspects(); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestManifestsAreReadFromConfigMapsAndResourceSetsOnly(t *testing.T) {
	const data = "data: {a: YXBpVmVyc2lvbiBraW5k}" // "apiVersion kind"
	for object, want := range map[string]int{
		"{apiVersion: v1, kind: ConfigMap, data: {a: apiVersion kind, b: text}}":      1,
		"{apiVersion: v1, kind: Secret, type: " + resourceSetType + ", " + data + "}": 1,
		"{apiVersion: v1, kind: Secret, " + data + "}":                                0,
	} {
		if got := objectOf(t, object).Manifests(); len(got) != want || want > 0 && got[0].Text != "apiVersion kind" {
			t.Errorf("%s: got %+v", object, got)
		}
	}
}
