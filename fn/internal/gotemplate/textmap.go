package gotemplate

import (
	"encoding/json"
	"maps"
)

// A TextMap in the data reaches a template as a map of strings. There `index` gives "" for a missing key, and not <no value>.
type TextMap map[string]string

// textMapKey marks the JSON of a TextMap.
const textMapKey = "\x00TextMap"

// MarshalJSON implements json.Marshaler.
func (m TextMap) MarshalJSON() ([]byte, error) {
	marked := map[string]string{textMapKey: ""}
	maps.Copy(marked, m)
	return json.Marshal(marked)
}

// withTextMaps gives each TextMap in decoded JSON its type back.
func withTextMaps(value any) any {
	switch typed := value.(type) {
	case []any:
		for i, item := range typed {
			typed[i] = withTextMaps(item)
		}
	case map[string]any:
		_, isTextMap := typed[textMapKey]
		delete(typed, textMapKey)
		texts := map[string]string{}
		for key, field := range typed {
			typed[key] = withTextMaps(field)
			texts[key], _ = field.(string)
		}
		if isTextMap {
			return texts
		}
	}
	return value
}
