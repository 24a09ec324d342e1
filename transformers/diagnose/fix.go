package diagnose

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/shell"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/plan"
)

// A Fix is settings or a command with which the run was repeated: its finding was then gone, and no other workload
// was worse off.
type Fix struct {
	Safe     bool           `json:"safe"` // it keeps what the workload's author asked for
	Settings *plan.Addition `json:"settings,omitempty"`
	Command  []string       `json:"command,omitempty"`

	// What the command does.
	change simulation.Change
	nodes  []string
}

// Heading introduces the fix's Lines.
func (f *Fix) Heading() string {
	switch {
	case f.Settings == nil:
		return "This command mends it:"
	case f.Safe:
		return "These settings mend it, and keep what its author asked for:"
	}
	return "These settings mend it, but loosen what was asked for:"
}

// Lines returns the command, or the settings as YAML.
func (f *Fix) Lines() []string {
	if f.Settings == nil {
		return []string{strings.Join(each(f.Command, shell.Word), " ")}
	}
	var lines []string
	if f.Settings.Spread != "" {
		lines = append(lines, "spread: "+f.Settings.Spread)
	}
	if len(f.Settings.Rules) > 0 {
		lines = append(lines, "rules:")
	}
	rules, _ := yamltree.Encode(f.Settings.Rules) // texts cannot fail
	for _, rule := range yamltree.Items(rules) {
		lines = append(lines, "- "+flow(rule))
	}
	return lines
}

// String is the heading and the fix on one line.
func (f *Fix) String() string {
	if f.Settings == nil {
		return f.Heading() + " `" + f.Lines()[0] + "`"
	}
	settings, _ := yamltree.Encode(f.Settings) // texts cannot fail
	return f.Heading() + " `" + flow(settings) + "`"
}

var plainScalar = regexp.MustCompile(`^[A-Za-z][\w./=-]*$`)

func flow(n *yaml.Node) string {
	switch {
	case yamltree.IsList(n):
		return "[" + strings.Join(each(n.Content, flow), ", ") + "]"
	case yamltree.IsMap(n):
		var entries []string
		for pair := range slices.Chunk(n.Content, 2) {
			entries = append(entries, flow(pair[0])+": "+flow(pair[1]))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	case plainScalar.MatchString(n.Value) && !yaml.IsValueNonString(n.Value):
		return n.Value
	}
	return strconv.QuoteToASCII(n.Value)
}

// likeness is the same for fixes that differ only in their workloads.
func (f *Fix) likeness() string {
	switch {
	case f == nil:
		return ""
	case f.Settings == nil:
		return f.String()
	}
	return f.Heading() + f.Settings.Spread
}

// with returns a fix that also has the settings of another with its likeness.
func (f *Fix) with(other *Fix) *Fix {
	if f == nil || f.Settings == nil {
		return f
	}
	return &Fix{Safe: f.Safe, Settings: new(additionOf([]*Fix{f, other}))}
}

// additionOf returns the settings of all the fixes, with each rule once.
func additionOf(fixes []*Fix) plan.Addition {
	var all plan.Addition
	for _, f := range fixes {
		if f.Settings == nil {
			continue
		}
		all.Spread = cmp.Or(all.Spread, f.Settings.Spread)
		if all.Rules == nil {
			all.Rules = slices.Clone(f.Settings.Rules)
			continue
		}
		for _, rule := range f.Settings.Rules {
			isSame := func(known plan.AddedRule) bool { return known.Target == rule.Target && reflect.DeepEqual(known, rule) }
			if !slices.ContainsFunc(all.Rules, isSame) {
				all.Rules = append(all.Rules, rule)
			}
		}
	}
	return all
}
