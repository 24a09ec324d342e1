// Package workload finds the parts of an object that make pods, and reads and writes their placement.
package workload

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/placement"
)

// A Shape says where one part of some kinds keeps its placement: it is a row of podSpecs, built in or the user's.
// docs/kinds.md describes each key. Lists are text with commas, so that rows can be compared.
type Shape struct {
	Group  string `json:"group"`
	Kind   string `json:"kind"`
	Path   string `json:"path"`
	Daemon bool   `json:"daemon,omitempty"`

	Part   string     `json:"part,omitempty"`
	When   string     `json:"when,omitempty"`
	Fields FieldPaths `json:"fields,omitzero"`
	Leave  string     `json:"leave,omitempty"`

	// How a missing path is made.
	Create   bool   `json:"create,omitempty"`
	Within   string `json:"within,omitempty"`
	Requires string `json:"requires,omitempty"`
	Owner    Owner  `json:"owner,omitzero"`

	// What holds while a field is not set.
	Inherits       string     `json:"inherits,omitempty"`
	InheritsFields FieldPaths `json:"inheritsFields,omitzero"`
	Callers        string     `json:"callers,omitempty"`
	Merges         string     `json:"merges,omitempty"`
	Defaults       *Fallback  `json:"defaults,omitempty"`
	KeepsDefaults  bool       `json:"keepsDefaults,omitempty"`
	Whole          bool       `json:"whole,omitempty"`
	Replaces       string     `json:"replaces,omitempty"`
	Apart          string     `json:"apart,omitempty"`

	// What else the scheduler sees of the pods.
	Controller  string `json:"controller,omitempty"`
	Replicas    string `json:"replicas,omitempty"`
	Labels      string `json:"labels,omitempty"`
	AddedLabels string `json:"addedLabels,omitempty"`
	Resources   string `json:"resources,omitempty"`
}

// shardNumber is the value of an added label that counts the shards from 0.
const shardNumber = "$(shard)"

// A Fallback is the placement that an operator gives pods by itself.
type Fallback placement.Placement

// FieldPaths say where each field is, below a shape's path. With none, they are as in a pod spec.
type FieldPaths struct {
	NodeSelector    string `json:"nodeSelector,omitempty"`
	Affinity        string `json:"affinity,omitempty"`
	NodeAffinity    string `json:"nodeAffinity,omitempty"`
	PodAffinity     string `json:"podAffinity,omitempty"`
	PodAntiAffinity string `json:"podAntiAffinity,omitempty"`
	Tolerations     string `json:"tolerations,omitempty"`
	Spread          string `json:"topologySpreadConstraints,omitempty"`
}

func (f FieldPaths) holdAntiAffinity() bool {
	return f == FieldPaths{} || f.Affinity+f.PodAntiAffinity != ""
}

// An Owner is another object, named by a label, whose value at a path is lost to a part that gains its own.
type Owner struct {
	Kind  string `json:"kind"`
	Label string `json:"label"`
	Path  string `json:"path"`
}

