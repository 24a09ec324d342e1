package config

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/stream"
)

const (
	apiVersion = "placement.fn/v1"
	kind       = "SetPlacement"
)

// File returns a Loader for each SetPlacement in the text of a config file. Each starts from this Loader's settings.
func (l *Loader) File(source string, text []byte) []Loader {
	objects, err := stream.Cut(text, 1).Objects()
	if err == nil && len(objects) == 0 {
		err = errors.New("the config is empty; make one with `set-placement init`")
	}
	if err != nil {
		failed := l.Clone()
		failed.Fail(source, err)
		return []Loader{failed}
	}
	all := make([]Loader, len(objects))
	for i, object := range objects {
		all[i] = l.Clone()
		all[i].Object(source, object)
		if err := all[i].checkBeside(all[:i], len(objects) > 1); err != nil {
			all[i].Fail(source, fmt.Errorf("line %d: %w", object.Line, err))
		}
	}
	return all
}

// checkBeside fails if a SetPlacement cannot be told from the earlier SetPlacements of its file.
func (l *Loader) checkBeside(earlier []Loader, hasOthers bool) error {
	for _, other := range earlier {
		named := slices.IndexFunc(l.Target.Match, func(glob string) bool { return slices.Contains(other.Target.Match, glob) })
		switch {
		case len(l.Target.Match)+len(other.Target.Match) == 0 && !l.IsCluster() && !other.IsCluster():
			return fmt.Errorf("want one %s with no `destination.match`, found a second object", kind)
		case l.Name == other.Name && l.Name != "":
			return fmt.Errorf("metadata.name: line %d has the name %q too", other.Line, l.Name)
		case named >= 0:
			return fmt.Errorf("destination.match: line %d has %q too", other.Line, l.Target.Match[named])
		}
	}
	if l.Name == "" && (l.IsCluster() || hasOthers && len(l.Target.Match) > 0) {
		return errors.New("metadata.name: want a name for the destination's settings")
	}
	return nil
}

// Object takes the settings from a SetPlacement or a ConfigMap.
func (l *Loader) Object(source string, object *yaml.Node) {
	d := decoder{l, source}
	config := yaml.NewRNode(object)
	var haveVersion, haveKind string
	if object.Kind == yaml.MappingNode {
		haveVersion = config.GetApiVersion()
		haveKind = config.GetKind()
		l.Name, l.Line = config.GetName(), object.Line
	}
	switch {
	case haveVersion == apiVersion && haveKind == kind:
		d.fields(d.typedConfig()...)(object, "")
	case haveVersion == "v1" && haveKind == "ConfigMap":
		if data := config.Field("data"); data != nil && !data.Value.IsTaggedNull() {
			d.fields(d.settings(d.commaList)...)(data.Value.YNode(), "")
		}
	default:
		l.Fail(source, fmt.Errorf("line %d: want apiVersion %s and kind %s, or a v1 ConfigMap; found apiVersion %q and kind %q",
			object.Line, apiVersion, kind, haveVersion, haveKind))
	}
}

func (d decoder) settings(list func(*[]string) reader) []key {
	var keys []key
	for _, s := range settingsOf(&d.Settings) {
		switch {
		case s.text != nil:
			keys = append(keys, key{s.name, d.text(s.text)})
		case s.list != nil:
			keys = append(keys, key{s.name, list(s.list)})
		default:
			keys = append(keys, key{s.name, d.boolean(s.on)})
		}
	}
	return keys
}

func (d decoder) typedConfig() []key {
	ignore := func(*yaml.Node, string) {}
	return append(d.settings(d.texts),
		key{"rules", listOf(d, &d.Settings.Rules, d.rule)},
		key{"podSpecs", listOf(d, &d.Settings.PodSpecs, d.podSpec)},
		key{"nodes", listOf(d, &d.Settings.Nodes, d.node)},
		key{"destination", d.target(&d.Target)},
		key{"apiVersion", ignore}, key{"kind", ignore}, key{"metadata", ignore},
	)
}
