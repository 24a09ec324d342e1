package problem

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/shell"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/finding"
)

// Text returns a finding's message and its fix, on one line.
func Text(f finding.Finding) string {
	if f.Fix == nil {
		return f.Message
	}
	return f.Message + " " + fixLine(f.Fix)
}

// FixHeading introduces the FixLines. For nodes or a surge, it says all.
func FixHeading(f *finding.Fix) string {
	switch {
	case f.Nodes != nil:
		like := f.Nodes.Like
		if len(f.Nodes.Zones) > 0 {
			like += ", over the " + english.Plural(len(f.Nodes.Zones), "zone ", "zones ") + english.Enumerate(f.Nodes.Zones) + ","
		}
		return fmt.Sprintf("%s like %s %s it.", english.Counted(f.Nodes.Count, "more node"), like, english.Plural(f.Nodes.Count, "mends", "mend"))
	case f.Surge > 0:
		return fmt.Sprintf("With --surge %d, the upgrade gets through.", f.Surge)
	case f.Settings == nil:
		return "This command mends it:"
	}
	settings := "These settings"
	if continuesRules(f) {
		settings = "At the end of `rules`, these settings"
	}
	if f.Safe {
		return settings + " mend it, and keep what its author asked for:"
	}
	return settings + " mend it, but loosen what was asked for:"
}

// continuesRules reports whether the fix's rules are shown without the key, which the config has already.
func continuesRules(f *finding.Fix) bool {
	return f.FollowsRules && len(f.Settings.Rules) > 0
}

// FixLines returns the command, or the settings as YAML.
func FixLines(f *finding.Fix) []string {
	if f.Nodes != nil || f.Surge > 0 {
		return nil
	}
	if f.Settings == nil {
		return []string{shell.Join(f.Command...)}
	}
	var lines []string
	if len(f.Settings.Rules) > 0 && !continuesRules(f) {
		lines = append(lines, "rules:")
	}
	rules, _ := yamltree.Encode(f.Settings.Rules) // texts cannot fail
	for _, rule := range yamltree.Items(rules) {
		lines = append(lines, "- "+flow(rule))
	}
	if f.Settings.Spread != "" {
		lines = append(lines, "spread: "+f.Settings.Spread)
	}
	return lines
}

// fixLine is the heading and the fix on one line.
func fixLine(f *finding.Fix) string {
	if len(FixLines(f)) == 0 {
		return FixHeading(f)
	}
	if f.Settings == nil || continuesRules(f) {
		return FixHeading(f) + " `" + strings.Join(FixLines(f), "` `") + "`"
	}
	settings, _ := yamltree.Encode(f.Settings) // texts cannot fail
	return FixHeading(f) + " `" + flow(settings) + "`"
}

var plainScalar = pattern.Lazy(`^[A-Za-z][\w./=-]*$`)

func flow(n *yaml.Node) string {
	switch {
	case yamltree.IsList(n):
		return "[" + strings.Join(lists.Map(n.Content, flow), ", ") + "]"
	case yamltree.IsMap(n):
		var entries []string
		for pair := range slices.Chunk(n.Content, 2) {
			entries = append(entries, flow(pair[0])+": "+flow(pair[1]))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	case plainScalar().MatchString(n.Value) && !yaml.IsValueNonString(n.Value):
		return n.Value
	}
	return strconv.QuoteToASCII(n.Value)
}

// likenessOf is the same for fixes that differ only in their workloads.
func likenessOf(f *finding.Fix) string {
	switch {
	case f == nil:
		return ""
	case f.Settings == nil:
		return fixLine(f)
	}
	return FixHeading(f) + f.Settings.Spread
}

// namesIn returns the taints, labels and nodes that a fix acts on, each in full and by its key.
func namesIn(f *finding.Fix) []string {
	words := slices.Clone(f.Command)
	if f.Settings != nil {
		for _, rule := range f.Settings.Rules {
			words = slices.Concat(words, rule.Tolerate, rule.PoolTaints, rule.DropLabels, slices.Collect(maps.Keys(rule.RenameLabels)))
		}
	}
	keys := lists.Map(words, func(word string) string { return word[:strings.IndexAny(word+"=", "=:")] })
	return slices.Concat(words, keys)
}
