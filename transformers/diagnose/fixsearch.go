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
	// runsLeft bounds the time of the search. With few left, more fixes share a run, and at none the search ends.
	runsLeft int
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

func (s *standing) add(other standing) {
	s.alone += other.alone
	s.together += other.together
	s.victims += other.victims
	s.fails = s.fails || other.fails
	s.isCrowded = s.isCrowded || other.isCrowded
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

// runsFor allows fewer the longer each takes, which goes by the number of workloads.
func runsFor(workloads int) int {
	return max(2000/(workloads+1), 2)
}

// An attempt is one possible fix for one workload.
type attempt struct {
	workload int
	*Fix
}

// find returns, by workload, the first of its possible fixes that serves, or nil.
func (s *fixSearch) find(possible [][]*Fix) []*Fix {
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

// try returns those of the attempts that serve. It keeps half of the runs for the next ones.
func (s *fixSearch) try(attempts []attempt) []attempt {
	const mostGroups = 8
	if s.runsLeft == 0 {
		return nil
	}
	groupCount := min(max(s.runsLeft/4, 1), mostGroups)
	if groupCount > 1 && len(attempts) > groupCount { // one run rules out all those that fail by themselves
		s.runsLeft--
		if after, err := s.repeatWith(attempts); err == nil {
			attempts = slices.DeleteFunc(attempts, func(a attempt) bool { return after[a.workload].fails && !after[a.workload].isCrowded })
		}
	}
	if len(attempts) == 0 {
		return nil
	}
	groups := slices.Collect(slices.Chunk(attempts, (len(attempts)+groupCount-1)/groupCount))
	share := max(s.runsLeft/2/len(groups), 1)
	var serving []attempt
	for _, t := range parallel.Map(groups, func(group []attempt) groupResult { return s.tryTogether(group, share) }) {
		serving = append(serving, t.serving...)
		s.runsLeft -= t.runs
	}
	return serving
}

// A groupResult is the attempts that were found to serve, and how many runs that took.
type groupResult struct {
	serving []attempt
	runs    int
}

// tryTogether tries each half again if the attempts get in each other's way or harm a third, while it has the runs.
func (s *fixSearch) tryTogether(attempts []attempt, runs int) groupResult {
	after, err := s.repeatWith(attempts)
	isCrowded := func(a attempt) bool { return after[a.workload].isCrowded }
	isHarmless := err == nil && !s.harms(after)
	if len(attempts) > 1 && runs > 2 && (!isHarmless || slices.ContainsFunc(attempts, isCrowded)) {
		half := len(attempts) / 2
		first := s.tryTogether(attempts[:half], runs/2)
		second := s.tryTogether(attempts[half:], runs-1-first.runs)
		return groupResult{slices.Concat(first.serving, second.serving), 1 + first.runs + second.runs}
	}
	if !isHarmless {
		return groupResult{runs: 1}
	}
	return groupResult{slices.DeleteFunc(slices.Clone(attempts), func(a attempt) bool { return after[a.workload].fails || isCrowded(a) }), 1}
}

// compatible returns as many of the attempts as serve all in one run, beside some that are known to.
func (s *fixSearch) compatible(known, attempts []attempt) []attempt {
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

func (s *fixSearch) repeatWith(attempts []attempt) ([]standing, error) {
	return s.repeat(fixesOf(attempts))
}

func fixesOf(attempts []attempt) []*Fix {
	return each(attempts, func(a attempt) *Fix { return a.Fix })
}

func (s *fixSearch) harms(after []standing) bool {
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

// attach gives the fix to those of a workload's problems that leave pods Pending. A command gets kubectl's context, if
// the cluster was read from one.
func attach(fix *Fix, problems []Problem, context string) {
	if fix != nil && fix.Command != nil && context != "" {
		fix = new(*fix)
		fix.Command = append(slices.Clip(fix.Command), "--context="+context)
	}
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
