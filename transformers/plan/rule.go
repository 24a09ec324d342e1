package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/workload"
)

// A Rule is an item of rules in the settings, or a rule that the profile brings.
type Rule struct {
	Setting    string // where the user gave it, as in rules[2]; empty for the profile's
	Target     Target
	Classes    []placement.Class // none means all
	Pool       *placement.Pool   // nil means the profile's
	Place      placement.Stance
	Tolerate   []placement.Taint
	Select     []placement.Expression
	Relabeling placement.Relabeling
	Narrow     bool
	Accept     []string
	Skip       bool
}

// Covers reports whether the rule is for workloads of a class. A rule with a pool takes a pinned DaemonSet off the control
// plane only if it says so.
func (r Rule) Covers(class placement.Class) bool {
	if len(r.Classes) > 0 {
		return slices.Contains(r.Classes, class)
	}
	return r.Pool == nil || class != placement.PinnedDaemons
}

// PlaceFor returns the stance that the rule gives a class, or "".
func (r Rule) PlaceFor(class placement.Class) placement.Stance {
	switch {
	case r.Place != "" || r.Pool == nil:
		return r.Place
	case class == placement.Agents:
		return placement.Allow
	}
	return placement.Require
}

// Relabels reports whether it drops or renames labels.
func (r Rule) Relabels() bool {
	return len(r.Relabeling.Drop)+len(r.Relabeling.Rename) > 0
}

// Changes reports whether it asks for any change of placement.
func (r Rule) Changes() bool {
	return r.Pool != nil || r.Place != "" || len(r.Tolerate)+len(r.Select) > 0 || r.Relabels() || r.Narrow
}

// A Target picks objects as the target of a kustomize patch does.
type Target struct {
	types.Selector
	Identity            *types.SelectorRegex
	Labels, Annotations labels.Selector
	HasPlainName        bool // it has a name, which matches only itself
}

const previous = "internal.config.kubernetes.io/previous"

// Matches goes by the object's present name and namespace, or by the name and namespace that it had before kustomize
// changed them. An object with no namespace is in the given namespace, or else in default.
func (t *Target) Matches(o workload.Object, namespace string) bool {
	first := func(key, present string) string {
		name, _, _ := strings.Cut(o.Annotation(previous+key), ",")
		return cmp.Or(name, present)
	}
	namespace = cmp.Or(o.Namespace, namespace, resid.DefaultNamespace)
	return t.Identity.MatchGvk(resid.Gvk{Group: o.Group, Version: o.Version, Kind: o.Kind}) &&
		(t.Identity.MatchName(o.Name) || t.Identity.MatchName(first("Names", o.Name))) &&
		(t.Identity.MatchNamespace(namespace) || t.Identity.MatchNamespace(first("Namespaces", namespace))) &&
		(t.Labels.Empty() || t.Labels.Matches(labels.Set(o.Labels()))) &&
		(t.Annotations.Empty() || t.Annotations.Matches(labels.Set(o.Annotations())))
}

// String writes the target as a config may.
func (t *Target) String() string {
	var parts []string
	for _, part := range [][2]string{
		{"group", t.Group}, {"version", t.Version}, {"kind", t.Kind}, {"namespace", t.Namespace},
		{"name", t.Name}, {"labelSelector", t.LabelSelector}, {"annotationSelector", t.AnnotationSelector},
	} {
		if part[1] != "" {
			parts = append(parts, fmt.Sprintf("%s: %s", part[0], part[1]))
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
