// Package values finds by trial the values that make a Helm chart render what a rewrite would give.
//
//  1. The chart is rendered without its tests, and also as an upgrade if it can tell an upgrade. The goal is the rewrite of that render.
//  2. If a workload is to lose a rule, the rule is taken out of the user's values, and switches such as runOnMaster are turned off.
//  3. Each key that is named like a placement field, in the values, templates or schema of the chart and its subcharts, gets a
//     marker. One render shows which workloads each key reaches. For a workload that still lacks a key, a key is guessed.
//  4. Each workload's most specific key is written, and if that does not serve, the next key. Where a field has no key, a
//     nodeSelector is written as an affinity, or the other way round.
//  5. The chart is rendered with the very text that will be written, and all workloads are compared with the goal.
//
// A chart may fall back on a nodeSelector of its own once a pin is gone. That stays if it excludes no node.
package values

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// ErrCannotRender is in the error of a render that other values would not mend, such as a render that takes too long.
var ErrCannotRender = errors.New("the chart cannot be rendered")

// An Input is a chart with the user's values.
type Input struct {
	Chart   *Chart
	Earlier []*yaml.Node // values that come before Own, and are not edited
	Own     *yaml.Node   // a map
	Sources []Source     // where the values that are weaker than Own come from
	// Final holds the digests of workloads that stay as they are. Files that were placed without a mark list them.
	Final []string
	// Render returns the objects of the chart with these values in the place of Own.
	Render func(own *yaml.Node) ([]*yaml.Node, error)
	// RenderUpgrade is Render for `helm upgrade`. It is nil for a deployer that renders every release as an install.
	RenderUpgrade func(own *yaml.Node) ([]*yaml.Node, error)
	Stage         *rewrite.Stage
	Clusters      []*cluster.Cluster // the real cluster, or the samples
}

// A Source is a file or an object that gives a release values.
type Source struct {
	Name     string
	Values   *yaml.Node // nil if the run cannot see them
	IsSecret bool       // nothing of them may be copied into the new values
}

// An Answer is values that were rendered, and what they do.
type Answer struct {
	Own        *yaml.Node        // the release's own if nothing changes
	Results    []*rewrite.Result // by object. Each move ends where the values put the workload
	Shortfalls []Shortfall
	Risks
	UpgradeError error // why the chart could not be rendered as an upgrade
}

// A Shortfall is a workload that the values do not give all of the rewrite.
type Shortfall struct {
	Subject rewrite.Subject
	Reach   Reach
	Obstacle
}

// An Obstacle is why the values fall short for a workload. With no Key, the Field has none. With no SharedWith, the key
// does not give what it should.
type Obstacle struct {
	Field, Key, SharedWith string
	IsSecret               bool // the value would repeat a part of a secret source
	IsSetEarlier           bool // the key has labels from earlier values, which later values cannot take back singly
}

// A solver looks for the values of one release.
type solver struct {
	Input
	lower   *yaml.Node // all the values below the user's own
	first   *render    // with the values as they came
	random  map[leaf]bool
	renders int

	upgradeError error

	// Of one search:
	start    *yaml.Node // the user's values that it edits
	inEffect *yaml.Node // start, laid over lower
	targets  []*target
}

// A target is one workload, and how far the search for it has come.
type target struct {
	*rewrite.Move // in the first render
	id            string
	object        *yaml.Node // that holds it, in the first render
	wanted, start placement.Placement
	keys          []*key                       // the keys that reach it, the most specific first
	rejected      []*key                       // the keys that did not serve for its first goal
	probed        map[*key]placement.Placement // what it had when a key held a marker
	goals         []goal                       // the goals that are left; the first is tried next
	obstacle      *Obstacle                    // to the first goal that it gave up
	sharing       *Obstacle                    // the first shared key that kept it from its nodes
}

func (t *target) isToMove() bool {
	return !isSame(t.Current, t.wanted)
}

