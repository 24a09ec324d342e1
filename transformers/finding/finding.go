package finding

import (
	"slices"
	"strings"
)

// A Severity is the weight of a finding, in the words of the KRM function specification.
type Severity string

// The severities.
const (
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// A Finding is something that the user should know.
type Finding struct {
	Code     Code      `json:"code"` // empty for bad input
	Severity Severity  `json:"severity"`
	Message  string    `json:"message"`
	Resource *Resource `json:"resource,omitempty"` // nil if the finding is not about one object
	Cluster  string    `json:"cluster,omitempty"`  // the trial of what-if that it is from, if there are several

	// Where the object is, or the first of the objects, if it came from a file. A function runner gives no line.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`

	Fix *Fix `json:"fix,omitempty"`

	// Bundle is the destination that the finding is about, if the run has several and it is about just one.
	Bundle string `json:"bundle,omitempty"`
	// StopsPods says that pods do not run, although with the finding's code they sometimes do.
	StopsPods bool `json:"-"`
}

// WillNotSchedule reports whether the finding is of pods that stay Pending or are lost, or of a drain that never ends, and
// the user has not accepted it.
func (f Finding) WillNotSchedule() bool {
	return f.Severity != Info && (f.StopsPods || f.Code.StopsPods())
}

// A Resource identifies an object.
type Resource struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
	File       string `json:"-"` // the file and the place in it, if a function runner has noted them on the object
	Index      int    `json:"-"`
}

// String returns Kind/namespace/name, or Kind/name.
func (r Resource) String() string {
	if r.Namespace == "" {
		return strings.TrimSuffix(r.Kind+"/"+r.Name, "/")
	}
	return r.Kind + "/" + r.Namespace + "/" + r.Name
}

// A Gate says which findings fail a run. An error always does.
type Gate struct {
	Strict     bool // so does every warning
	JudgesPods bool // so does a warning of pods that do not run

	LenientBundles []string // are not Strict
}

// Stops reports whether a finding fails the run.
func (g Gate) Stops(f Finding) bool {
	isStrict := g.Strict && (f.Bundle == "" || !slices.Contains(g.LenientBundles, f.Bundle))
	return f.Severity == Error || f.Severity == Warning && isStrict || g.JudgesPods && f.WillNotSchedule()
}

// StopsAny reports whether some finding fails the run.
func (g Gate) StopsAny(findings []Finding) bool {
	return slices.ContainsFunc(findings, g.Stops)
}

// OfError makes a finding, with no code, of each error that err joins.
func OfError(err error) []Finding {
	joined, isJoined := err.(interface{ Unwrap() []error })
	if !isJoined {
		return []Finding{{Severity: Error, Message: err.Error()}}
	}
	var findings []Finding
	for _, part := range joined.Unwrap() {
		findings = append(findings, OfError(part)...)
	}
	return findings
}
