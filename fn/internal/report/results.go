package report

import (
	"cmp"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
)

// Results returns the findings in the form of the KRM function specification. kyaml's type for that lives in a
// package that would add a quarter to the program's start-up time.
func Results(findings []finding.Finding) []*yaml.Node {
	add := func(n *yaml.Node, key string, value *yaml.Node) {
		n.Content = append(n.Content, yaml.NewStringRNode(key).YNode(), value)
	}
	object := func(pairs ...string) *yaml.Node {
		n := &yaml.Node{Kind: yaml.MappingNode}
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i+1] != "" {
				add(n, pairs[i], yaml.NewStringRNode(pairs[i+1]).YNode())
			}
		}
		return n
	}

	list := make([]*yaml.Node, len(findings))
	for i, f := range findings {
		message := problem.Text(f)
		if f.Code != "" {
			message = string(f.Code) + ": " + message
		}
		list[i] = object("message", printable(message), "severity", string(f.Severity))
		if r := f.Resource; r != nil {
			add(list[i], "resourceRef", object("apiVersion", printable(r.APIVersion), "kind", printable(r.Kind),
				"name", printable(cmp.Or(r.Name, "-")), "namespace", printable(r.Namespace)))
			if r.File != "" {
				file := object("path", r.File)
				add(file, "index", &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagInt, Value: strconv.Itoa(r.Index)})
				add(list[i], "file", file)
			}
		}
		if f.Code != "" {
			add(list[i], "tags", object("code", string(f.Code)))
		}
	}
	return list
}
