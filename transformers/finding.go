package transformers

import "placement.fn/set-placement/transformers/finding"

// A Severity is the weight of a finding, in the words of the KRM function specification.
type Severity string

// The severities.
const (
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// A Finding is something that the user should know. docs/findings.md lists the codes.
type Finding struct {
	Code     string    `json:"code"`
	Severity Severity  `json:"severity"`
	Message  string    `json:"message"`
	Resource *Resource `json:"resource,omitempty"` // nil if it is not about one object

	// Where the object is, or the first of them, if it came from a file. A host gives no line.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// A Resource identifies an object.
type Resource struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
	File       string `json:"-"` // the file and the place in it, if a host has noted them on the object
	Index      int    `json:"-"`
}

// String returns Kind/namespace/name, or Kind/name.
func (r Resource) String() string {
	return finding.Resource(r).String()
}
