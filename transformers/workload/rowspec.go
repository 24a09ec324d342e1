// Package workload finds the parts of an object that make pods, and reads and writes their placement.
package workload

import (
	"placement.fn/set-placement/transformers/placement"
)

// A RowSpec is a row of podSpecs as it is written, built in or the user's. It says where one part of some kinds keeps its
// placement. docs/reference.md describes each key, and NewRow parses them.
type RowSpec struct {
	Group  string `json:"group"`
	Kind   string `json:"kind"`
	Path   string `json:"path"`
	Daemon bool   `json:"daemon,omitempty"`

	Part   string     `json:"part,omitempty"`
	When   string     `json:"when,omitempty"`
	Fields FieldPaths `json:"fields,omitzero"`
	Leave  string     `json:"leave,omitempty"`

	// How a missing path is made.
	Create   bool   `json:"create,omitempty"`
	Within   string `json:"within,omitempty"`
	Requires string `json:"requires,omitempty"`
	Owner    Owner  `json:"owner,omitzero"`

	// What holds while a field is not set.
	Inherits       string               `json:"inherits,omitempty"`
	InheritsFields FieldPaths           `json:"inheritsFields,omitzero"`
	Callers        string               `json:"callers,omitempty"`
	Merges         string               `json:"merges,omitempty"`
	Defaults       *placement.Placement `json:"defaults,omitempty"`
	KeepsDefaults  bool                 `json:"keepsDefaults,omitempty"`
	Whole          bool                 `json:"whole,omitempty"`
	Replaces       string               `json:"replaces,omitempty"`
	Apart          string               `json:"apart,omitempty"`

	// What else the scheduler sees of the pods.
	Controller  string `json:"controller,omitempty"`
	Replicas    string `json:"replicas,omitempty"`
	Labels      string `json:"labels,omitempty"`
	AddedLabels string `json:"addedLabels,omitempty"`
	Resources   string `json:"resources,omitempty"`
	Unchecked   string `json:"unchecked,omitempty"`
}

// FieldPaths say where each field is, below a row's path. With none, they are as in a pod spec.
type FieldPaths struct {
	NodeSelector    string `json:"nodeSelector,omitempty"`
	Affinity        string `json:"affinity,omitempty"`
	NodeAffinity    string `json:"nodeAffinity,omitempty"`
	PodAffinity     string `json:"podAffinity,omitempty"`
	PodAntiAffinity string `json:"podAntiAffinity,omitempty"`
	Tolerations     string `json:"tolerations,omitempty"`
	Spread          string `json:"topologySpreadConstraints,omitempty"`
}

func (f FieldPaths) holdAntiAffinity() bool {
	return f == FieldPaths{} || f.Affinity != "" || f.PodAntiAffinity != ""
}

// An Owner is another object, named by a label. A part has the owner's value at Path until it gains its own.
type Owner struct {
	Kind  string `json:"kind"`
	Label string `json:"label"`
	Path  string `json:"path"`
}
