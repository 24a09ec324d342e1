package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/check"
)

const header = `apiVersion: ` + apiVersion + `
kind: ` + kind + `
metadata:
  name: placement
  annotations:
    config.kubernetes.io/local-config: "true"
`

const imageHeader = `# kustomize: list this file under transformers, and build with --enable-alpha-plugins.
# kpt: name it as the configPath of a mutator with the same image.
# A pipe: set-placement --config THIS-FILE
` + header + `    # This is the name that "make image" gives. Change it if you push the image elsewhere.
    config.kubernetes.io/function: |
      container:
        image: localhost/set-placement:dev
`

// execHeader takes the executable's path.
const execHeader = `# kustomize: list this file under transformers, and build with --enable-alpha-plugins --enable-exec.
# kpt: kpt fn eval --exec %[1]s --fn-config THIS-FILE
# A pipe: set-placement --config THIS-FILE
` + header + `    # Without --enable-exec, kustomize skips the function in silence.
    config.kubernetes.io/function: |
      exec:
        path: %[1]s
`

// Write returns a commented config with the profile, the settings that were given, and what the destination knows of the cluster.
// It names the executable or, if that is empty, the image.
func (l *Loader) Write(d check.Destination, executable string) string {
	var out strings.Builder
	if executable == "" {
		out.WriteString(imageHeader)
	} else {
		fmt.Fprintf(&out, execHeader, document.Quote(executable))
	}
	l.writeSettings(&out)
	out.WriteString("# For more settings, see set-placement --help.\n")
	writeRules(&out, suggestedRules(d))
	writeNodes(&out, foldedNodes(d))
	return out.String()
}

func (l *Loader) writeSettings(out *strings.Builder) {
	for _, s := range settingsOf(&l.Settings) {
		if l.Given(s.name) || s.name == "profile" || s.name == "operators" {
			s.write(out)
		}
	}
}

func (s setting) write(out *strings.Builder) {
	switch {
	case s.text != nil:
		fmt.Fprintf(out, "%s: %s\n", s.name, document.Quote(*s.text))
	case s.list != nil:
		fmt.Fprintf(out, "%s: %s\n", s.name, flowList(*s.list))
	default:
		fmt.Fprintf(out, "%s: %t\n", s.name, *s.on)
	}
}

func writeRules(out *strings.Builder, rules []transformers.Rule) {
	if len(rules) > 0 {
		out.WriteString("# These groups of nodes are tainted. To move workloads to one, fill in its rule's target and uncomment it.\n# rules:\n")
	}
	for _, rule := range rules {
		selector := document.Quote(rule.PoolSelector)
		if rule.PoolSelector == "" {
			selector = "KEY=VALUE # give these nodes a label that no others have"
		}
		fmt.Fprintf(out, "# - target: {namespace: NAMESPACE}\n#   poolSelector: %s\n#   poolTaints: %s\n", selector, flowList(rule.PoolTaints))
	}
}

func writeNodes(out *strings.Builder, nodes []transformers.Node) {
	if len(nodes) > 0 {
		out.WriteString("# The cluster, without what names one machine and without temporary taints. `init --config` refreshes it.\nnodes:\n")
	}
	for _, node := range nodes {
		fmt.Fprintf(out, "- name: %s\n  count: %d\n", document.Quote(node.Name), node.Count)
		if node.Scales {
			out.WriteString("  scales: true\n")
		}
		writeMap(out, "labels", node.Labels)
		if len(node.Taints) > 0 {
			fmt.Fprintf(out, "  taints: %s\n", flowList(node.Taints))
		}
		writeMap(out, "allocatable", node.Allocatable)
		writeMap(out, "limits", node.Limits)
		if len(node.Requirements) > 0 {
			out.WriteString("  requirements:\n")
		}
		for _, r := range node.Requirements {
			fmt.Fprintf(out, "  - {key: %s, operator: %s, values: %s}\n", document.Quote(r.Key), r.Operator, flowList(r.Values))
		}
	}
}

func writeMap(out *strings.Builder, name string, texts map[string]string) {
	if len(texts) > 0 {
		fmt.Fprintf(out, "  %s:\n", name)
	}
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		fmt.Fprintf(out, "    %s: %s\n", document.Quote(key), document.Quote(texts[key]))
	}
}

func flowList(list []string) string {
	quoted := make([]string, len(list))
	for i, item := range list {
		quoted[i] = document.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
