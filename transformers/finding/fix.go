package finding

import (
	"cmp"
	"reflect"
	"slices"
)

// A Fix is settings, a command, more nodes or a larger surge with which the run was repeated: its finding was then gone, and no other workload
// was worse off.
type Fix struct {
	Safe     bool        `json:"safe"` // it keeps what the workload's author asked for
	Settings *Addition   `json:"settings,omitempty"`
	Command  []string    `json:"command,omitempty"`
	Nodes    *AddedNodes `json:"nodes,omitempty"`
	Surge    int         `json:"surge,omitempty"` // of what-if --replace

	FollowsRules bool `json:"-"` // the config has the key rules already, and must not get it twice
}

// AddedNodes are the fewest nodes of one type that serve.
type AddedNodes struct {
	Like  string `json:"like"`
	Count int    `json:"count"`

	Zones []string `json:"zones,omitempty"` // that get a node each in turn, if nodes in the zone of Like alone do not serve
}

// An Addition is a part of a SetPlacement, whose lists are appended to the lists of the settings.
type Addition struct {
	Spread string      `json:"spread,omitempty"`
	Rules  []AddedRule `json:"rules,omitempty"`
}

// An AddedRule is a rule as a config has it, for one workload.
type AddedRule struct {
	Target       AddedTarget       `json:"target"`
	Classes      []string          `json:"classes,omitempty"`
	Place        string            `json:"place,omitempty"`
	PoolSelector string            `json:"poolSelector,omitempty"`
	PoolTaints   []string          `json:"poolTaints,omitempty"`
	Tolerate     []string          `json:"tolerate,omitempty"`
	DropLabels   []string          `json:"dropLabels,omitempty"`
	RenameLabels map[string]string `json:"renameLabels,omitempty"`
}

// An AddedTarget has regular expressions.
type AddedTarget struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// Combine returns the settings of all the fixes, with each rule once.
func Combine(fixes ...*Fix) Addition {
	var all Addition
	byTarget := map[AddedTarget][]AddedRule{}
	for _, f := range fixes {
		if f.Settings == nil {
			continue
		}
		all.Spread = cmp.Or(all.Spread, f.Settings.Spread)
		for _, rule := range f.Settings.Rules {
			if !slices.ContainsFunc(byTarget[rule.Target], func(known AddedRule) bool { return reflect.DeepEqual(known, rule) }) {
				byTarget[rule.Target] = append(byTarget[rule.Target], rule)
				all.Rules = append(all.Rules, rule)
			}
		}
	}
	return all
}