// Find returns the values for a release.
func Find(release Input) (*Answer, error) {
	s := &solver{Input: release, lower: release.Chart.defaults()}
	for _, earlier := range release.Earlier {
		s.lower = coalesce(s.lower, earlier)
	}
	var err error
	if s.first, err = s.render(s.Own); err != nil {
		return nil, err
	}
	if err := s.includeUpgrade(); err != nil {
		return nil, err
	}
	s.begin(s.Own, s.first)
	if !slices.ContainsFunc(s.targets, (*target).isToMove) {
		return s.answer(s.Own, s.first)
	}
	withoutBoth, withoutPins, err := s.unpinnedStarts()
	if err != nil {
		return nil, err
	}
	for _, start := range slices.Compact([]*yaml.Node{withoutBoth, withoutPins}) {
		if own, r, err := s.searchUnpinned(start, start != withoutPins); err != nil {
			return nil, err
		} else if r != nil {
			return s.answer(own, r)
		}
	}
	s.begin(s.Own, s.first)
	own, r, err := s.search()
	if err != nil {
		return nil, err
	} else if r == nil { // even with no key written, it renders other placement than at first
		return nil, errors.New("the chart renders other placement each time")
	}
	return s.answer(own, r)
}

// searchUnpinned starts from values with some rules taken out. The render is nil if that changes no placement, if a
// switch changes more than placement, or if the search leaves a workload neither placed nor as it was.
func (s *solver) searchUnpinned(start *yaml.Node, hasSwitchesOff bool) (*yaml.Node, *render, error) {
	if start == s.Own {
		return nil, nil, nil
	}
	r, err := s.render(start)
	if err != nil {
		return nil, nil, fatal(err)
	}
	s.begin(start, r)
	var effects []string
	if hasSwitchesOff {
		effects, err = s.sideEffects(r)
	}
	isUnpinned := func(t *target) bool { return !isSame(t.start, t.Current) }
	if err != nil || len(effects) > 0 || !slices.ContainsFunc(s.targets, isUnpinned) {
		return nil, nil, err
	}
	own, r, err := s.search()
	if !slices.ContainsFunc(s.targets, func(t *target) bool { return isUnpinned(t) && t.goals[0].reach <= WithoutPreference }) {
		return nil, nil, err // it has gained nothing
	}
	return own, r, err
}

// fatal returns an error of a render if no other values would do better.
func fatal(err error) error {
	if errors.Is(err, errTooManyRenders) || errors.Is(err, ErrCannotRender) {
		return err
	}
	return nil
}

// begin sets up a search from some values, and their render.
func (s *solver) begin(start *yaml.Node, r *render) {
	s.start = start
	s.inEffect = coalesce(s.lower, start)
	s.targets = nil
	ids, first := s.first.moves()
	_, now := r.moves()
	for _, id := range ids {
		t := &target{Move: first[id], id: id, wanted: first[id].To, start: first[id].Current, probed: map[*key]placement.Placement{}}
		t.object = s.first.objectOf(t.Move)
		if slices.Contains(s.Final, digest(t.Move)) {
			t.wanted = t.Current
		}
		if now[id] != nil {
			t.start = now[id].Current
		}
		t.goals = goalsOf(t.Current, t.start, t.wanted, s.Clusters)
		s.targets = append(s.targets, t)
	}
}

// digest stands for a move, whatever the workload's name.
func digest(m *rewrite.Move) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(workload.Text(encoded([]placement.Placement{m.Current, m.To})))))[:12]
}

func (s *solver) answer(own *yaml.Node, r *render) (*Answer, error) {
	a := &Answer{Own: own, Results: s.first.results, Risks: s.risksOf(own), UpgradeError: s.upgradeError}
	_, moves := r.moves()
	for _, t := range s.targets {
		reach := t.goals[0].reach
		now := moves[t.id]
		if reach != Placed {
			a.Shortfalls = append(a.Shortfalls, Shortfall{t.Subject, reach, t.cause()})
		}
		if reach > WithoutPreference || isSame(t.Current, now.Current) {
			t.Stance = ""
		}
		t.To = now.Current
		t.Changes = !isSame(t.Current, now.Current)
	}
	var err error
	a.SideEffects, err = s.sideEffects(r)
	return a, err
}
