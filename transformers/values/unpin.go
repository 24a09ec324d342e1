package values

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/workload"
)

// A rule that a workload is to lose may come from a key that several share, or from a switch. No other key can take it
// back, so the search starts from values without such keys and switches.

// A pin is a key of the user's with node rules that name a label which some workload is to lose.
type pin struct {
	*key
	rules [][]string // the paths of the node rules
}

// unpinnedStarts returns the user's values without the pins and the switches, and without the pins alone.
func (s *solver) unpinnedStarts() (withoutBoth, withoutPins *yaml.Node, err error) {
	lost, softens := losses(s.targets)
	pins := pinsIn(s.Own, lost)
	// A single suspect needs no trial: a search that gains nothing without it is dropped.
	if len(pins)+len(switchesIn(coalesce(s.lower, s.Own), lost, softens)) > 1 {
		if pins, err = s.pinsInUse(pins); err != nil {
			return nil, nil, err
		}
	}
	withoutPins = without(s.Own, pins)
	switches, err := s.switchesInUse(withoutPins, switchesIn(coalesce(s.lower, withoutPins), lost, softens))
	return s.turnedOff(withoutPins, switches), withoutPins, err
}

func pinsIn(own *yaml.Node, lost []string) []pin {
	namesLost := func(n *yaml.Node) bool {
		return n != nil && slices.ContainsFunc(lost, func(label string) bool { return strings.Contains(workload.Text(n), label) })
	}
	var pins []pin
	for _, k := range keysOf(pathsWithItems(own)) {
		var rules [][]string
		switch value := get(own, k.path); {
		case k.field == nodeSelector && yamltree.IsMap(value):
			for _, label := range lost {
				if !yamltree.IsNull(yamltree.Get(value, label)) {
					rules = append(rules, append(slices.Clip(k.path), label))
				}
			}
		case k.field == affinity && namesLost(yamltree.Get(value, "nodeAffinity")):
			rules = append(rules, append(slices.Clip(k.path), "nodeAffinity"))
		case (k.field == nodeSelector || k.isNodeAffinity()) && namesLost(value):
			rules = append(rules, k.path)
		}
		if len(rules) > 0 {
			pins = append(pins, pin{k, rules})
		}
	}
	return pins
}

func without(own *yaml.Node, pins []pin) *yaml.Node {
	for _, p := range pins {
		for _, path := range p.rules {
			own = with(own, path, nil)
		}
	}
	return own
}

// pinsInUse leaves out the pins that reach no workload which is to move, such as the pin of a component which is turned
// off. One marker may hide another, so the pins that have shown nowhere are probed again.
func (s *solver) pinsInUse(pins []pin) ([]pin, error) {
	s.begin(without(s.Own, pins), s.first)
	var unseen []*key
	for _, p := range pins {
		unseen = append(unseen, p.key)
	}
	for probed := 0; probed != len(unseen); {
		probed = len(unseen)
		if err := s.probe(unseen, rendersForExtras); err != nil {
			return nil, err
		}
		unseen = slices.DeleteFunc(unseen, func(k *key) bool { return len(k.reaches) > 0 })
	}
	pins = slices.DeleteFunc(pins, func(p pin) bool { return p.wasProbed && !slices.ContainsFunc(p.reaches, (*target).isToMove) })
	if !slices.ContainsFunc(pins, func(p pin) bool { return !p.wasProbed }) {
		return pins, nil
	}
	return thatMatter(s, pins, func(some []pin) *yaml.Node { return without(s.Own, some) })
}

// A pinSwitch is a value that seems to write a rule which some workload is to lose.
type pinSwitch struct {
	path []string
	off  *yaml.Node
}

// switchName matches names such as runOnMaster and controlPlaneOnly.
var switchName = pattern.Lazy(`(?i)(on|to)_?(master|control_?plane)|(master|control_?plane)s?_?(only|nodes?)`)

func switchesIn(inEffect *yaml.Node, lost []string, softens bool) []pinSwitch {
	var switches []pinSwitch
	for _, path := range pathsIn(inEffect) {
		name := path[len(path)-1]
		value := yamltree.Get(inEffect, path...)
		switch {
		case switchName().MatchString(name) && yamltree.IsTrue(value) && slices.ContainsFunc(lost, placement.MentionsRole):
			switches = append(switches, pinSwitch{path, encoded(false)})
		case slices.Contains(lost, yamltree.Text(value, "key")) && yamltree.Text(value, "type") != "": // a preset for a node affinity
			switches = append(switches, pinSwitch{append(slices.Clip(path), "type"), yamltree.String("")})
		case softens && strings.Contains(strings.ToLower(name), "antiaffinity") && value.Value == "hard":
			switches = append(switches, pinSwitch{path, yamltree.String("soft")})
		}
	}
	return switches
}

func (s *solver) turnedOff(own *yaml.Node, switches []pinSwitch) *yaml.Node {
	for _, each := range switches {
		own = with(own, each.path, override(yamltree.Get(s.lower, each.path...), yamltree.Get(own, each.path...), each.off))
	}
	return own
}

// switchesInUse leaves out each switch that makes no difference to the workloads which are to move.
func (s *solver) switchesInUse(own *yaml.Node, switches []pinSwitch) ([]pinSwitch, error) {
	if len(switches) == 0 || len(switches) == 1 && own == s.Own { // a search that gains nothing is dropped
		return switches, nil
	}
	return thatMatter(s, switches, func(some []pinSwitch) *yaml.Node { return s.turnedOff(own, some) })
}

// thatMatter puts each of some suspects back in turn, and returns the suspects that make a difference to a workload which
// is to move. valuesWithout returns the values with some of them taken out.
func thatMatter[T any](s *solver, suspects []T, valuesWithout func([]T) *yaml.Node) ([]T, error) {
	withoutAll, err := s.render(valuesWithout(suspects))
	if err != nil {
		return nil, fatal(err)
	}
	for i := len(suspects) - 1; i >= 0; i-- {
		others := slices.Delete(slices.Clone(suspects), i, i+1)
		r, err := s.render(valuesWithout(others))
		if fatal(err) != nil {
			return nil, err
		}
		if err == nil && s.placesAlike(withoutAll, r) {
			suspects = others
		}
	}
	return suspects, nil
}

// placesAlike reports whether two renders agree on the workloads that are to move.
func (s *solver) placesAlike(a, b *render) bool {
	_, inA := a.moves()
	_, inB := b.moves()
	return !slices.ContainsFunc(s.targets, func(t *target) bool {
		return t.isToMove() && (inA[t.id] == nil || inB[t.id] == nil || !isSame(inA[t.id].Current, inB[t.id].Current))
	})
}

// losses returns the node labels that some workload is no longer to require, and whether a workload's anti-affinity is to go.
func losses(targets []*target) (labels []string, softens bool) {
	for _, t := range targets {
		for _, term := range t.Current.NodeRules().Alternatives() {
			for _, e := range term.MatchExpressions {
				if t.Current.NodeRules().Implies(e) && !t.wanted.NodeRules().Implies(e) || !t.wanted.NodeRules().Mentions(e.Key) {
					labels = append(labels, e.Key)
				}
			}
		}
		softens = softens || len(t.wanted.AntiAffinity()) < len(t.Current.AntiAffinity())
	}
	return slices.Compact(slices.Sorted(slices.Values(labels))), softens
}
