// Package config gathers the settings from a typed config, a ConfigMap, flags and dumps of a cluster, and says where each
// mistake was made.
package config

import (
	"slices"
	"strings"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/profile"
)

// A setting is one that can be given in every form. Just one of its pointers is set.
type setting struct {
	name, usage string
	shorthand   string // of its flag; may be empty
	text        *string
	list        *[]string
	on          *bool
}

func settingsOf(s *transformers.Settings) []setting {
	return []setting{
		{name: "profile", text: &s.Profile, usage: "the `NAME` of the kind of cluster; see the profiles command"},
		{name: "poolSelector", text: &s.PoolSelector, usage: "the `LABEL` of the nodes that run controllers: key, key=value or key in (a,b)"},
		{name: "poolTaints", list: &s.PoolTaints, usage: "the `TAINTS` of those nodes: key[=value][:effect],..."},
		{name: "pinned", text: &s.Pinned, usage: "the `STANCE` of workloads that require the control plane"},
		{name: "pinnedDaemons", text: &s.PinnedDaemons, usage: "the `STANCE` of DaemonSets that require the control plane"},
		{name: "workerOnly", text: &s.WorkerOnly, usage: "the `STANCE` of workloads that require workers"},
		{name: "agents", text: &s.Agents, usage: "the `STANCE` of other DaemonSets"},
		{name: "others", text: &s.Others, usage: "the `STANCE` of all other workloads"},
		{name: "tolerate", list: &s.Tolerate, usage: "`TAINTS` for every workload to tolerate: key[=value][:effect],..."},
		{name: "spread", text: &s.Spread, usage: "keep or soften: `HOW` to treat required anti-affinity and spread"},
		{name: "dropMaster", on: &s.DropMaster, usage: "remove the master role from terms and tolerations"},
		{name: "strict", on: &s.Strict, usage: "fail on warnings"},
		{name: "accept", list: &s.Accept, usage: "`CODES` of findings to treat as info"},
		{name: "reversible", on: &s.Reversible, usage: "record the authors' placement (the default under kpt and --in-place)"},
		{name: "embedded", on: &s.Embedded, usage: "place the manifests in ConfigMaps and ClusterResourceSet Secrets, and only those"},
		{name: "operators", on: &s.Operators, usage: "also place operators' custom resources; see the kinds command"},
		{name: "namespace", shorthand: "n", text: &s.Namespace, usage: "the `NAME` of the namespace that objects with none belong to; it is not written"},
	}
}

var capital = pattern.Lazy(`[A-Z]`)

func (s setting) flag() string {
	return strings.ToLower(capital().ReplaceAllString(s.name, "-$0"))
}

// splitList reads a comma-separated list. The result is never nil: an empty list is a choice too.
func splitList(text string) []string {
	list := []string{}
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}

// Choices returns the values that a setting takes, or nil if it is not one of a few.
func Choices(setting string) []string {
	switch {
	case setting == "profile":
		return profile.Names()
	case setting == "spread":
		return []string{plan.SpreadKeep, plan.SpreadSoften}
	case setting == "accept":
		return texts(finding.Codes())
	case slices.Contains(placement.Classes(), placement.Class(setting)):
		return texts(placement.Stances())
	}
	return nil
}

func texts[T ~string](values []T) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}
