package diagnose

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/parallel"
)

// A fixSearch repeats a run with one possible fix after another.
type fixSearch struct {
	before []standing // by workload
	// repeat returns the standings of the same workloads, in a run with all these fixes.
	repeat func([]*Fix) ([]standing, error)
	// runs is how many times a run is repeated for the first possible fix of every workload. With more workloads than
	// that, several share a run; if they then harm each other or a third, it is repeated with fewer.
	runs int
}

// A standing is how one workload fares in a run.
type standing struct {
	alone, together int // its pods that get a node
	victims         int
	fails           bool // it has a finding that leaves pods Pending
	isCrowded       bool
}

func (s standing) isWorseThan(before standing) bool {
	return s.alone < before.alone || s.together < before.together || s.victims > before.victims || s.fails && !before.fails
}

func standingOf(results []result, problems []Problem) standing {
	s := standing{fails: slices.ContainsFunc(problems, Problem.willNotSchedule)}
	for _, r := range results {
		s.alone += r.Fit
		s.together += r.amongOthers().Fit
		s.victims += len(r.Victims)
		s.isCrowded = s.isCrowded || r.Crowded != nil
	}
	return s
}

// runsFor keeps the search to about twice the time of a run of this size.
func runsFor(workloads int, clusters ...*cluster.Cluster) int {
	size := 20 * workloads
	for _, c := range clusters {
		size += len(c.Pods)
	}
	return min(max(40_000/(size+1), 2), 8)
}

// An attempt is one possible fix for one workload.
type attempt struct {
	workload int
	*Fix
}

// find returns, by workload, the first of its possible fixes that serves, or nil.
func (s fixSearch) find(possible [][]*Fix) []*Fix {
	found := make([]*Fix, len(possible))
	for round := 0; ; round++ {
		var own, forAll []attempt
		for i, fixes := range possible {
			switch {
			case found[i] != nil || round >= len(fixes):
			case fixes[round].Settings != nil && fixes[round].Settings.Spread != "": // which would hide what the others do
				forAll = append(forAll, attempt{i, fixes[round]})
			default:
				own = append(own, attempt{i, fixes[round]})
			}
		}
		if len(own)+len(forAll) == 0 {
			return found
		}
		for _, a := range slices.Concat(s.try(own), s.try(forAll)) {
			found[a.workload] = a.Fix
		}
	}
}

// try returns those of the attempts that serve.
func (s fixSearch) try(attempts []attempt) []attempt {
	if len(attempts) > s.runs { // one run rules out all those that fail by themselves
		if after, err := s.repeatWith(attempts); err == nil {
			attempts = slices.DeleteFunc(attempts, func(a attempt) bool { return after[a.workload].fails && !after[a.workload].isCrowded })
		}
	}
	if len(attempts) == 0 {
		return nil
	}
	groups := slices.Collect(slices.Chunk(attempts, (len(attempts)+s.runs-1)/s.runs))
	return slices.Concat(parallel.Map(groups, s.tryTogether)...)
}

func (s fixSearch) tryTogether(attempts []attempt) []attempt {
	after, err := s.repeatWith(attempts)
	isCrowded := func(a attempt) bool { return after[a.workload].isCrowded }
	switch {
	case err == nil && !s.harms(after) && !slices.ContainsFunc(attempts, isCrowded):
		return slices.DeleteFunc(slices.Clone(attempts), func(a attempt) bool { return after[a.workload].fails })
	case len(attempts) == 1:
		return nil
	}
	half := len(attempts) / 2
	return slices.Concat(s.tryTogether(attempts[:half]), s.tryTogether(attempts[half:]))
}

// compatible returns as many of the attempts as serve all in one run, beside some that are known to.
func (s fixSearch) compatible(known, attempts []attempt) []attempt {
	if len(attempts) == 0 {
		return known
	}
	all := slices.Concat(known, attempts)
	after, err := s.repeatWith(all)
	switch {
	case err == nil && !s.harms(after) && !slices.ContainsFunc(all, func(a attempt) bool { return after[a.workload].fails }):
		return all
	case len(attempts) == 1:
		return known
	}
	half := len(attempts) / 2
	return s.compatible(s.compatible(known, attempts[:half]), attempts[half:])
}

func (s fixSearch) repeatWith(attempts []attempt) ([]standing, error) {
	return s.repeat(fixesOf(attempts))
}

func fixesOf(attempts []attempt) []*Fix {
	return each(attempts, func(a attempt) *Fix { return a.Fix })
}

func (s fixSearch) harms(after []standing) bool {
	if len(after) != len(s.before) {
		return true
	}
	for i := range after {
		if after[i].isWorseThan(s.before[i]) {
			return true
		}
	}
	return false
}

// attach gives the fix to those of a workload's problems that leave pods Pending.
func attach(fix *Fix, problems []Problem) {
	for i := range problems {
		if fix == nil || !problems[i].willNotSchedule() {
			continue
		}
		problems[i].Fix = fix
		if fix.Safe {
			problems[i].Remedy = ""
		}
	}
}

// afterCommands returns the cluster as the fixes' commands leave it.
func afterCommands(c *cluster.Cluster, fixes []*Fix) *cluster.Cluster {
	for _, fix := range fixes {
		if len(fix.nodes) > 0 {
			c = fix.change.ApplyTo(c, fix.nodes)
		}
	}
	return c
}
