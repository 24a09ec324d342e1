package values

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/workload"
)

// findKeys learns which keys reach which workloads, for the fields that are to change.
func (s *solver) findKeys() error {
	named := keysOf(s.namedPaths(nil))
	if err := s.probe(s.worthProbing(named), rendersForNamedKeys); err != nil {
		return err
	}
	if err := s.probe(s.worthProbing(s.hiddenKeys(named)), s.renders); err != nil {
		return err
	}
	tried := map[string]bool{}
	for _, k := range named {
		tried[k.String()] = true
	}
	for _, guess := range s.guesses() {
		var guessed []*key
		for _, k := range s.keysGuessedBy(guess) {
			if !tried[k.String()] {
				tried[k.String()] = true
				guessed = append(guessed, k)
			}
		}
		if err := s.probe(s.worthProbing(guessed), min(s.renders+rendersForGuesses, rendersForExtras)); err != nil {
			return err
		}
	}
	for _, t := range s.targets {
		slices.SortFunc(t.keys, compareKeys)
	}
	return nil
}

// hiddenKeys returns the keys that have reached nothing, and that another key's marker may have hidden. They matter if
// that key is shared, or if they hold a label that a workload is to lose: an empty key does not hide them.
func (s *solver) hiddenKeys(probed []*key) []*key {
	onlyShared := map[field]bool{}
	for _, t := range s.targets {
		for _, k := range t.keys {
			onlyShared[k.field] = onlyShared[k.field] || slices.Contains(t.missingFields(), k.field)
		}
	}
	return slices.DeleteFunc(slices.Clone(probed), func(k *key) bool {
		isEmptied := func(t *target) bool { return len(t.goals[0].NodeSelector) == 0 && s.holdsLostLabel(k, t) }
		return len(k.reaches) > 0 || !onlyShared[k.field] && !slices.ContainsFunc(s.targets, isEmptied)
	})
}

func (s *solver) worthProbing(keys []*key) []*key {
	needed := map[field]bool{}
	for _, t := range s.targets {
		for _, g := range t.goals {
			for _, f := range fields {
				needed[f] = needed[f] || !isSameField(f, t.start, g.Placement)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(keys), func(k *key) bool {
		return !needed[k.field] || !canHold(s.inEffect, k) || s.isInEarlierList(k)
	})
}

// probe renders the chart with a marker of its own added to each key. It does nothing once the count of renders has
// passed a limit.
func (s *solver) probe(keys []*key, limit int) error {
	if len(keys) == 0 || s.renders > limit {
		return nil
	}
	values := s.start
	for i, k := range keys {
		values = s.set(values, k, withMarker(s.held(k), k.field, marker(i)))
	}
	r, err := s.render(values)
	switch {
	case fatal(err) != nil:
		return err
	case err != nil:
		return s.probeRefused(keys, limit, err)
	}
	for _, k := range keys {
		k.wasProbed = true
		k.isInLibrary = s.Chart.isInLibrary(k.path)
	}
	_, moves := r.moves()
	for _, t := range s.targets {
		if m := moves[t.id]; m != nil {
			t.noteMarkers(keys, m.Current)
		}
	}
	return nil
}

// probeRefused goes on from a probe that the chart has refused: with the other type in keys that have none, or else with the
// keys split in two.
func (s *solver) probeRefused(keys []*key, limit int, refusal error) error {
	suspects, others := splitByMention(keys, refusal)
	mayBeText := func(k *key) bool { return !k.isText && s.isUntyped(k) }
	switch {
	case len(keys) == 1 && s.isUntyped(keys[0]) && !keys[0].wasRefused:
		keys[0].wasRefused = true
		keys[0].isText = !keys[0].isText
		return s.probe(keys, limit)
	case len(keys) == 1:
		return nil
	case strings.Contains(refusal.Error(), "expected string") && slices.ContainsFunc(suspects, mayBeText):
		for _, k := range keys { // a chart that passes one key to tpl mostly passes all
			k.isText = s.isUntyped(k)
		}
		return s.probe(keys, limit)
	case len(others) == 0:
		suspects, others = keys[len(keys)/2:], keys[:len(keys)/2]
	}
	if err := s.probe(others, limit); err != nil {
		return err
	}
	return s.probe(suspects, limit)
}

// isUntyped reports whether no value tells if a key is to hold text.
func (s *solver) isUntyped(k *key) bool {
	n := get(s.inEffect, k.path)
	return yamltree.IsNull(n) || n.Kind == yaml.ScalarNode && n.Value == ""
}

// noteMarkers takes the keys whose markers are in what a probe has given the workload.
func (t *target) noteMarkers(keys []*key, probed placement.Placement) {
	shown := encoded(probed)
	texts := map[field]string{}
	for _, f := range fields {
		texts[f] = workload.Text(orNull(yamltree.Get(shown, string(f))))
	}
	texts[nodeSelector] += texts[affinity] // a template may make a required term of it
	for i, k := range keys {
		if strings.Contains(texts[k.field], marker(i)) {
			k.reaches = append(k.reaches, t)
			t.keys = append(t.keys, k)
			t.probed[k] = probed
		}
	}
}

// marker is a label that no other contains.
func marker(i int) string {
	return fmt.Sprintf("placement.fn/probe-%d-x", i)
}

// withMarker adds a valid entry to what a key holds. The entry for an affinity is a required term, since some charts use no other.
func withMarker(held *yaml.Node, f field, marker string) *yaml.Node {
	appended := func(item *yaml.Node) *yaml.Node {
		return yamltree.WithItems(nil, append(slices.Clip(yamltree.Items(held)), item))
	}
	switch f {
	case nodeSelector:
		return yamltree.With(held, marker, yamltree.String("probe"))
	case tolerations:
		return appended(encoded(corev1.Toleration{Key: marker, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule}))
	case spread:
		return appended(encoded(corev1.TopologySpreadConstraint{
			MaxSkew: 1, TopologyKey: marker, WhenUnsatisfiable: corev1.ScheduleAnyway,
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "probe"}},
		}))
	default: // affinity
		return with(held, affinityLists[0], encoded([]corev1.NodeSelectorTerm{{MatchExpressions: []labelexpr.Expression{labelexpr.In(marker, "probe")}}}))
	}
}
