package config

import (
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/transformers"
)

// The readers here are for the entries of rules, podSpecs and nodes.

func (d decoder) rule(r *transformers.Rule) reader {
	t := &r.Target
	return d.fields(
		key{"target", d.fields(
			key{"group", d.text(&t.Group)}, key{"version", d.text(&t.Version)}, key{"kind", d.text(&t.Kind)},
			key{"name", d.text(&t.Name)}, key{"namespace", d.text(&t.Namespace)},
			key{"labelSelector", d.text(&t.LabelSelector)}, key{"annotationSelector", d.text(&t.AnnotationSelector)},
		)},
		key{"place", d.text(&r.Place)}, key{"tolerate", d.texts(&r.Tolerate)}, key{"nodeSelector", d.text(&r.NodeSelector)},
		key{"accept", d.texts(&r.Accept)}, key{"skip", d.boolean(&r.Skip)},
		key{"classes", d.texts(&r.Classes)}, key{"poolSelector", d.text(&r.PoolSelector)}, key{"poolTaints", d.texts(&r.PoolTaints)},
		key{"dropLabels", d.texts(&r.DropLabels)}, key{"renameLabels", d.textMap(&r.RenameLabels)}, key{"narrow", d.boolean(&r.Narrow)},
	)
}

func (d decoder) podSpec(p *transformers.PodSpec) reader {
	return d.fields(
		key{"group", d.text(&p.Group)}, key{"kind", d.text(&p.Kind)}, key{"path", d.text(&p.Path)}, key{"daemon", d.boolean(&p.Daemon)},
		key{"part", d.text(&p.Part)}, key{"when", d.text(&p.When)}, key{"leave", d.text(&p.Leave)},
		key{"fields", d.fieldPaths(&p.Fields)}, key{"inheritsFields", d.fieldPaths(&p.InheritsFields)},
		key{"callers", d.text(&p.Callers)}, key{"merges", d.text(&p.Merges)}, key{"keepsDefaults", d.boolean(&p.KeepsDefaults)},
		key{"create", d.boolean(&p.Create)}, key{"within", d.text(&p.Within)}, key{"requires", d.text(&p.Requires)},
		key{"owner", d.fields(key{"kind", d.text(&p.Owner.Kind)}, key{"label", d.text(&p.Owner.Label)}, key{"path", d.text(&p.Owner.Path)})},
		key{"inherits", d.text(&p.Inherits)}, key{"defaults", d.placement(&p.Defaults)}, key{"whole", d.boolean(&p.Whole)},
		key{"replaces", d.text(&p.Replaces)}, key{"apart", d.text(&p.Apart)}, key{"controller", d.text(&p.Controller)}, key{"replicas", d.text(&p.Replicas)},
		key{"labels", d.text(&p.Labels)}, key{"addedLabels", d.text(&p.AddedLabels)}, key{"resources", d.text(&p.Resources)},
		key{"unchecked", d.text(&p.Unchecked)},
	)
}

func (d decoder) fieldPaths(f *transformers.PodFields) reader {
	return d.filled(d.fields(
		key{"nodeSelector", d.path(&f.NodeSelector)}, key{"affinity", d.path(&f.Affinity)}, key{"nodeAffinity", d.path(&f.NodeAffinity)},
		key{"podAffinity", d.path(&f.PodAffinity)}, key{"podAntiAffinity", d.path(&f.PodAntiAffinity)},
		key{"tolerations", d.path(&f.Tolerations)}, key{"topologySpreadConstraints", d.path(&f.Spread)},
	))
}

// filled refuses an empty map, which would otherwise mean the same as none.
func (d decoder) filled(read reader) reader {
	return func(n *yaml.Node, path string) {
		if yaml.IsYNodeEmptyMap(n) {
			d.mistake(n, path, "want at least one key")
		}
		read(n, path)
	}
}

func (d decoder) path(text *string) reader {
	return func(n *yaml.Node, path string) {
		if n.Kind == yaml.ScalarNode && n.Value == "" {
			d.mistake(n, path, "want keys joined by dots")
		}
		d.text(text)(n, path)
	}
}

func (d decoder) placement(target **transformers.PodDefaults) reader {
	return func(n *yaml.Node, path string) {
		spec := new(transformers.PodDefaults)
		*target = spec
		d.fields(
			key{"nodeSelector", d.textMap(&spec.NodeSelector)}, key{"affinity", apiValue(d, &spec.Affinity)},
			key{"tolerations", apiValue(d, &spec.Tolerations)}, key{"topologySpreadConstraints", apiValue(d, &spec.Spread)},
		)(n, path)
	}
}

func (d decoder) node(n *transformers.Node) reader {
	return func(entry *yaml.Node, path string) {
		var count *yaml.Node
		d.fields(
			key{"name", d.text(&n.Name)}, key{"count", func(value *yaml.Node, _ string) { count = value }},
			key{"labels", d.textMap(&n.Labels)}, key{"taints", d.texts(&n.Taints)},
			key{"allocatable", d.textMap(&n.Allocatable)}, key{"scales", d.boolean(&n.Scales)},
			key{"requirements", listOf(d, &n.Requirements, d.requirement)},
			key{"limits", d.textMap(&n.Limits)},
		)(entry, path)
		if count == nil {
			return
		}
		if number, err := strconv.Atoi(count.Value); err != nil || number < 0 || number == 0 && !n.Scales {
			d.mistake(count, path+".count", "want a whole number, at least 1; or 0, with scales: true")
		} else {
			n.Count = number
		}
	}
}

// requirement takes minValues, as a NodePool has it, which has no say in whether a pod gets a node.
func (d decoder) requirement(r *transformers.Requirement) reader {
	return d.fields(key{"key", d.text(&r.Key)}, key{"operator", d.text(&r.Operator)}, key{"values", d.texts(&r.Values)},
		key{"minValues", func(*yaml.Node, string) {}})
}
