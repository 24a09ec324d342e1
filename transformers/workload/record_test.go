package workload

import (
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A recordedObject is an object with its record, and the first of its workloads.
type recordedObject struct {
	Workload
	record  *Record
	current Reading
}

func readRecorded(t *testing.T, text string, row RowSpec) recordedObject {
	t.Helper()
	workloads := searchOf(t, text, forWidgets(row)).Workloads
	record, err := ReadRecord(workloads[0].object)
	must(t, err)
	record.Match(workloads)
	current, err := workloads[0].Read()
	must(t, err)
	return recordedObject{workloads[0], record, current}
}

// place returns the object's text with another placement, and a record of the author's placement.
func (o recordedObject) place(t *testing.T, to string) string {
	t.Helper()
	original, _ := o.record.Original(o.Workload, o.current)
	final, err := o.current.With(readingOf(t, to).Placement)
	must(t, err)
	root := o.Write(o.object.Node, final, original)
	must(t, o.record.Remember(o.Workload, original, o.current, root))
	root, err = o.record.Write(root)
	must(t, err)
	return yaml.NewRNode(root).MustString()
}

// restore returns the object's text with the author's placement, and no record.
func (o recordedObject) restore(t *testing.T) string {
	t.Helper()
	original, isEdited := o.record.Original(o.Workload, o.current)
	if isEdited {
		t.Fatal("the placement counts as edited")
	}
	o.record.Forget(o.Workload)
	root, err := o.record.Write(o.Write(o.object.Node, original.Reading, original))
	must(t, err)
	return yaml.NewRNode(root).MustString()
}

const widgetHead = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: web\n"

func TestARecordGivesBackTheAuthorsText(t *testing.T) {
	for name, test := range map[string]struct {
		row  RowSpec
		rest string
	}{
		"a field returns to its place":    {RowSpec{Path: "spec"}, "spec:\n  size: 1\n  nodeSelector:\n    a: x\n  image: web\n"},
		"a comment returns with its line": {RowSpec{Path: "spec"}, "spec:\n  nodeSelector:\n    a: x # why\n"},
		"a path that was made goes":       {RowSpec{Path: "spec.pod.placement", Create: true}, "spec:\n  size: 1\n"},
		"a null parent is null again":     {RowSpec{Path: "spec.pod", Create: true}, "spec:\n  pod: null\n"},
		"empty annotations stay":          {RowSpec{Path: "spec"}, "  annotations: {}\nspec:\n  size: 1\n"},
		"an item of a list is found":      {RowSpec{Path: "spec.pools"}, "spec:\n  pools:\n  - name: a\n    nodeSelector:\n      a: x\n  - name: b\n"},
		"an item with no name is found":   {RowSpec{Path: "spec.pools"}, "spec:\n  pools:\n  - size: 1\n  - size: 2\n"},
	} {
		t.Run(name, func(t *testing.T) {
			authored := widgetHead + test.rest
			placed := readRecorded(t, authored, test.row).place(t, "{tolerations: [{key: gpu}]}")
			if !strings.Contains(placed, "key: gpu") || !strings.Contains(placed, RecordKey) {
				t.Fatalf("placed:\n%s", placed)
			}
			if got := readRecorded(t, placed, test.row).restore(t); got != authored {
				t.Errorf("restored:\n%s", got)
			}
		})
	}
}

func TestAnEditByHandIsCarriedOverToTheAuthorsPlacement(t *testing.T) {
	row := RowSpec{Path: "spec"}
	placed := readRecorded(t, widgetHead+"spec:\n  nodeSelector:\n    a: x\n", row).place(t, "{nodeSelector: {a: x}, tolerations: [{key: gpu}]}")
	for name, test := range map[string]struct{ old, edited, want string }{
		"an added label":      {"    a: x\n", "    a: x\n    b: x\n", "{nodeSelector: {a: x, b: x}}"},
		"a changed label":     {"    a: x\n", "    a: z\n", "{nodeSelector: {a: z}}"},
		"an added toleration": {"  - key: gpu\n", "  - key: gpu\n  - key: spot\n", "{nodeSelector: {a: x}, tolerations: [{key: spot}]}"},
	} {
		o := readRecorded(t, strings.Replace(placed, test.old, test.edited, 1), row)
		if _, isEdited := o.record.Original(o.Workload, o.current); !isEdited {
			t.Fatalf("%s is not seen in\n%s", name, placed)
		}
		edit := o.record.EditOf(o.Workload, o.current)
		written, found := edit.Undo()
		if !found || !edit.StartedFrom(written) {
			t.Fatalf("%s: the written placement is not found", name)
		}
		if got, ok := edit.CarryOver(o.Workload, written, edit.Recorded.Reading); !ok || !got.Equal(readingOf(t, test.want).Placement) {
			t.Errorf("%s: got %+v, %t", name, got.Placement, ok)
		}
	}
}

func TestReadRecordRefuses(t *testing.T) {
	for name, test := range map[string]struct{ record, want string }{
		"text that is not JSON": {"text", "is damaged"},
		"a later version":       {`{"version": 99}`, "use a newer set-placement"},
		"an entry with no path": {`{"version": 1, "podSpecs": [{"placement": {}}]}`, "is damaged"},
		"a parent that is neither empty nor null": {
			`{"version": 1, "podSpecs": [{"path": "spec", "placement": {}, "parents": {"spec": "a: b"}}]}`, "is damaged",
		},
	} {
		_, err := ReadRecord(objectOf(t, "{kind: Pod, metadata: {annotations: {"+RecordKey+": '"+test.record+"'}}}"))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
