package argocd

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gotemplate"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
)

// This file has the generators that combine or list parameters.

// parameters are the data for one Application, whose shape only the user knows. Without goTemplate they are flat strings.
type parameters map[string]any

// maxParameterSets bounds what one generator gives.
const maxParameterSets = 5000

// An unreachedGenerator needs what the repository does not have.
type unreachedGenerator struct {
	what, remedy string
}

func (u unreachedGenerator) Error() string {
	return u.what
}

const listByHand = "To have them checked, put those Applications into a file, as `argocd appset generate` prints them."

// parametersOf returns the sets that an entry of generators gives, and that its selector keeps.
func (set *applicationSet) parametersOf(entry *yaml.Node, depth int) ([]parameters, error) {
	var all []parameters
	for name, options := range yamltree.Entries(entry) {
		if name == "selector" || yamltree.IsNull(options) {
			continue
		}
		some, err := set.run(name, options, depth)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	selector := manifest.Decode[labelSelector](yamltree.Get(entry, "selector"))
	return lists.Keep(all, func(p parameters) bool { return selector.matches(p.flat()) }), checkCount(all)
}

func checkCount(all []parameters) error {
	if len(all) > maxParameterSets {
		return limit.Error(fmt.Sprintf("a generator gives more than the limit of %d sets of parameters", maxParameterSets))
	}
	return nil
}

func (set *applicationSet) run(name string, options *yaml.Node, depth int) ([]parameters, error) {
	children := yamltree.Items(yamltree.Get(options, "generators"))
	if depth > 1 && len(children) > 0 {
		return nil, errors.New("its generators are nested more than twice")
	}
	switch name {
	case "list":
		return set.list(options)
	case "clusters":
		return set.clusters(manifest.Decode[clustersGenerator](options))
	case "git":
		return set.git(manifest.Decode[gitGenerator](options))
	case "matrix":
		return set.matrix(children, depth+1)
	case "merge":
		return set.merge(children, yamltree.Strings(yamltree.Get(options, "mergeKeys")), depth+1)
	}
	return nil, unreachedGenerator{"its " + name + " generator, which needs the network", listByHand}
}

func (set *applicationSet) list(options *yaml.Node) ([]parameters, error) {
	more, err := mapsIn([]byte(yamltree.Text(options, "elementsYaml")))
	if err != nil {
		return nil, errors.New("its elementsYaml is not valid YAML")
	}
	return set.parametersIn(slices.Concat(yamltree.Items(yamltree.Get(options, "elements")), more))
}

// mapsIn returns the items of the list in a text, or else its documents.
func mapsIn(text []byte) ([]*yaml.Node, error) {
	documents, err := stream.Cut(text, 1).Objects()
	if len(documents) == 1 && yamltree.IsList(documents[0]) {
		return documents[0].Content, err
	}
	return documents, err
}

// parametersIn returns a set for each map.
func (set *applicationSet) parametersIn(nodes []*yaml.Node) ([]parameters, error) {
	var all []parameters
	for _, node := range nodes {
		p, err := yamltree.Decode[parameters](helm.WithYAML11Booleans(node))
		if err != nil {
			return nil, errors.New("a generator's parameters are not a map")
		}
		all = append(all, set.inItsLanguage(p))
	}
	return all, nil
}

// inItsLanguage returns a copy of nested parameters, which is flat unless the ApplicationSet has goTemplate.
func (set *applicationSet) inItsLanguage(p parameters) parameters {
	copied := parameters{}
	if set.spec.GoTemplate {
		maps.Copy(copied, p)
		return copied
	}
	for key, value := range p.flat() {
		copied[key] = value
	}
	return copied
}

// flat returns each scalar as a text, by its keys and indexes joined with dots.
func (p parameters) flat() map[string]string {
	texts := map[string]string{}
	var add func(key string, value any)
	add = func(key string, value any) {
		switch typed := value.(type) {
		case map[string]any, gotemplate.TextMap:
			for name, inner := range entriesOf(typed) {
				add(key+"."+name, inner)
			}
		case []any:
			for i, item := range typed {
				add(key+"."+strconv.Itoa(i), item)
			}
		default:
			texts[key] = fmt.Sprint(value)
		}
	}
	for key, value := range p {
		add(key, value)
	}
	return texts
}

// overlaid returns the deep merge of two maps.
func overlaid(lower, upper map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, lower)
	for key, value := range upper {
		if below, above := entriesOf(lower[key]), entriesOf(value); below != nil && above != nil {
			value = overlaid(below, above)
		}
		merged[key] = value
	}
	return merged
}

