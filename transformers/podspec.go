package transformers

import (
	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/workload"
)

// A PodSpec is a row of the setting podSpecs: it says where one part of a custom resource keeps its placement.
// A path is keys joined by dots, from the top of the object. docs/reference.md describes each field in full.
type PodSpec struct {
	Group  string `json:"group"`            // the API group, without its version
	Kind   string `json:"kind"`             // one, or several with commas between them
	Path   string `json:"path"`             // of the map that holds the placement
	Daemon bool   `json:"daemon,omitempty"` // a pod runs on each node

	Part   string    `json:"part,omitempty"`  // what findings call it
	When   string    `json:"when,omitempty"`  // conditions that must all hold, as in "spec.a, spec.mode=b"
	Fields PodFields `json:"fields,omitzero"` // where the placement fields are, below Path
	Leave  string    `json:"leave,omitempty"` // why the part is never changed

	Create   bool     `json:"create,omitempty"`   // make Path if it is missing
	Within   string   `json:"within,omitempty"`   // the start of Path, which is never made
	Requires string   `json:"requires,omitempty"` // empty fields that a new parent needs, as in "spec.a.containers=[]"
	Owner    PodOwner `json:"owner,omitzero"`     // another object that the part takes its placement from

	Inherits       string       `json:"inherits,omitempty"`      // the path whose fields hold while the part's own are not set
	InheritsFields PodFields    `json:"inheritsFields,omitzero"` // the path of each field that is inherited by itself
	Callers        string       `json:"callers,omitempty"`       // the path of a workflow's templates
	Merges         string       `json:"merges,omitempty"`        // the fields that add to what is inherited
	Defaults       *PodDefaults `json:"defaults,omitempty"`      // the operator's own placement
	KeepsDefaults  bool         `json:"keepsDefaults,omitempty"` // what is inherited adds to Defaults
	Whole          bool         `json:"whole,omitempty"`         // Defaults hold only while Path is missing
	Replaces       string       `json:"replaces,omitempty"`      // the fields that have a default which no manifest shows
	Apart          string       `json:"apart,omitempty"`         // the topology key of the operator's own anti-affinity

	Controller  string `json:"controller,omitempty"`  // the kind that makes the pods, such as StatefulSet
	Replicas    string `json:"replicas,omitempty"`    // the path of the number of pods
	Labels      string `json:"labels,omitempty"`      // the path of the pods' labels
	AddedLabels string `json:"addedLabels,omitempty"` // the labels that the operator adds, as in "app=$(name)"
	Resources   string `json:"resources,omitempty"`   // the path of the pods' requests and limits
	Unchecked   string `json:"unchecked,omitempty"`   // what the resource does not show of its pods
}

// PodFields give a path for each placement field. If any is given, only those fields exist.
type PodFields struct {
	NodeSelector    string `json:"nodeSelector,omitempty"`
	Affinity        string `json:"affinity,omitempty"`
	NodeAffinity    string `json:"nodeAffinity,omitempty"`
	PodAffinity     string `json:"podAffinity,omitempty"`
	PodAntiAffinity string `json:"podAntiAffinity,omitempty"`
	Tolerations     string `json:"tolerations,omitempty"`
	Spread          string `json:"topologySpreadConstraints,omitempty"`
}

// PodDefaults are the placement that an operator gives pods by itself.
type PodDefaults struct {
	NodeSelector map[string]string                 `json:"nodeSelector,omitempty"`
	Affinity     *corev1.Affinity                  `json:"affinity,omitempty"`
	Tolerations  []corev1.Toleration               `json:"tolerations,omitempty"`
	Spread       []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
}

// A PodOwner is another object, whose placement a part has until it gains its own.
type PodOwner struct {
	Kind  string `json:"kind"`
	Label string `json:"label"` // the label of the resource that holds the owner's name
	Path  string `json:"path"`  // of the placement, in the owner
}

func (p PodSpec) rowSpec() workload.RowSpec {
	return workload.RowSpec{
		Group:          p.Group,
		Kind:           p.Kind,
		Path:           p.Path,
		Daemon:         p.Daemon,
		Part:           p.Part,
		When:           p.When,
		Fields:         workload.FieldPaths(p.Fields),
		Leave:          p.Leave,
		Create:         p.Create,
		Within:         p.Within,
		Requires:       p.Requires,
		Owner:          workload.Owner(p.Owner),
		Inherits:       p.Inherits,
		InheritsFields: workload.FieldPaths(p.InheritsFields),
		Callers:        p.Callers,
		Merges:         p.Merges,
		Defaults:       (*placement.Placement)(p.Defaults),
		KeepsDefaults:  p.KeepsDefaults,
		Whole:          p.Whole,
		Replaces:       p.Replaces,
		Apart:          p.Apart,
		Controller:     p.Controller,
		Replicas:       p.Replicas,
		Labels:         p.Labels,
		AddedLabels:    p.AddedLabels,
		Resources:      p.Resources,
		Unchecked:      p.Unchecked,
	}
}
