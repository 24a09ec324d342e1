package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
)

// Reach says how much of what a repository deploys was built or rendered. A source is a release, a path that a deployer
// names, an entry of helmCharts, or a remote base.
type Reach struct {
	Reached, Sources int
	ByFlag           map[string]int // how many more each flag would reach
	LeftOut          []string       // the kind of each source that was not reached, unless its object is counted as rendered in the cluster
	Assumed          []string       // the variables whose values a Secret in the cluster may override
}

// sentence is empty if all was reached.
func (r Reach) sentence() string {
	if r.Reached >= r.Sources {
		return ""
	}
	share := fmt.Sprintf(" Reached %d of %s to deploy", r.Reached, english.Counted(r.Sources, "source"))
	if len(r.ByFlag) == 0 {
		return share + "; --verbose says what each lacks."
	}
	flag := slices.MaxFunc(slices.Sorted(maps.Keys(r.ByFlag)), func(a, b string) int { return r.ByFlag[a] - r.ByFlag[b] })
	return fmt.Sprintf("%s; %s would reach %d more.", share, flag, min(r.ByFlag[flag], r.Sources-r.Reached))
}

func (r Reach) unchecked() []Unchecked {
	leftOut := lists.Map(lists.Unique(r.LeftOut), func(kind string) Unchecked {
		count := lists.Count(r.LeftOut, func(other string) bool { return other == kind })
		return Unchecked{What: kind, Count: count, Why: "not built", phrase: english.Counted(count, kind)}
	})
	const mostNames = 3
	names := slices.Sorted(slices.Values(lists.Unique(r.Assumed)))
	return append(leftOut, Unchecked{
		What: "variables", Count: len(names), Why: "a later entry of substituteFrom may override them: " + strings.Join(names, ", "),
		phrase: "whether a later entry of substituteFrom overrides " + english.Enumerate(english.FirstFew(names, mostNames)),
		remedy: "That entry is not in the repository. Give the values that hold under `destination.variables`.",
	})
}
