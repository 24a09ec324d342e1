package check

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/rewrite"
)

// This file compares where the workloads of two states of a repository may run.

// A Relocation is a workload whose nodes in one cluster differ between two states, or of which fewer or more pods stay Pending.
type Relocation struct {
	Subject       rewrite.Subject
	Sample        string    // empty for the real cluster
	Before, After *Location // nil if that state does not have the workload
}

// A Location is the nodes that admit a workload, and how many of its pods fit there.
type Location struct {
	Shares        []Share
	Fit, Replicas int
}

// A Share is the nodes of one group that admit a workload. There is at least one node.
type Share struct {
	Group     string
	Nodes     []string
	GroupSize int
}

// IsWhole reports whether all the nodes of the group admit the workload.
func (s Share) IsWhole() bool {
	return len(s.Nodes) == s.GroupSize
}

// Relocations compares two states of one destination, on each cluster that both have. Either may be nil, if it is not there.
func Relocations(before, after *Result) []Relocation {
	var all []Relocation
	earlier, later := locationsOf(before), locationsOf(after)
	switch {
	case before == nil:
		earlier = lists.Map(later, clusterLocations.emptied)
	case after == nil:
		later = lists.Map(earlier, clusterLocations.emptied)
	}
	for _, now := range later {
		if i := slices.IndexFunc(earlier, func(then clusterLocations) bool { return then.sample == now.sample }); i >= 0 {
			all = append(all, now.since(earlier[i])...)
		}
	}
	return all
}

// clusterLocations are the workloads of one bundle on one cluster.
type clusterLocations struct {
	sample    string
	nodes     []string
	workloads []locatedWorkload
}

type locatedWorkload struct {
	subject  rewrite.Subject
	location *Location
}

func (c clusterLocations) emptied() clusterLocations {
	c.workloads = nil
	return c
}

func locationsOf(r *Result) []clusterLocations {
	if r == nil {
		return nil
	}
	return lists.Map(r.Settled, func(outcome *simulation.Outcome) clusterLocations {
		c := clusterLocations{nodes: sortedNames(outcome.Nodes)}
		if outcome.Cluster.IsSample {
			c.sample = outcome.Cluster.Name
		}
		groups := columnsOf(outcome.Nodes, func(*cluster.NodeInfo) string { return "" })
		shares := map[*scheduler.NodeMatch][]Share{}
		for i, m := range r.Bundle.Workloads {
			result := outcome.Results[i]
			if _, isKnown := shares[result.Match]; !isKnown {
				shares[result.Match] = sharesOf(result.Match, groups)
			}
			c.workloads = append(c.workloads, locatedWorkload{m.Subject, &Location{shares[result.Match], result.Fit, result.Replicas}})
		}
		return c
	})
}

func sortedNames(nodes []*cluster.NodeInfo) []string {
	return slices.Sorted(slices.Values(lists.Map(nodes, func(node *cluster.NodeInfo) string { return node.Name })))
}

func sharesOf(match *scheduler.NodeMatch, groups []column) []Share {
	var shares []Share
	for _, group := range groups {
		if admitting := lists.Keep(group.nodes, match.Admits); len(admitting) > 0 {
			shares = append(shares, Share{Group: group.name, Nodes: sortedNames(admitting), GroupSize: len(group.nodes)})
		}
	}
	return shares
}

func (c clusterLocations) since(earlier clusterLocations) []Relocation {
	unpaired := map[string][]*Location{}
	for _, w := range earlier.workloads {
		unpaired[w.subject.String()] = append(unpaired[w.subject.String()], w.location)
	}
	take := func(s rewrite.Subject) *Location {
		name := s.String()
		if len(unpaired[name]) == 0 {
			return nil
		}
		first := unpaired[name][0]
		unpaired[name] = unpaired[name][1:]
		return first
	}
	hasSameNodes := slices.Equal(c.nodes, earlier.nodes)
	var all []Relocation
	for _, w := range c.workloads {
		if before := take(w.subject); before == nil || !before.equals(w.location, hasSameNodes) {
			all = append(all, Relocation{w.subject, c.sample, before, w.location})
		}
	}
	for _, w := range earlier.workloads {
		if before := take(w.subject); before != nil {
			all = append(all, Relocation{w.subject, c.sample, before, nil})
		}
	}
	return all
}

// equals goes by the groups alone if the cluster has other nodes than it had, since a node that is replaced moves no workload.
func (l *Location) equals(other *Location, hasSameNodes bool) bool {
	isInOther := func(s Share) bool {
		return slices.ContainsFunc(other.Shares, func(o Share) bool {
			return s.Group == o.Group && s.IsWhole() == o.IsWhole() && (!hasSameNodes || slices.Equal(s.Nodes, o.Nodes))
		})
	}
	return l.Replicas-l.Fit == other.Replicas-other.Fit && len(l.Shares) == len(other.Shares) && lists.Count(l.Shares, isInOther) == len(l.Shares)
}
