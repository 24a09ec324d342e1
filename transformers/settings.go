package transformers

import (
	"sigs.k8s.io/kustomize/api/types"

	"placement.fn/set-placement/transformers/inventory"
	"placement.fn/set-placement/transformers/placement"
)

// Settings are the user's choices, as docs/settings.md describes them. What is left empty takes the profile's default.
type Settings struct {
	Profile      string   `json:"profile"`
	PoolSelector string   `json:"poolSelector"`
	PoolTaints   []string `json:"poolTaints"` // empty but not nil: no taints

	Pinned        string `json:"pinned"`
	PinnedDaemons string `json:"pinnedDaemons"`
	WorkerOnly    string `json:"workerOnly"`
	Agents        string `json:"agents"`
	Others        string `json:"others"`

	Tolerate   []string `json:"tolerate"`
	Spread     string   `json:"spread"`
	DropMaster bool     `json:"dropMaster"`
	Strict     bool     `json:"strict"`
	Accept     []string `json:"accept"`
	Reversible bool     `json:"reversible"`
	Embedded   bool     `json:"embedded"`
	Operators  bool     `json:"operators"`
	Namespace  string   `json:"namespace"`

	Rules    []Rule    `json:"rules"`
	PodSpecs []PodSpec `json:"podSpecs"`
	Nodes    []Node    `json:"nodes"`

	// Cluster is the real one in place of Nodes: what inventory.Read returns for each object that kubectl prints.
	Cluster []inventory.Item `json:"-"`
	// IsClusterPartial says that Cluster was read with the rights of one namespace, and may lack even its nodes.
	IsClusterPartial bool `json:"-"`
	// PlaceByNodes keeps Nodes for the placement although Cluster is given, which then only decides the verdict.
	PlaceByNodes bool `json:"-"`
	// ContextNamespace is where kubectl applies an object that names no namespace. It counts for the verdict, and not for Rules.
	ContextNamespace string `json:"-"`
}

// A Rule changes the settings for the workloads that it targets.
type Rule struct {
	Target       types.Selector `json:"target"`
	Place        string         `json:"place"`
	Tolerate     []string       `json:"tolerate"`
	NodeSelector string         `json:"nodeSelector"`
	Accept       []string       `json:"accept"`
	Skip         bool           `json:"skip"`

	Classes      []string          `json:"classes"`
	PoolSelector string            `json:"poolSelector"`
	PoolTaints   []string          `json:"poolTaints"`
	DropLabels   []string          `json:"dropLabels"`
	RenameLabels map[string]string `json:"renameLabels"`
	Narrow       bool              `json:"narrow"`
}

// A Node is one node of a cluster or, with a Count, that many alike, named Name-1, Name-2 and so on. With Scales,
// an autoscaler adds more like it, and a Count of 0 means none yet.
type Node struct {
	Name   string            `json:"name"`
	Count  int               `json:"count"`
	Labels map[string]string `json:"labels"`
	Taints []string          `json:"taints"`

	Allocatable map[string]string `json:"allocatable"`
	Scales      bool              `json:"scales"`

	// Of one that scales, as a Karpenter NodePool has them.
	Requirements []Requirement     `json:"requirements"`
	Limits       map[string]string `json:"limits"`
}

// A Requirement says which values of a label a new node can be given.
type Requirement struct {
	Key      string   `json:"key"`
	Operator string   `json:"operator"`
	Values   []string `json:"values"`
}

func (s Settings) stances() map[placement.Class]string {
	return map[placement.Class]string{
		placement.Pinned: s.Pinned, placement.PinnedDaemons: s.PinnedDaemons, placement.WorkerOnly: s.WorkerOnly,
		placement.Agents: s.Agents, placement.Others: s.Others,
	}
}
