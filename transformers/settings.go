package transformers

import (
	"fmt"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/transformers/internal/cluster"
	"placement.fn/set-placement/transformers/internal/diagnose"
	"placement.fn/set-placement/transformers/internal/inventory"
	"placement.fn/set-placement/transformers/internal/placement"
	"placement.fn/set-placement/transformers/internal/profile"
	"placement.fn/set-placement/transformers/internal/workload"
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

	// Cluster is the real one as kubectl prints it, in place of Nodes.
	Cluster []LiveObject `json:"-"`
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

// A PodSpec says where a kind of the user's own keeps its placement. It has the strings Group, Kind and Path, the boolean
// Daemon, and a field for each other key of a row in docs/kinds.md.
type PodSpec workload.Shape

// PodFields are the Fields or the InheritsFields of a PodSpec: a path for each field of a placement.
type PodFields = workload.FieldPaths

// PodDefaults are the Defaults of a PodSpec: NodeSelector, Affinity, Tolerations and Spread, typed as in a pod spec.
type PodDefaults = workload.Fallback

// A Node is one node of a cluster or, with a Count, that many alike, named Name-1, Name-2 and so on. With Scales,
// an autoscaler adds more like it, and a Count of 0 means none yet.
type Node struct {
	Name   string            `json:"name"`
	Count  int               `json:"count"`
	Labels map[string]string `json:"labels"`
	Taints []string          `json:"taints"`

	Allocatable map[string]string `json:"allocatable"`
	Scales      bool              `json:"scales"`
}

// A LiveObject is what counts of an object in a cluster: its names, labels, taints and figures.
type LiveObject struct {
	item inventory.Item
}

// ReadLiveObject reads a Node, Pod, PersistentVolume, PersistentVolumeClaim, RuntimeClass, LimitRange, Namespace or
// Karpenter NodePool, which must hold no aliases or merge keys. Any other kind counts for nothing.
func ReadLiveObject(object *yaml.Node) (LiveObject, error) {
	o, err := workload.ReadObject(object)
	if err != nil {
		return LiveObject{}, err
	}
	item, err := inventory.Read(o, resid.DefaultNamespace)
	if err != nil {
		return LiveObject{}, fmt.Errorf("%w (%s/%s)", err, o.Kind, o.Name)
	}
	return LiveObject{item}, nil
}

const (
	spreadKeep   = "keep"
	spreadSoften = "soften"
)

// Choices returns the values that a setting takes, or nil if it is not one of a few.
func Choices(setting string) []string {
	switch setting {
	case "profile":
		return profile.Names()
	case "spread":
		return []string{spreadKeep, spreadSoften}
	case "accept":
		return texts(diagnose.Codes())
	case "classes":
		return texts(placement.Classes())
	case "controller":
		return texts(cluster.Controllers())
	}
	if _, isClass := (Settings{}).stances()[placement.Class(setting)]; !isClass && setting != "place" {
		return nil
	}
	return texts(placement.Stances())
}

func texts[T ~string](values []T) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}

func (s Settings) stances() map[placement.Class]string {
	return map[placement.Class]string{
		placement.Pinned: s.Pinned, placement.PinnedDaemons: s.PinnedDaemons, placement.WorkerOnly: s.WorkerOnly,
		placement.Agents: s.Agents, placement.Others: s.Others,
	}
}
