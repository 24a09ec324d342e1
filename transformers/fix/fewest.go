package fix

import (
	"math"
	"sort"

	"placement.fn/set-placement/internal/lists"
)

// A countResult says how some workloads fare under the guess with one number.
type countResult struct {
	served []int
	gained int // pods that have a node, beyond those without the guess
}

// A countSearch looks for the smallest number with which a guess serves. A run takes as long as the check itself, so it tries few.
type countSearch struct {
	try     func(number int) countResult
	results map[int]countResult
}

// fewest returns the guess with the smallest number, from least to most, that serves all the workloads which the largest serves.
// missing counts the pods of these workloads that have no node.
func (s *search) fewest(workloads []int, missing, least, most int, guessFor func(int) *guess) (g *guess, served []int) {
	if len(workloads) == 0 || least > most {
		return nil, nil
	}
	c := countSearch{
		try:     func(number int) countResult { return s.tryCount(workloads, guessFor(number)) },
		results: map[int]countResult{least - 1: {}},
	}
	enough := c.grow(least, most, len(workloads), missing)
	if len(c.resultOf(enough).served) == 0 {
		return nil, nil
	}
	enough = c.narrow(least, enough)
	return guessFor(enough), c.resultOf(enough).served
}

func (c countSearch) resultOf(number int) countResult {
	if _, isKnown := c.results[number]; !isKnown {
		c.results[number] = c.try(number)
	}
	return c.results[number]
}

// grow returns a number that serves all the workloads, or else most. It estimates each number from what the last step has gained.
func (c countSearch) grow(least, most, workloads, missing int) int {
	previous, number := least-1, least
	for shortestStep := 1; number < most && len(c.resultOf(number).served) < workloads; shortestStep *= 2 {
		step := most
		if gain := c.resultOf(number).gained - c.resultOf(previous).gained; gain > 0 {
			podsPerNumber := float64(gain) / float64(number-previous)
			step = max(int(math.Ceil(float64(missing-c.resultOf(number).gained)/podsPerNumber)), shortestStep)
		}
		previous, number = number, min(number+step, most)
	}
	return number
}

// narrow returns the smallest number that serves as many workloads as enough does.
func (c countSearch) narrow(least, enough int) int {
	serves := func(number int) bool { return len(c.resultOf(number).served) >= len(c.resultOf(enough).served) }
	if !serves(enough - 1) { // mostly the estimate is exact
		return enough
	}
	for tried := range c.results {
		if tried < enough && !serves(tried) {
			least = max(least, tried+1)
		}
	}
	return least + sort.Search(enough-1-least, func(offset int) bool { return serves(least + offset) })
}

// tryCount counts no gain for a guess that harms another workload.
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
