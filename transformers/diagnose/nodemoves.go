package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
)

// A NodeMove is a workload whose nodes differ between two states of a repository, in words.
type NodeMove struct {
	Workload string   `json:"workload"`
	Bundles  []string `json:"bundles,omitempty"` // if the run has several
	Samples  []string `json:"samples,omitempty"` // unless it is on the real cluster
	Before   string   `json:"before"`
	After    string   `json:"after"`

	rank moveRank
}

// A moveRank puts the moves that a reviewer must see first.
type moveRank int

const (
	leavesPodsPending moveRank = iota
	changesNodes
	comesOrGoes
)

// nodeMoves has one entry for a workload that moves alike in several destinations or samples.
func nodeMoves(before, now State) []NodeMove {
	var moves []NodeMove
	indexes := map[[3]string]int{}
	absentBefore, absentNow := before.wordForAbsent(), now.wordForAbsent()
	for _, r := range relocations(before, now) {
		bundle := r.Subject.Bundle
		r.Subject.Bundle = ""
		m := NodeMove{
			Workload: r.Subject.String(),
			Before:   describeLocation(r.Before, absentBefore),
			After:    describeLocation(r.After, absentNow),
			rank:     rankOf(r),
		}
		words := [3]string{m.Workload, m.Before, m.After}
		if _, isSeen := indexes[words]; !isSeen {
			indexes[words] = len(moves)
			moves = append(moves, m)
		}
		merged := &moves[indexes[words]]
		merged.Bundles = withName(merged.Bundles, bundle)
		merged.Samples = withName(merged.Samples, r.Sample)
	}
	slices.SortStableFunc(moves, func(a, b NodeMove) int { return cmp.Compare(a.rank, b.rank) })
	return moves
}

func withName(names []string, name string) []string {
	if name == "" || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func relocations(before, now State) []check.Relocation {
	var all []check.Relocation
	earlier, later := before.withWorkloads(), now.withWorkloads()
	for _, r := range now.Results {
		if later[r.Name] == r {
			all = append(all, check.Relocations(earlier[r.Name], r)...)
		}
	}
	for _, r := range before.Results {
		if earlier[r.Name] == r && later[r.Name] == nil {
			all = append(all, check.Relocations(r, nil)...)
		}
	}
	return all
}

func rankOf(r check.Relocation) moveRank {
	switch {
	case r.After != nil && r.After.Fit < r.After.Replicas:
		return leavesPodsPending
	case r.Before != nil && r.After != nil:
		return changesNodes
	}
	return comesOrGoes
}

// wordForAbsent says that a workload is not deployed only of a state that was wholly built and rendered.
func (s State) wordForAbsent() string {
	isUnread := func(f bundle.PassedFile) bool { return f.Reason == bundle.Broken || f.Reason == bundle.OtherTemplates }
	hidesWorkloads := func(r *check.Result) bool { return r.IsUnmatched || slices.ContainsFunc(r.Bundle.PassedOver, isUnread) }
	if s.IsBroken || s.Reach.Reached < s.Reach.Sources || slices.ContainsFunc(s.Results, hidesWorkloads) {
		return "not seen"
	}
	return "not deployed"
}

func describeLocation(l *check.Location, absent string) string {
	const mostGroups = 6
	switch {
	case l == nil:
		return absent
	case len(l.Shares) == 0:
		return "nowhere"
	}
	groups := strings.Join(english.FirstFew(lists.Map(l.Shares, describeShare), mostGroups), ", ")
	if l.Fit < l.Replicas {
		return fmt.Sprintf("%s: %d of %s fit", groups, l.Fit, english.Counted(l.Replicas, "pod"))
	}
	return groups
}

func describeShare(s check.Share) string {
	const mostNodes = 3
	if s.IsWhole() {
		return s.Group
	}
	return fmt.Sprintf("%s (only %s)", s.Group, english.Enumerate(english.FirstFew(s.Nodes, mostNodes)))
}
