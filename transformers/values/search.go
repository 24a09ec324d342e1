package values

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/rewrite"
)

// A write is a value that a workload asks for.
type write struct {
	by    *target
	key   *key
	value *yaml.Node
}

// search tries each workload's goals in turn, all workloads together, until a render gives each workload its current goal.
// The render is nil if some workload gets none of its goals, not even the goal to stay as it was.
func (s *solver) search() (*yaml.Node, *render, error) {
	if err := s.findKeys(); err != nil {
		return nil, nil, err
	}
	for {
		writes := s.agreeOnWrites()
		own := s.start
		for _, w := range mapsFirst(writes) {
			own = s.set(own, w.key, w.value)
		}
		own = yamltree.Merge(s.Own, s.Own, own) // a key that was taken out and is back keeps its place and its comments
		r, err := s.renderUnlessFirst(own)
		switch {
		case fatal(err) != nil:
			return nil, nil, err
		case err != nil:
			if !retryRefused(writes, err) {
				return nil, nil, nil
			}
			continue
		}
		_, moves := r.moves()
		wrong := slices.DeleteFunc(slices.Clone(s.targets), func(t *target) bool {
			m := moves[t.id]
			return m != nil && isSame(m.Current, t.goals[0].Placement) && repeatedKeys(r.objectOf(m)) <= repeatedKeys(t.object)
		})
		if len(wrong) == 0 {
			return own, r, nil
		}
		if !s.retryWrong(wrong, writes, moves) {
			return nil, nil, nil
		}
	}
}

// mapsFirst puts the writes of the keys that lie in another written key last, so that writing the map does not undo them.
func mapsFirst(writes []write) []write {
	var outer, inner []write
	for _, w := range writes {
		holdsKey := func(other write) bool { return slices.Equal(other.key.path, w.key.path[:len(w.key.path)-1]) }
		if slices.ContainsFunc(writes, holdsKey) {
			inner = append(inner, w)
		} else {
			outer = append(outer, w)
		}
	}
	return append(outer, inner...)
}

func (s *solver) renderUnlessFirst(own *yaml.Node) (*render, error) {
	if own == s.Own {
		return s.first, nil
	}
	return s.render(own)
}

// giveUp goes on to the workload's next goal, and reports whether it has another goal.
func (t *target) giveUp(obstacle Obstacle) bool {
	if len(t.goals) == 1 {
		return false
	}
	t.note(obstacle)
	t.goals = t.goals[1:]
	t.rejected = nil
	return true
}

func (t *target) note(obstacle Obstacle) {
	t.obstacle = cmp.Or(t.obstacle, &obstacle)
	if obstacle.SharedWith != "" && t.goals[0].reach <= WithoutPreference {
		t.sharing = cmp.Or(t.sharing, &obstacle)
	}
}

// cause returns why the workload falls short. A field without a key is not why it stays, if another field would have
// served but for a shared key.
func (t *target) cause() Obstacle {
	if t.goals[0].reach > WithoutPreference && t.obstacle.Key == "" && t.sharing != nil {
		return *t.sharing
	}
	return *t.obstacle
}

// retry goes on to the next key for a write that did not serve, or else to the next goal. It reports whether a key or a goal is left.
func (w write) retry(obstacle Obstacle) bool {
	t := w.by
	if slices.Contains(t.rejected, w.key) {
		return false
	}
	obstacle.Field = string(w.key.field)
	obstacle.Key = w.key.String()
	t.rejected = append(t.rejected, w.key)
	if len(t.keysFor(w.key.field)) == 0 {
		return t.giveUp(obstacle)
	}
	t.note(obstacle)
	return true
}

// agreeOnWrites gives up each goal that has no key, or that would take a workload which shares its key elsewhere.
func (s *solver) agreeOnWrites() []write {
	for {
		var all []write
		agrees := true
		for _, t := range s.targets {
			writes, obstacle := s.writesFor(t)
			for obstacle != nil && t.giveUp(*obstacle) {
				agrees = false
				writes, obstacle = s.writesFor(t)
			}
			all = append(all, writes...)
		}
		for _, w := range all {
			agrees = agrees && s.settle(w)
		}
		if agrees {
			return all
		}
	}
}

// writesFor returns the writes for the workload's goal, or the field that has no key.
func (s *solver) writesFor(t *target) ([]write, *Obstacle) {
	var writes []write
	for _, f := range fields {
		if isSameField(f, t.start, t.goals[0].Placement) {
			continue
		}
		k := s.keyFor(t, f)
		if k == nil {
			return writes, &Obstacle{Field: string(f)}
		}
		w := write{t, k, s.valueFor(k, t, t.goals[0].Placement)}
		if s.copiesSecret(w) {
			return writes, &Obstacle{Field: string(f), Key: k.String(), IsSecret: true}
		}
		writes = append(writes, w)
	}
	return writes, nil
}

