package values

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// A Chart is what there is to read in a Helm chart, without rendering it.
type Chart struct {
	Values    *yaml.Node // may be nil, and so may Schema
	Schema    *yaml.Node
	Templates []string
	Subcharts map[string]*Chart // by the key that their values have

	// IsLibrary says that it only defines templates. They read the values of the chart that includes them.
	IsLibrary bool
}

// defaults returns the chart's values with the values of its subcharts. A chart may keep all its defaults under one key,
// and move them up as it renders; a user's values then belong at the top.
func (c *Chart) defaults() *yaml.Node {
	own := c.Values
	if keys := yamltree.Keys(own); len(keys) == 1 && strings.Contains(keys[0], "defaults") {
		own = yamltree.Get(own, keys[0])
	}
	below := yamltree.Map()
	for _, key := range slices.Sorted(maps.Keys(c.Subcharts)) {
		values := c.Subcharts[key].defaults()
		below = coalesce(below, yamltree.With(yamltree.Map(), "global", yamltree.Get(values, "global")))
		below = yamltree.With(below, key, yamltree.With(values, "global", nil))
	}
	if !yamltree.IsMap(own) {
		return below
	}
	return coalesce(below, own)
}

var valuesReference = pattern.Lazy(`\.Values\)*((?:\.\w+\)*)+)`)

// paths returns the paths of the values that the chart's templates and schema name. Where a schema takes any key, the keys
// come from the values in effect.
func (c *Chart) paths(inEffect *yaml.Node) [][]string {
	var paths [][]string
	for _, text := range c.Templates {
		for _, match := range valuesReference().FindAllStringSubmatch(text, -1) {
			paths = append(paths, strings.Split(strings.ReplaceAll(match[1], ")", "")[1:], "."))
		}
	}
	walk := schemaWalk{root: c.Schema, stepsLeft: 100_000}
	walk.visit(c.Schema, inEffect, nil)
	paths = append(paths, walk.paths...)
	for _, key := range slices.Sorted(maps.Keys(c.Subcharts)) {
		sub := c.Subcharts[key]
		below := sub.paths(yamltree.Get(inEffect, key))
		if sub.IsLibrary {
			paths = slices.Concat(paths, below, pathsIn(sub.Values))
		}
		for _, path := range below {
			if path[0] != "global" {
				path = append([]string{key}, path...)
			}
			paths = append(paths, path)
		}
	}
	return paths
}

// isInLibrary reports whether a path leads into the values of a library chart.
func (c *Chart) isInLibrary(path []string) bool {
	sub := c.Subcharts[path[0]]
	return sub != nil && (sub.IsLibrary || len(path) > 1 && sub.isInLibrary(path[1:]))
}

// readsIndirectly reports whether a template names a field other than by its whole path, as in `$pool.nodeSelector`.
func (c *Chart) readsIndirectly(f field) bool {
	for _, text := range c.Templates {
		rest := valuesReference().ReplaceAllString(text, "")
		if strings.Contains(rest, "."+string(f)) || strings.Contains(rest, `"`+string(f)+`"`) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(c.Subcharts)), func(sub *Chart) bool { return sub.readsIndirectly(f) })
}

// A schemaWalk collects the paths of a JSON Schema's properties. References may form a cycle, so its steps are limited.
type schemaWalk struct {
	root      *yaml.Node
	stepsLeft int
	paths     [][]string
}

func (w *schemaWalk) visit(schema, inEffect *yaml.Node, path []string) {
	const deepest = 7
	if w.stepsLeft--; schema == nil || w.stepsLeft < 0 || len(path) > deepest {
		return
	}
	if len(path) > 0 && isNamedLikeField(path[len(path)-1]) {
		w.paths = append(w.paths, path)
		return
	}
	if pointer, isLocal := strings.CutPrefix(yamltree.Text(schema, "$ref"), "#/"); isLocal {
		w.visit(yamltree.Get(w.root, strings.Split(pointer, "/")...), inEffect, path)
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		for _, part := range yamltree.Items(yamltree.Get(schema, keyword)) {
			w.visit(part, inEffect, path)
		}
	}
	for key, property := range yamltree.Entries(yamltree.Get(schema, "properties")) {
		w.visit(property, yamltree.Get(inEffect, key), append(slices.Clip(path), key))
	}
	if others := yamltree.Get(schema, "additionalProperties"); yamltree.IsMap(others) {
		for key, value := range yamltree.Entries(inEffect) {
			w.visit(others, value, append(slices.Clip(path), key))
		}
	}
}