// entriesOf returns nil for a value that is no map.
func entriesOf(value any) map[string]any {
	entries, _ := value.(map[string]any)
	if texts, isTextMap := value.(gotemplate.TextMap); isTextMap {
		entries = map[string]any{}
		for key, text := range texts {
			entries[key] = text
		}
	}
	return entries
}

// withValues adds a generator's values, each rendered with the other parameters.
func (set *applicationSet) withValues(p parameters, values map[string]string) (parameters, error) {
	if len(values) == 0 {
		return p, nil
	}
	keys := slices.Sorted(maps.Keys(values))
	texts, err := set.renderTexts(lists.Map(keys, func(key string) string { return values[key] }), p)
	rendered := map[string]any{}
	for i, text := range texts {
		rendered[keys[i]] = text
		err = cmp.Or(err, set.budget.Spend([]byte(text)))
	}
	maps.Copy(p, set.inItsLanguage(parameters{"values": rendered}))
	return p, err
}

func (set *applicationSet) matrix(children []*yaml.Node, depth int) ([]parameters, error) {
	if len(children) != 2 {
		return nil, errors.New("a matrix needs exactly two generators")
	}
	firsts, err := set.parametersOf(children[0], depth)
	if err != nil {
		return nil, err
	}
	var all []parameters
	for _, first := range firsts {
		child, err := set.renderChild(children[1], first)
		if err != nil {
			return nil, err
		}
		seconds, err := set.parametersOf(child, depth)
		if err != nil {
			return nil, err
		}
		for _, second := range seconds {
			for key, value := range second {
				if earlier, isShared := first[key]; isShared && !set.spec.GoTemplate && earlier != value {
					return nil, fmt.Errorf("the generators of a matrix give %s two values", key)
				}
			}
			all = append(all, overlaid(second, first))
		}
		if err := checkCount(all); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// renderChild renders the second generator of a matrix. A value that the first generator cannot resolve is left for the second.
func (set *applicationSet) renderChild(child *yaml.Node, first parameters) (*yaml.Node, error) {
	left := map[string]*yaml.Node{}
	for name, options := range yamltree.Entries(child) {
		if values := yamltree.Get(options, "values"); values != nil {
			left[name] = values
			child = yamltree.Path{}.Key(name).Key("values").Set(child, yamltree.Map())
		}
	}
	child, err := set.render(child, first)
	if err != nil {
		return nil, err
	}
	for name, values := range left {
		for key, value := range yamltree.Entries(values) {
			rendered, err := set.render(value, first)
			if limit.Is(err) {
				return nil, err
			}
			if err == nil && !strings.Contains(rendered.Value, "<no value>") {
				value = rendered
			}
			child = yamltree.Path{}.Key(name).Key("values").Key(key).Set(child, value)
		}
	}
	return child, nil
}

func (set *applicationSet) merge(children []*yaml.Node, mergeKeys []string, depth int) ([]parameters, error) {
	if len(children) < 2 || len(mergeKeys) == 0 {
		return nil, errors.New("a merge needs mergeKeys, and two generators or more")
	}
	keyOf := func(p parameters) string {
		return fmt.Sprintf("%#v", lists.Map(mergeKeys, func(key string) any { return p[key] }))
	}
	var merged []parameters
	for i, child := range children {
		all, err := set.parametersOf(child, depth)
		if err != nil {
			return nil, err
		}
		byKey := map[string]parameters{}
		for _, p := range all {
			byKey[keyOf(p)] = p
		}
		if len(byKey) < len(all) {
			return nil, errors.New("a generator of a merge gives the same mergeKeys twice")
		}
		if i == 0 {
			merged = all
		}
		for j, p := range merged {
			merged[j] = overlaid(p, byKey[keyOf(p)])
		}
	}
	return merged, nil
}

type labelSelector struct {
	MatchLabels      map[string]string
	MatchExpressions []struct {
		Key, Operator string
		Values        []string
	}
}

func (s labelSelector) isEmpty() bool {
	return len(s.MatchLabels)+len(s.MatchExpressions) == 0
}

func (s labelSelector) matches(labels map[string]string) bool {
	expressions := labelexpr.OfSelector(s.MatchLabels)
	for _, e := range s.MatchExpressions {
		expressions = append(expressions, labelexpr.Expression{Key: e.Key, Operator: corev1.NodeSelectorOperator(e.Operator), Values: e.Values})
	}
	return labelexpr.Matches(labels, expressions...)
}