// settle reports whether a write suits all the workloads that share its key. If not, a workload that it does not suit
// takes another spelling of its goal, or else the workload that has asked for the write tries something else.
func (s *solver) settle(w write) bool {
	f := w.key.field
	for _, other := range w.key.reaches {
		suits := func(g goal) bool {
			isAlike := isSameField(f, w.by.start, other.start) && isSameField(f, w.by.goals[0].Placement, g.Placement)
			return g.reach == other.goals[0].reach && (isAlike || yamltree.Equal(orNull(w.value), orNull(s.valueFor(w.key, other, g.Placement))))
		}
		switch i := slices.IndexFunc(other.goals, suits); {
		case i > 0:
			other.goals = other.goals[i:]
			return false
		case i < 0 && w.mustStay() && other.goals[0].reach < OnlyTolerations:
			other.giveUp(Obstacle{Field: string(f), Key: w.key.String(), SharedWith: w.by.String()})
			return false
		case i < 0 && w.retry(Obstacle{SharedWith: other.String()}):
			return false
		}
	}
	return true
}

// mustStay reports whether the write gives a workload that cannot be placed its own rule back, and no other key would.
func (w write) mustStay() bool {
	t, f := w.by, w.key.field
	return t.goals[0].reach >= OnlyTolerations && isSameField(f, t.Current, t.goals[0].Placement) && len(t.keysFor(f)) == 1
}

// keysFor returns the keys of a field that are left to try for the workload's goal.
func (t *target) keysFor(f field) []*key {
	return slices.DeleteFunc(slices.Clone(t.keys), func(k *key) bool { return k.field != f || slices.Contains(t.rejected, k) })
}

// keyFor returns the most specific key of a field, or nil. A key that holds what the workload is to lose comes first.
func (s *solver) keyFor(t *target, f field) *key {
	keys := t.keysFor(f)
	if len(keys) == 0 {
		return nil
	}
	return keys[max(slices.IndexFunc(keys, func(k *key) bool { return s.holdsLostLabel(k, t) }), 0)]
}

// holdsLostLabel reports whether a key is a nodeSelector with a label that the workload has, and its goal has not.
func (s *solver) holdsLostLabel(k *key, t *target) bool {
	return k.field == nodeSelector && slices.ContainsFunc(yamltree.Keys(s.held(k)), func(label string) bool {
		_, has := t.start.NodeSelector[label]
		_, stays := t.goals[0].NodeSelector[label]
		return has && !stays
	})
}

// retryRefused blames the writes that the chart's error names, one for each workload. If none of those workloads has
// anything left to try, it blames the others. It reports whether any had.
func retryRefused(writes []write, err error) bool {
	var keys []*key
	for _, w := range writes {
		keys = append(keys, w.key)
	}
	suspects, others := splitByMention(keys, err)
	retried := map[*target]bool{}
	for _, blamed := range [][]*key{suspects, others} {
		for _, w := range writes {
			if slices.Contains(blamed, w.key) && !retried[w.by] && w.retry(Obstacle{}) {
				retried[w.by] = true
			}
		}
		if len(retried) > 0 {
			return true
		}
	}
	return false
}

// retryWrong blames the workloads that a render has got wrong for their own writes. If they have made none, it blames
// the least specific write of another. It reports whether any had something left to try.
func (s *solver) retryWrong(wrong []*target, writes []write, moves map[string]*rewrite.Move) bool {
	retried := false
	for _, t := range wrong {
		own := slices.DeleteFunc(slices.Clone(writes), func(w write) bool { return w.by != t })
		if len(own) > 0 {
			missed := func(w write) bool {
				return moves[t.id] != nil && !isSameField(w.key.field, moves[t.id].Current, t.goals[0].Placement)
			}
			w := own[max(slices.IndexFunc(own, missed), 0)]
			retried = w.retry(Obstacle{IsSetEarlier: s.selectsEarlier(w.key)}) || retried
		} else if !isSame(t.start, t.goals[0].Placement) {
			retried = t.giveUp(Obstacle{Field: string(affinity)}) || retried
		}
	}
	if retried {
		return true
	}
	writes = slices.DeleteFunc(slices.Clone(writes), func(w write) bool { return len(w.by.goals) == 1 })
	if len(writes) == 0 {
		return false
	}
	widest := slices.MaxFunc(writes, func(a, b write) int { return compareKeys(a.key, b.key) })
	return widest.retry(Obstacle{SharedWith: wrong[0].String()})
}
