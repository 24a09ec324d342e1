package workload

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// RecordKey is the annotation that remembers the authors' placement. Users store it: docs/reference.md gives the format,
// and every version of it must be read for ever.
const RecordKey = "placement.fn/original"

// A record has the lowest version that serves.
const (
	plainVersion    = 1
	shapedVersion   = 2 // an entry's fields are not where a pod spec has them
	identityVersion = 3 // an entry's path finds a list item by another key than name
)

// A Record is the annotation's value.
type Record struct {
	Version  int      `json:"version"`
	PodSpecs []*entry `json:"podSpecs"`
	// EmptyAnnotations is how the author wrote annotations, if it was there and held none: "{}", or the text of a null.
	EmptyAnnotations *string `json:"emptyAnnotations,omitempty"`

	changed bool
}

type entry struct {
	Path      string            `json:"path"`
	Placement json.RawMessage   `json:"placement"`
	Before    map[string]string `json:"before,omitempty"` // the key that followed each field; "" for none
	Written   string            `json:"written"`          // the fingerprint of the placement that replaced it
	// SharesWritten says that another item of its list had that placement too, so the fingerprint alone cannot find it.
	SharesWritten bool `json:"sharesWritten,omitempty"`

	Row        string                `json:"row,omitempty"`
	Fields     FieldPaths            `json:"fields,omitzero"`
	Parents    map[string]string     `json:"parents,omitempty"`
	Formatting map[string]formatting `json:"looks,omitempty"`

	reading   Reading
	at        yamltree.Path // of its workload, once Match has found that
	ambiguous bool          // it could as well be for another item of a list
}

// ReadRecord returns the object's record, which is empty if there is none.
func ReadRecord(o Object) (*Record, error) {
	record := &Record{}
	node := yamltree.Get(o.Node, "metadata", "annotations", RecordKey)
	if node == nil {
		return record, nil
	}
	if err := record.parse(node.Value); err != nil {
		return nil, yamltree.Errorf(node, "the annotation %s %w", RecordKey, err)
	}
	return record, nil
}

func (r *Record) parse(text string) error {
	damaged := errors.New("is damaged; restore it, or remove it to make the present placement the original")
	err := json.Unmarshal([]byte(text), r)
	if r.Version > identityVersion {
		return fmt.Errorf("has version %d; use a newer set-placement", r.Version)
	}
	if err != nil || r.Version < plainVersion {
		return damaged
	}
	for _, e := range r.PodSpecs {
		if e == nil {
			return damaged
		}
		node, err := yamltree.FromJSON(e.Placement)
		if err != nil || !yamltree.IsMap(node) || e.Path == "" || !e.isSafeToWrite() {
			return damaged
		}
		applyFormatting(node, e.Formatting)
		if e.reading, err = readAt(node, nil, FieldPaths{}.slots()); err != nil {
			return damaged
		}
	}
	return nil
}

// isSafeToWrite reports whether the texts that are copied into the YAML unquoted are only comments and nulls.
func (e *entry) isSafeToWrite() bool {
	for _, f := range e.Formatting {
		if !comments().MatchString(f.Above) || !comments().MatchString(f.Below) || !comments().MatchString(f.After) || strings.Contains(f.After, "\n") {
			return false
		}
	}
	for _, was := range e.Parents {
		if !slices.Contains([]string{absent, emptyMap, "", "~", "null", "Null", "NULL"}, was) {
			return false
		}
	}
	return true
}

var comments = pattern.Lazy(`^[ \t\n]*(#[^\r\n]*[ \t\n]*)*$`)

// Rows returns rows for the recorded places of the object, so that no settings are needed to restore them.
func (r *Record) Rows(o Object) []Row {
	var rows []Row
	for _, e := range r.PodSpecs {
		rows = append(rows, NewRow(RowSpec{Group: o.Group, Kind: o.Kind, Path: cmp.Or(e.Row, e.keys())}))
	}
	return rows
}

