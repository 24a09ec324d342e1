package workload

import (
	"slices"
	"strconv"
	"strings"
)

// A Row is a RowSpec whose lists and small languages have been parsed.
type Row struct {
	RowSpec

	kinds           []string
	conditions      []condition
	requiredFields  []requiredField
	inheritedFields []inheritedField
	mergedFields    []string
	replacedFields  []string
	topologyKeys    []pathOrValue // of apart; the first that has a value counts
	replicaFactors  []replicaFactor
	addedLabels     []addedLabel
}

// A pathOrValue is an alternative in `a|b`. One of its fields is set.
type pathOrValue struct {
	path  string
	value string
}

// A replicaFactor is one factor in `a * b`. The first of its alternatives that has a value counts.
type replicaFactor []pathOrValue

// A requiredField is a field that the resource's schema demands of a new parent. It is added empty.
type requiredField struct {
	text  string // as it was written
	path  string
	value string // emptyList or emptyMap
}

const emptyList = "[]"

// An inheritedField is a placement field that is inherited by itself, from the first of the paths that has a value.
type inheritedField struct {
	field slot
	paths []string // from the top of the object
}

// An addedLabel is a label that the operator gives the pods. Its key and value may hold variables, such as $(name).
type addedLabel struct {
	text  string // as it was written
	key   string
	value string
}

// shardNumber is the value of an added label that counts the shards from 0.
const shardNumber = "$(shard)"

// NewRow parses a spec. It takes any text: Validate reports the mistakes.
func NewRow(spec RowSpec) Row {
	row := Row{
		RowSpec:        spec,
		kinds:          split(spec.Kind, ","),
		conditions:     parseConditions(spec.When),
		mergedFields:   split(spec.Merges, ","),
		replacedFields: split(spec.Replaces, ","),
		topologyKeys:   parseAlternatives(spec.Apart, isLabelKey),
	}
	for _, factor := range split(spec.Replicas, " * ") {
		row.replicaFactors = append(row.replicaFactors, parseAlternatives(factor, isNumber))
	}
	for _, item := range split(spec.Requires, ",") {
		path, value, _ := strings.Cut(item, "=")
		row.requiredFields = append(row.requiredFields, requiredField{text: item, path: path, value: value})
	}
	for _, item := range split(spec.AddedLabels, ",") {
		key, value, _ := strings.Cut(item, "=")
		row.addedLabels = append(row.addedLabels, addedLabel{text: item, key: key, value: value})
	}
	if spec.InheritsFields != (FieldPaths{}) {
		for _, field := range spec.InheritsFields.writable() {
			row.inheritedFields = append(row.inheritedFields, inheritedField{field: field, paths: split(field.at, "|")})
		}
	}
	return row
}

func newRows(specs []RowSpec) []Row {
	rows := make([]Row, len(specs))
	for i, spec := range specs {
		rows[i] = NewRow(spec)
	}
	return rows
}

// parseAlternatives reads `a|b`. isValue tells a value from a path.
func parseAlternatives(text string, isValue func(string) bool) []pathOrValue {
	var alternatives []pathOrValue
	for _, item := range split(text, "|") {
		if isValue(item) {
			alternatives = append(alternatives, pathOrValue{value: item})
		} else {
			alternatives = append(alternatives, pathOrValue{path: item})
		}
	}
	return alternatives
}

// isLabelKey tells a label's key from a path, which has no slash.
func isLabelKey(text string) bool {
	return strings.Contains(text, "/")
}

func isNumber(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

// split returns the trimmed items of a list, without the empty items.
func split(text, separator string) []string {
	var items []string
	for item := range strings.SplitSeq(text, separator) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// covers reports whether the row is for the object's kind.
func (r Row) covers(o Object) bool {
	return r.Group == o.Group && slices.Contains(r.kinds, o.Kind)
}

// Replaced returns the given fields that have a default which no manifest shows, and which is lost when they are set.
func (r Row) Replaced(fields []string) []string {
	return slices.DeleteFunc(slices.Clone(fields), func(name string) bool { return !slices.Contains(r.replacedFields, name) })
}

// saysOnlyWhere reports whether the row gives no more than a kind, a path and daemon.
func (r Row) saysOnlyWhere() bool {
	return r.RowSpec == RowSpec{Group: r.Group, Kind: r.Kind, Path: r.Path, Daemon: r.Daemon}
}
