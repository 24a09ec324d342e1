package diagnose

import (
	"slices"

	"placement.fn/set-placement/transformers/rewrite"
)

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
	Cluster  string    `json:"cluster,omitempty"`  // the trial that it is from, if there are several

	// Where the object is, or the first of them, if it came from a file. A host gives no line.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`

	Fix *Fix `json:"fix,omitempty"`

	fails bool
}

// Text returns the message and the fix, on one line.
func (f Finding) Text() string {
	if f.Fix == nil {
		return f.Message
	}
	return f.Message + " " + f.Fix.String()
}

// WillNotSchedule reports whether the finding is of pods that stay Pending or are lost, or of a drain that
// never ends, and the user has not accepted it.
func (f Finding) WillNotSchedule() bool {
	return f.Severity != Info && (f.fails || slices.Contains([]Code{NoNode, TooFewNodes, Crowded, Refused, Stranded, DrainBlocked, Lost}, Code(f.Code)))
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
	return rewrite.Source{Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}.String()
}

func resourceOf(s rewrite.Source) Resource {
	return Resource{s.APIVersion, s.Kind, s.Namespace, s.Name, s.File, s.Index}
}

// FindingsOf puts each problem into one message.
func FindingsOf(problems []Problem) []Finding {
	var findings []Finding
	for _, p := range problems {
		f := Finding{Code: string(p.Code), Severity: p.Severity, Message: p.Message(), Fix: p.Fix, fails: p.Fails}
		if p.File != "" {
			f.File, f.Line = p.File, max(p.Line, 1)
		}
		if len(p.Subjects) == 1 {
			f.Resource = new(resourceOf(p.Subjects[0].Outermost()))
		}
		if len(p.Subjects) > 0 {
			first := p.Subjects[0]
			f.File = first.Outermost().File
			if first.Input != "" {
				f.File, f.Line = first.Input, first.Outermost().Line
			}
		}
		findings = append(findings, f)
	}
	return findings
}
