package values

import (
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/workload"
)

// A rule that a workload is to lose may come from a key that several share, or from a switch. No other key can take it
// back, so the search starts from values without those.

// withoutOwnRules returns the user's values without the node rules that name a label which some workload is to lose.
func (s *solver) withoutOwnRules(lost []string) *yaml.Node {
	own := s.Own
	namesLost := func(n *yaml.Node) bool {
		return n != nil && slices.ContainsFunc(lost, func(label string) bool { return strings.Contains(workload.Text(n), label) })
	}
	for _, k := range keysOf(pathsWithItems(s.Own)) {
		value := get(own, k.path)
		switch {
		case k.field == nodeSelector && yamltree.IsMap(value):
			for _, label := range lost {
				if !yamltree.IsNull(yamltree.Get(value, label)) {
					own = with(own, append(slices.Clip(k.path), label), nil)
				}
			}
		case k.field == affinity && namesLost(yamltree.Get(value, "nodeAffinity")):
			own = with(own, append(slices.Clip(k.path), "nodeAffinity"), nil)
		case (k.field == nodeSelector || k.isNodeAffinity()) && namesLost(value):
			own = with(own, k.path, nil)
		}
	}
	return own
}

// pinSwitch matches names such as runOnMaster and controlPlaneOnly.
var pinSwitch = regexp.MustCompile(`(?i)(on|to)_?(master|control_?plane)|(master|control_?plane)s?_?(only|nodes?)`)

// withoutSwitches turns off each value that seems to write a rule which some workload is to lose.
func (s *solver) withoutSwitches(own *yaml.Node, lost []string, softens bool) *yaml.Node {
	inEffect := coalesce(s.lower, own)
	set := func(path []string, value *yaml.Node) {
		own = with(own, path, override(yamltree.Get(s.lower, path...), yamltree.Get(own, path...), value))
	}
	for _, path := range pathsIn(inEffect) {
		name, value := path[len(path)-1], yamltree.Get(inEffect, path...)
		switch {
		case pinSwitch.MatchString(name) && yamltree.IsTrue(value) && slices.ContainsFunc(lost, placement.MentionsRole):
			set(path, encoded(false))
		case slices.Contains(lost, yamltree.Text(value, "key")) && yamltree.Text(value, "type") != "": // a preset for a node affinity
			set(append(slices.Clip(path), "type"), yamltree.String(""))
		case softens && strings.Contains(strings.ToLower(name), "antiaffinity") && value.Value == "hard":
			set(path, yamltree.String("soft"))
		}
	}
	return own
}

// losses returns the node labels that some workload is no longer to require, and whether one's anti-affinity is to go.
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