// split returns the trimmed items of a list in a row.
func split(text, separator string) []string {
	var items []string
	for item := range strings.SplitSeq(text, separator) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Kinds returns those that the shape is for.
func (s Shape) Kinds() []string {
	return split(s.Kind, ",")
}

func (s Shape) covers(o Object) bool {
	return s.Group == o.Group && slices.Contains(s.Kinds(), o.Kind)
}

// Replaced returns those of the fields whose default, which no manifest shows, is lost when they are set.
func (s Shape) Replaced(fields []string) []string {
	return slices.DeleteFunc(slices.Clone(fields), func(name string) bool { return !slices.Contains(split(s.Replaces, ","), name) })
}

// Validate returns the mistakes in the shape, which is at row in the settings.
func (s Shape) Validate(row *field.Path) field.ErrorList {
	v := shapeChecker{row: row}
	v.need(s.Kind != "", "kind", s.Kind, "want the kind that the row is for")
	v.need(!strings.Contains(s.Group, "/"), "group", s.Group, "want the API group without its version")
	v.need(isPath(s.Path), "path", s.Path, "want keys joined by dots, such as spec.template.spec; lists on the way are walked, and * walks a map")
	v.paths("within", s.Within)
	v.paths("inherits", s.Inherits)
	for _, slot := range s.inheritedSlots() {
		v.paths("inheritsFields."+slot.path().Last(), split(slot.at, "|")...)
	}
	v.paths("callers", s.Callers)
	v.paths("labels", s.Labels)
	v.paths("resources", s.Resources)
	v.paths("owner.path", s.Owner.Path)
	for _, c := range parseConditions(s.When) {
		v.need(len(c.paths) > 0, "when", s.When, "want path, !path, path=value or path!=value, with commas between them")
		v.paths("when", c.paths...)
	}
	for _, factor := range split(s.Replicas, " * ") {
		v.paths("replicas", split(factor, "|")...)
	}
	v.paths("apart", slices.DeleteFunc(split(s.Apart, "|"), isLabelKey)...)
	for _, item := range split(s.Requires, ",") {
		path, value, _ := strings.Cut(item, "=")
		v.need(isPath(path) && (value == "[]" || value == "{}"), "requires", item, "want path=[] or path={}")
	}
	for _, item := range split(s.AddedLabels, ",") {
		v.need(strings.Contains(item, "="), "addedLabels", item, "want key=value")
		v.need(!strings.Contains(item, shardNumber) || strings.HasSuffix(item, "="+shardNumber) && strings.Contains(s.Replicas, " * "), "addedLabels", item,
			"want "+shardNumber+" as a whole value, and replicas in the form `path * path of the shards`")
	}
	for _, name := range split(s.Replaces, ",") {
		v.need(slices.Contains(fieldNames, name), "replaces", name, "want "+strings.Join(fieldNames, ", "))
	}
	for _, name := range split(s.Merges, ",") {
		v.need(slices.Contains(fieldNames, name), "merges", name, "want "+strings.Join(fieldNames, ", "))
	}
	taken := map[string]bool{}
	for _, slot := range s.Fields.slots() {
		v.need(slot.at == "" || !taken[slot.at], "fields."+slot.path().Last(), slot.at, "another field is there")
		taken[slot.at] = true
		v.need(slot.at == "" || isPath(slot.at) && !strings.Contains(slot.at, "*"), "fields."+slot.path().Last(), slot.at, "want keys joined by dots")
	}
	v.need(s.Fields.Affinity == "" || s.Fields.NodeAffinity+s.Fields.PodAffinity+s.Fields.PodAntiAffinity == "", "fields.affinity", s.Fields.Affinity,
		"give either it, or its parts")
	v.need(strings.HasPrefix(s.Path+".", s.Within+".") || s.Within == "", "within", s.Within, "want the start of path")
	v.need(s.Owner == Owner{} || s.Owner.Kind != "" && s.Owner.Label != "" && s.Owner.Path != "", "owner", s.Owner.Kind, "want kind, label and path")
	if s.Controller != "" && !slices.Contains(cluster.Controllers(), cluster.Controller(s.Controller)) {
		v.errors = append(v.errors, field.NotSupported(row.Child("controller"), s.Controller, cluster.Controllers()))
	}
	return v.errors
}

type shapeChecker struct {
	row    *field.Path
	errors field.ErrorList
}

func (v *shapeChecker) need(holds bool, key, value, want string) {
	if !holds {
		v.errors = append(v.errors, field.Invalid(v.row.Child(key), value, want))
	}
}

func (v *shapeChecker) paths(key string, paths ...string) {
	for _, path := range paths {
		v.need(path == "" || isPath(path), key, path, "want keys joined by dots")
	}
}

func isPath(text string) bool {
	return !slices.ContainsFunc(strings.Split(text, "."), func(key string) bool { return key == "" || key != "*" && strings.ContainsAny(key, "[]*/") })
}
