package fix

import (
	"reflect"
	"slices"

	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/finding"
)

// A search repeats a run with one possible fix after another.
type search struct {
	before []score // by workload
	// repeat returns the scores of the same workloads, in a run with all these guesses.
	repeat func([]*guess) ([]score, error)
	// runsLeft bounds the time of the search. With few left, more fixes share a run, and at none the search ends.
	runsLeft int
}

// runsFor allows fewer runs the longer each takes, which goes by the number of workloads.
func runsFor(workloads int) int {
	return max(2000/(workloads+1), 2)
}

// An attempt is one possible fix for one workload.
type attempt struct {
	workload int
	*guess
}

// find returns, by workload, the first of its guesses that serves, or nil.
func (s *search) find(guesses [][]*guess) []*guess {
	found := make([]*guess, len(guesses))
	left := slices.Clone(guesses)
	for s.runsLeft > 0 {
		attempts := nextAttempts(left)
		if len(attempts) == 0 {
			break
		}
		// A softened spread is for all workloads, and would hide what the other guesses do.
		own := lists.Keep(attempts, func(a attempt) bool { return !a.softens() })
		forAll := lists.Keep(attempts, func(a attempt) bool { return a.softens() })
		for _, a := range slices.Concat(s.try(own), s.try(forAll)) {
			found[a.workload] = a.guess
			left[a.workload] = nil
		}
	}
	s.mendPluginsTogether(guesses, found)
	return found
}

// nextAttempts takes each workload's next guess off its list. A guess waits if a namesake tries another rule with the same
// target, since that rule could be what mends the workload.
func nextAttempts(left [][]*guess) []attempt {
	var attempts []attempt
	byTarget := map[finding.AddedTarget]finding.AddedRule{}
	for i, guesses := range left {
		if len(guesses) == 0 {
			continue
		}
		if settings := guesses[0].Settings; settings != nil && len(settings.Rules) > 0 {
			rule := settings.Rules[0]
			if other, isTaken := byTarget[rule.Target]; isTaken && !reflect.DeepEqual(rule, other) {
				continue
			}
			byTarget[rule.Target] = rule
		}
		attempts = append(attempts, attempt{i, guesses[0]})
		left[i] = guesses[1:]
	}
	return attempts
}

// try returns the attempts that serve. It keeps half of the runs for the next attempts.
func (s *search) try(attempts []attempt) []attempt {
	const mostGroups = 8
	if s.runsLeft <= 0 {
		return nil
	}
	groupCount := min(max(s.runsLeft/4, 1), mostGroups)
	if groupCount > 1 && len(attempts) > groupCount { // one run rules out all the attempts that fail by themselves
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
func (s *search) tryTogether(attempts []attempt, runs int) groupResult {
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
func (s *search) compatible(known, attempts []attempt) []attempt {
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

func (s *search) repeatWith(attempts []attempt) ([]score, error) {
	return s.repeat(guessesOf(attempts))
}

func guessesOf(attempts []attempt) []*guess {
	return lists.Map(attempts, func(a attempt) *guess { return a.guess })
}

func (s *search) harms(after []score) bool {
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
