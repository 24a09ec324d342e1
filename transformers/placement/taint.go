package placement

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
)

var effects = []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute}

// A Taint describes the taints to tolerate. With no effect, it stands for every effect.
type Taint struct {
	corev1.Taint
	AnyValue   bool
	EmptyValue bool // the user wrote key=, so no other value may be tolerated
}

// ParseTaint reads key[=value][:effect].
func ParseTaint(text string) (Taint, error) {
	rest, effect, _ := strings.Cut(text, ":")
	key, value, hasValue := strings.Cut(rest, "=")
	taint := Taint{corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)}, !hasValue, hasValue && value == ""}
	if faults := content.IsLabelKey(key); len(faults) > 0 {
		return Taint{}, fmt.Errorf("want key[=value][:effect], and the key's %s", faults[0])
	}
	if faults := content.IsLabelValue(value); len(faults) > 0 {
		return Taint{}, fmt.Errorf("want key[=value][:effect], and for the value %s", faults[0])
	}
	if effect != "" && !slices.Contains(effects, taint.Effect) {
		return Taint{}, fmt.Errorf("the effect must be one of %q", effects)
	}
	return taint, nil
}

// ValidTolerations leaves out the tolerations with no key and another operator than Exists, such as {}. The API server
// refuses them, although its matcher would take them for every key.
func (p Placement) ValidTolerations() []corev1.Toleration {
	invalid := func(t corev1.Toleration) bool { return t.Key == "" && t.Operator != corev1.TolerationOpExists }
	if !slices.ContainsFunc(p.Tolerations, invalid) {
		return slices.Clip(p.Tolerations)
	}
	return slices.DeleteFunc(slices.Clone(p.Tolerations), invalid)
}

// Expiring returns a toleration that lets the pod stay for only a while on a node with this taint, or nil. The shortest
// toleration of a taint wins, so no other is a cure.
func (p Placement) Expiring(taint corev1.Taint) *corev1.Toleration {
	taint.Effect = cmp.Or(taint.Effect, corev1.TaintEffectNoExecute) // none stands for any
	for _, t := range p.ValidTolerations() {
		if taint.Effect == corev1.TaintEffectNoExecute && t.TolerationSeconds != nil && t.ToleratesTaint(logr.Discard(), &taint, true) {
			return &t
		}
	}
	return nil
}

// tolerate adds a toleration for t, unless p tolerates all that t stands for.
func (p *Placement) tolerate(t Taint) {
	tolerated := func(effect corev1.TaintEffect) bool {
		taint := corev1.Taint{Key: t.Key, Value: t.Value, Effect: effect}
		if t.AnyValue {
			taint.Value = "\x00" // only Exists matches it
		}
		return t.Effect != "" && t.Effect != effect ||
			corev1helpers.TolerationsTolerateTaint(logr.Discard(), p.ValidTolerations(), &taint, true)
	}
	if all(effects, tolerated) {
		return
	}
	p.Tolerations = append(p.Tolerations, t.Toleration())
}

// Toleration returns the toleration that is written for t.
func (t Taint) Toleration() corev1.Toleration {
	toleration := corev1.Toleration{Key: t.Key, Operator: corev1.TolerationOpExists, Effect: t.Effect}
	if t.Value != "" || t.EmptyValue {
		toleration.Operator = corev1.TolerationOpEqual
		toleration.Value = t.Value
	}
	return toleration
}
