package kubectl

import (
	"bytes"
	"encoding/json"
	"maps"

	"placement.fn/set-placement/transformers/workload"
)

// A filter returns what a snapshot keeps of a JSON value, or nil for nothing.
type filter interface {
	keep(value any) any
}

// prune returns what the filter keeps of an object, on one line and with its keys sorted.
func prune(object []byte, f filter) ([]byte, error) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	return json.Marshal(f.keep(value))
}

// fields keeps the keys of a map that it names, or those keys of each map in a list. A key with no filter is kept whole.
type fields map[string]filter

// only returns the fields that keep these keys whole.
func only(keys ...string) fields {
	f := fields{}
	for _, key := range keys {
		f[key] = nil
	}
	return f
}

func (f fields) and(more fields) fields {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func (f fields) keep(value any) any {
	switch value := value.(type) {
	case []any:
		return keepItems(value, f)
	case map[string]any:
		kept := map[string]any{}
		for key, child := range value {
			inner, isNamed := f[key]
			if inner != nil {
				child = inner.keep(child)
			}
			if isNamed && child != nil {
				kept[key] = child
			}
		}
		return kept
	}
	return nil
}

func keepItems(items []any, f filter) any {
	var kept []any
	for _, item := range items {
		if item = f.keep(item); item != nil {
			kept = append(kept, item)
		}
	}
	if kept == nil {
		return nil
	}
	return kept
}

// isSet keeps that a field is set, and not its value.
type isSet struct{}

func (isSet) keep(value any) any {
	if value == nil || value == "" {
		return nil
	}
	return workload.Omitted
}

// openFields is for a map in which a key that nothing reads makes a workload unchecked. It keeps such a key without its
// value, unless that is known to be irrelevant.
type openFields struct {
	fields
	isIrrelevant func(key string) bool
}

func (f openFields) keep(value any) any {
	given, isMap := value.(map[string]any)
	if !isMap {
		return nil
	}
	kept := f.fields.keep(given).(map[string]any)
	for key := range given {
		if _, isNamed := f.fields[key]; !isNamed && !f.isIrrelevant(key) {
			kept[key] = workload.Omitted
		}
	}
	return kept
}

// volumes drops the volumes of which only the name would be left, since that is often a Secret's too.
type volumes openFields

func (v volumes) keep(value any) any {
	if items, isList := value.([]any); isList {
		return keepItems(items, v)
	}
	kept, _ := openFields(v).keep(value).(map[string]any)
	if kept["csi"] != nil && len(kept) == 2 { // nothing reads its name
		delete(kept, "name")
	}
	for key := range kept {
		if key != "name" {
			return kept
		}
	}
	return nil
}

// conditions keeps the conditions of these types. Of each it keeps the type, the status, the reason and the fields that it names.
// A message can quote anything, such as a pod that a webhook has denied.
type conditions map[string]fields

func (c conditions) keep(value any) any {
	if items, isList := value.([]any); isList {
		return keepItems(items, c)
	}
	condition, _ := value.(map[string]any)
	name, _ := condition["type"].(string)
	more, isKept := c[name]
	if !isKept {
		return nil
	}
	return only("type", "status", "reason").and(more).keep(condition)
}
