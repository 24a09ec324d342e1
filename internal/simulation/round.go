package simulation

import (
	"cmp"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/parallel"
)

// A round is the work that one step gives the controllers. It can be played many times: with all its tasks, with one task
// alone, or in another order.
type round struct {
	start   *controller.Manager // the step is done, and no controller has acted
	tasks   []controller.Task
	settled *controller.Manager // after all the tasks, in their order
}

func newRound(start *controller.Manager, tasks []controller.Task) *round {
	r := &round{start: start, tasks: tasks}
	r.settled = r.play(tasks...)
	return r
}

// play runs some tasks in a fork of the start.
func (r *round) play(tasks ...controller.Task) *controller.Manager {
	return run(r.start.Fork(), tasks)
}

func run(m *controller.Manager, tasks []controller.Task) *controller.Manager {
	for _, task := range tasks {
		task.Begin(m)
	}
	m.Settle()
	return m
}

// A rank has a number for each task of a round. The task with the lowest number comes first.
type rank []float64

// tryOtherOrders finds the workloads that get all their pods in the round's order, and not in another. Controllers work side
// by side, so any order can happen. The orders that are tried are the likeliest to fail: backwards, and by each rank.
func (r *round) tryOtherOrders(ranks ...rank) map[*cluster.Workload]*Count {
	if len(r.tasks) < 2 || slices.ContainsFunc(r.settled.Progress(), func(p controller.Progress) bool { return !p.IsDone() }) {
		return nil
	}
	backwards := make(rank, len(r.tasks))
	for i := range backwards {
		backwards[i] = float64(-i)
	}
	tight := map[*cluster.Workload]*Count{}
	for _, m := range parallel.Map(append([]rank{backwards}, ranks...), r.playBy) {
		for _, p := range m.Progress() {
			if !p.IsDone() && tight[p.Subject()] == nil {
				tight[p.Subject()] = new(p.Count())
			}
		}
	}
	return tight
}

func (r *round) playBy(numbers rank) *controller.Manager {
	order := indexes(len(r.tasks))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	tasks := make([]controller.Task, len(order))
	for i, task := range order {
		tasks[i] = r.tasks[task]
	}
	m := r.start.Fork()
	m.ScoreFewerNodes()
	return run(m, tasks)
}

func indexes(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}
