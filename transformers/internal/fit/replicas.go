package fit

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"

	"placement.fn/set-placement/internal/cluster"
)

// A workload's manifest does not always say how many pods it has.

// adopt gives a workload that names no replicas the least that its autoscaler allows. One that names some is raised to
// that only later, and one that names 0 never.
func (c *Candidate) adopt(scalers []cluster.Scaler) {
	for _, scaler := range scalers {
		switch {
		case scaler.Namespace != c.Namespace || scaler.Kind != c.Kind || scaler.Name != c.Name:
		case c.Count == cluster.Unset:
			c.Replicas = max(c.Replicas, scaler.Least)
		case c.Replicas > 0:
			c.Peak = max(c.Peak, scaler.Least)
		}
	}
}

// keepCount leaves a workload that names no replicas with as many as run now, as applying it does.
func (c *Candidate) keepCount(replaced []*cluster.Pod) {
	if c.Count == cluster.Unset {
		live := slices.DeleteFunc(slices.Clone(replaced), func(p *cluster.Pod) bool { return p.Terminating })
		c.Replicas = max(c.Replicas, len(live))
	}
}

// shards yields each shard as a candidate of its own, with those of the replaced pods that are its own.
func (c *Candidate) shards(replaced []*cluster.Pod) iter.Seq2[*Candidate, []*cluster.Pod] {
	return func(yield func(*Candidate, []*cluster.Pod) bool) {
		if c.ShardLabel == "" || c.Shards == 0 || c.Shards > maxSingles {
			yield(c, replaced)
			return
		}
		for i := range c.Shards {
			shard, number := *c, strconv.Itoa(i)
			shard.Replicas, shard.Labels = c.Replicas/c.Shards, map[string]string{c.ShardLabel: number}
			maps.Copy(shard.Labels, c.Labels)
			isOthers := func(p *cluster.Pod) bool { return cmp.Or(p.Labels[c.ShardLabel], "0") != number }
			if !yield(&shard, slices.DeleteFunc(slices.Clone(replaced), isOthers)) {
				return
			}
		}
	}
}
