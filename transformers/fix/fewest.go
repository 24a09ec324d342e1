package fix

import (
	"sort"

	"placement.fn/set-placement/internal/lists"
)

// A countResult says how some workloads fare under the guess with one number.
type countResult struct {
	served []int
	gained int // pods that have a node, beyond those without the guess
}

// fewest returns the guess with the smallest number, from least to most, that serves all the workloads which the largest serves.
// missing counts the pods of these workloads that have no node.
//
// A run takes as long as the check itself. So the next number to try is estimated from the pods that the last number has gained.
func (s *search) fewest(workloads []int, missing, least, most int, guessFor func(int) *guess) (g *guess, served []int) {
	if len(workloads) == 0 || least > most {
		return nil, nil
	}
	results := map[int]countResult{least - 1: {}}
	try := func(number int) countResult {
		if _, isKnown := results[number]; !isKnown {
			results[number] = s.tryCount(workloads, guessFor(number))
		}
		return results[number]
	}

	tooFew, enough := least-1, least
	for shortestStep := 1; len(try(enough).served) < len(workloads) && enough < most; shortestStep *= 2 {
		next := most
		if gain := try(enough).gained - try(tooFew).gained; gain > 0 {
			left := missing - try(enough).gained
			next = enough + max((left*(enough-tooFew)+gain-1)/gain, shortestStep)
		}
		tooFew, enough = enough, min(next, most)
	}
	if served = try(enough).served; len(served) == 0 {
		return nil, nil
	}

	serves := func(number int) bool { return len(try(number).served) >= len(served) }
	if serves(tooFew) { // larger numbers have served no further workload
		tooFew, enough = least-1, tooFew
	}
	if serves(enough - 1) { // mostly the estimate is exact, and this run shows it
		enough = tooFew + 1 + sort.Search(enough-tooFew-2, func(offset int) bool { return serves(tooFew + 1 + offset) })
	}
	return guessFor(enough), try(enough).served
}

func (s *search) tryCount(workloads []int, g *guess) countResult {
	after, err := s.repeat([]*guess{g})
	if err != nil || s.harms(after) {
		return countResult{}
	}
	result := countResult{served: lists.Keep(workloads, func(i int) bool { return !after[i].fails && !after[i].isCrowded })}
	for _, i := range workloads {
		result.gained += after[i].together - s.before[i].together
	}
	return result
}
