package rewrite

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/workload"
)

// A Source identifies an object, and where it was read.
type Source struct {
	APIVersion, Kind, Namespace, Name string
	File                              string // as a host has noted it, if any host has
	Index                             int    // in that file
	Line                              int    // in the text that was read
}

// String returns Kind/namespace/name, or Kind/name.
func (s Source) String() string {
	return s.Resource().String()
}

// Resource returns the object as a finding names it.
func (s Source) Resource() finding.Resource {
	return finding.Resource{APIVersion: s.APIVersion, Kind: s.Kind, Namespace: s.Namespace, Name: s.Name, File: s.File, Index: s.Index}
}

// A Subject is an object, or one part of it.
type Subject struct {
	Source
	Part   string
	Holder *Holder  // nil unless it is embedded
	Accept []string // the codes of the findings about it that the user accepts
	Input  string   // the file that the program read it from, if any; the bundle fills it in
	Bundle string   // the folder that builds it, if a run has several
}

// A Holder is a ConfigMap or a Secret, and the value in it.
type Holder struct {
	Subject
	Path string
}

// String identifies it within a bundle.
func (s Subject) String() string {
	name := s.Source.String()
	if s.Part != "" {
		name += " (" + s.Part + ")"
	}
	if s.Holder != nil {
		name += " (in " + s.Holder.Path + " of " + s.Holder.String() + ")"
	}
	if s.Bundle != "" {
		name += " (from " + s.Bundle + ")"
	}
	return name
}

// Outermost returns the object that is in the input.
func (s Subject) Outermost() Source {
	for s.Holder != nil {
		s = s.Holder.Subject
	}
	return s.Source
}

// A Move is the change from one workload's original placement to its final placement. Each placement is what its pods get,
// with all that they inherit.
type Move struct {
	Subject
	Path     string
	Class    placement.Class  // of the author's placement
	Stance   placement.Stance // the decision's, resolved for that class; empty if there is none
	Decision plan.Decision

	Current  placement.Placement // as it is in the input
	From, To placement.Placement
	Changes  bool // To differs from From

	LeftBecause *Hindrance // nil unless it was left alone although the settings were for it
	Skipped     bool
	KeptApart   bool     // by its operator's anti-affinity, which the settings would change and no field holds
	Edited      bool     // since its record was written, and the edit was carried over to its original
	Replaced    []string // the fields that it gains in place of a default that no manifest shows
	Disowned    string   // what it would lose by gaining placement, of an owner that is not in the bundle
	Removed     []string // the keys that it loses, if it was read from a cluster
	Opaque      bool     // too little is known of its pods to judge them
	Unchecked   string   // what its row says that the resource does not show

	TakenFrom *Subject // the workload whose placement it has, if it has none of its own

	Workload  cluster.Workload // without a placement
	Suspects  []workload.Suspect
	Secrets   []string // that it reads, if it was pinned
	HostPaths []string
	Fields    []yamltree.Path // where its placement is, or would be
	NodeRules []yamltree.Path // likewise, the rules that give it its class
}

// IsLeft reports whether the workload was not written for the profile.
func (m *Move) IsLeft() bool {
	return m.Skipped || m.LeftBecause != nil
}

// A Hindrance is why a workload was left alone. One of its fields is set.
type Hindrance struct {
	NodeName      string
	Contradiction *placement.Contradiction
	NoPool        bool                   // its stance needs a pool
	Runtime       []placement.Expression // what its RuntimeClass and the new placement would ask of one label
	Impasse       *workload.Impasse
	Row           string // the reason that its row gives
	Owner         string // what it takes its placement from, of an object that has other settings
	NoOwner       bool   // see Move.Disowned

	EditedSince *workload.Recorded // the entry of the record that cannot be restored without losing an edit, or cannot take the edit
	Ambiguous   *workload.Recorded // the entry that could as well be for another item of a list
}

// A Gap is something with pods in it, or that may have some, which is neither placed nor judged.
type Gap struct {
	Subject
	Why     GapKind
	Skipped bool // the user has asked for that

	Path     string            // of a Placeholder, an Unparsed manifest, or what is Delegated in the owner
	Strays   []workload.Stray  // of Unknown
	Group    string            // of Unknown
	Heir     *Move             // of Delegated and Borrowed, without a placement
	Owner    Source            // of Delegated and Borrowed: its kind and name
	Holdings []Holding         // of Embedded
	Recorded workload.Recorded // of Vanished
	Places   bool              // of Built and Fragment: a patch speaks of placement
}

// A GapKind is a reason for a gap.
type GapKind int

// The reasons.
const (
	Skipped     GapKind = iota // it cannot be read, and is skipped
	Placeholder                // its placement awaits a substitution
	Unknown                    // it has placement where no row looks
	Operated                   // only the operators' rows reach it
	Delegated                  // it takes its placement from its owner
	Borrowed                   // it takes its whole pod template from its owner
	Rendered                   // it stands for manifests that are rendered in the cluster
	Embedded                   // it holds manifests, and the run is not for embedded manifests
	NotEmbedded                // the run is only for embedded manifests
	Unparsed                   // it holds a manifest that is not YAML
	Sealed                     // by SOPS
	Fragment                   // it is a kustomize patch
	Built                      // it is a kustomization that changes or fetches manifests by itself
	Vanished                   // its record speaks of a workload that it no longer has
)

// A Holding is what one value of a ConfigMap or a Secret has in it.
type Holding struct {
	Path      string
	Workloads []Source // none if it cannot be parsed
}

// A Result is what was learned of one object. It holds none of the object's nodes, also not through a function.
type Result struct {
	Moves    []*Move
	Gaps     []*Gap
	Objects  []cluster.Object
	Rules    []int // the indexes of the plan's rules that matched
	RowsMet  []int // the user's rows for its kind
	RowsUsed []int // the rows of RowsMet whose path it has

	UnlistedKinds []string // the kind of each custom resource that is in no table, and shows no placement
}

// Add puts other's after r's.
func (r *Result) Add(other Result) {
	r.Moves = append(r.Moves, other.Moves...)
	r.Gaps = append(r.Gaps, other.Gaps...)
	r.Rules = append(r.Rules, other.Rules...)
	r.RowsMet = append(r.RowsMet, other.RowsMet...)
	r.RowsUsed = append(r.RowsUsed, other.RowsUsed...)
	r.Objects = append(r.Objects, other.Objects...)
	r.UnlistedKinds = append(r.UnlistedKinds, other.UnlistedKinds...)
}

// IsEmpty reports whether nothing was learned, as of most objects.
func (r *Result) IsEmpty() bool {
	return len(r.Moves)+len(r.Gaps)+len(r.Rules)+len(r.RowsMet)+len(r.UnlistedKinds)+len(r.Objects) == 0
}