// AsRecorded returns w with its fields where they were when it was recorded.
func (r *Record) AsRecorded(w Workload) Workload {
	if e := r.entryOf(w); e != nil {
		w.Fields = e.Fields
	}
	return w
}

// entryOf returns nil if the record does not speak of w.
func (r *Record) entryOf(w Workload) *entry {
	for _, e := range r.PodSpecs {
		if e.at != nil && slices.Equal(e.at, w.At) {
			return e
		}
	}
	return nil
}

// Has reports whether the record speaks of w.
func (r *Record) Has(w Workload) bool {
	return r.entryOf(w) != nil
}

// Forget removes w from the record.
func (r *Record) Forget(w Workload) {
	if i := slices.Index(r.PodSpecs, r.entryOf(w)); i >= 0 {
		r.PodSpecs = slices.Delete(r.PodSpecs, i, i+1)
		r.changed = true
	}
}

// A Recorded is an entry of the record, for a message about it.
type Recorded struct {
	Path      string
	Placement string // the author's, as JSON
	Identity  string // the path that would identify the workload which it is taken to be for
}

// Entry returns the entry for w, which must be in the record.
func (r *Record) Entry(w Workload) Recorded {
	e := r.entryOf(w)
	return Recorded{Path: e.Path, Placement: string(e.Placement), Identity: w.recordedPath()}
}

// IsAmbiguous reports whether the entry for w could as well be for another item of a list.
func (r *Record) IsAmbiguous(w Workload) bool {
	e := r.entryOf(w)
	return e != nil && e.ambiguous
}

// Orphans returns the entries that are for no workload.
func (r *Record) Orphans() []Recorded {
	var orphans []Recorded
	for _, e := range r.PodSpecs {
		if e.at == nil {
			orphans = append(orphans, Recorded{Path: e.Path, Placement: string(e.Placement)})
		}
	}
	return orphans
}

func (r *Record) lowestVersion() int {
	switch {
	case slices.ContainsFunc(r.PodSpecs, (*entry).needsIdentities):
		return identityVersion
	case slices.ContainsFunc(r.PodSpecs, func(e *entry) bool { return e.Row != "" || e.Fields != FieldPaths{} }):
		return shapedVersion
	}
	return plainVersion
}

// Write returns the object root with the record as its annotation, or with none if the record is empty.
func (r *Record) Write(root *yaml.Node) (*yaml.Node, error) {
	if !r.changed {
		return root, nil
	}
	var path yamltree.Path
	for _, key := range []string{"metadata", "annotations"} {
		parent, err := yamltree.Only(path.In(root), key)
		if err != nil {
			return nil, err
		}
		path = path.Key(key)
		if !yamltree.IsNull(parent) && !yamltree.IsMap(parent) {
			return nil, &yamltree.TypeError{Node: parent, Field: path.String(), Want: "a map to hold " + RecordKey}
		}
	}
	annotations := path.In(root)
	if len(r.PodSpecs) == 0 {
		root = path.Set(root, r.without(annotations))
		if len(path.Parent().In(root).Content) == 0 { // the metadata was made for the record
			root = path.Parent().Set(root, nil)
		}
		return root, nil
	}
	switch {
	case yamltree.IsMap(annotations) && len(annotations.Content) == 0:
		r.EmptyAnnotations = new(emptyMap)
	case annotations != nil && yamltree.IsNull(annotations):
		r.EmptyAnnotations = new(annotations.Value)
	}
	r.Version = r.lowestVersion()
	text, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	value := yamltree.String(string(text))
	value.Style = yaml.SingleQuotedStyle
	return path.Key(RecordKey).Set(root, value), nil
}

// without returns the annotations as they were before the record.
func (r *Record) without(annotations *yaml.Node) *yaml.Node {
	switch rest := yamltree.With(annotations, RecordKey, nil); {
	case len(rest.Content) > 0:
		return rest
	case r.EmptyAnnotations == nil:
		return nil
	case *r.EmptyAnnotations == emptyMap:
		return rest
	}
	return yamltree.Null(*r.EmptyAnnotations)
}
