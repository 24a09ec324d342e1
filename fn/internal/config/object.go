package config

import (
	"errors"
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/stream"
)

const (
	apiVersion = "placement.fn/v1"
	kind       = "SetPlacement"
)

// File takes the settings from the text of a config file.
func (l *Loader) File(source string, text []byte) {
	objects, err := stream.Cut(text, 1).Objects()
	switch {
	case err != nil:
		l.Fail(source, err)
	case len(objects) == 0:
		l.Fail(source, errors.New("the config is empty; make one with `set-placement init`"))
	case len(objects) > 1:
		l.Fail(source, fmt.Errorf("line %d: want one %s, found a second object", objects[1].Line, kind))
	default:
		l.Object(source, objects[0])
	}
}

// Object takes the settings from a SetPlacement or a ConfigMap.
func (l *Loader) Object(source string, object *yaml.Node) {
	d := decoder{l, source}
	config := yaml.NewRNode(object)
	var haveVersion, haveKind string
	if object.Kind == yaml.MappingNode {
		haveVersion = config.GetApiVersion()
		haveKind = config.GetKind()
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
		key{"apiVersion", ignore}, key{"kind", ignore}, key{"metadata", ignore},
	)
}
