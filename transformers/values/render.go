package values

import (
	"fmt"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/rewrite"
)

// maxRenders bounds the search, in a chart that refuses one value after another.
// No key is probed after rendersForNamedKeys, and nothing is guessed after rendersForExtras, so that some are left to
// try the answer.
const (
	maxRenders          = 80
	rendersForNamedKeys = 60
	rendersForExtras    = 40
)

var errTooManyRenders = fmt.Errorf("no values were found within the limit of %d renders", maxRenders)

// A render is what a chart gives for some values. It may hold passwords, and never leaves this package.
type render struct {
	objects []*yaml.Node
	results []*rewrite.Result // by object
	ids     []string          // by object: its kind and name in the first render
}

func (s *solver) render(values *yaml.Node) (*render, error) {
	if s.renders++; s.renders > maxRenders {
		return nil, errTooManyRenders
	}
	objects, err := s.Render(values)
	if err != nil {
		return nil, err
	}
	r := &render{objects: objects}
	stage := s.Stage.Beside(objects)
	for _, object := range objects {
		_, result, err := stage.Object(object)
		if err != nil {
			return nil, fmt.Errorf("the chart renders a manifest that is bad input: %w", err)
		}
		r.results = append(r.results, result)
		r.ids = append(r.ids, rewrite.Source{
			Kind: yamltree.Text(object, "kind"), Namespace: yamltree.Text(object, "metadata", "namespace"), Name: yamltree.Text(object, "metadata", "name"),
		}.String())
	}
	if s.first != nil {
		r.pairWith(s.first)
	}
	return r, nil
}

// pairWith gives an object whose name has changed, as a name with a hash in it does, the ID of the next object of its kind
// that is missing.
func (r *render) pairWith(first *render) {
	for i, id := range r.ids {
		if slices.Contains(first.ids, id) {
			continue
		}
		for j, missing := range first.ids {
			if yamltree.Text(first.objects[j], "kind") == yamltree.Text(r.objects[i], "kind") && !slices.Contains(r.ids, missing) {
				r.ids[i] = missing
				break
			}
		}
	}
}

// moves returns the render's moves by an identity that is the same in every render.
func (r *render) moves() (ids []string, byID map[string]*rewrite.Move) {
	byID = map[string]*rewrite.Move{}
	for i, result := range r.results {
		if result == nil {
			continue
		}
		for _, m := range result.Moves {
			id := r.ids[i] + " " + m.Path
			for byID[id] != nil { // a namesake
				id += "'"
			}
			ids = append(ids, id)
			byID[id] = m
		}
	}
	return ids, byID
}

func (r *render) objectOf(m *rewrite.Move) *yaml.Node {
	holds := func(result *rewrite.Result) bool { return result != nil && slices.Contains(result.Moves, m) }
	return r.objects[slices.IndexFunc(r.results, holds)]
}

// repeatedKeys counts the keys that a map has twice. Strict parsers refuse them, even where both say the same.
func repeatedKeys(nodes ...*yaml.Node) int {
	count := 0
	for _, n := range nodes {
		keys := yamltree.Keys(n)
		slices.Sort(keys)
		count += len(keys) - len(slices.Compact(keys)) + repeatedKeys(n.Content...)
	}
	return count
}

// A leaf is the place of a scalar in a render.
type leaf struct{ object, pointer string }

// leaves returns all that the render holds but for placement.
func (r *render) leaves() map[leaf]string {
	all := map[leaf]string{}
	for i, object := range r.objects {
		placement := map[string]bool{}
		if r.results[i] != nil {
			for _, m := range r.results[i].Moves {
				for _, path := range m.Fields {
					placement[path.Pointer()] = true
				}
			}
		}
		var add func(n *yaml.Node, pointer string)
		add = func(n *yaml.Node, pointer string) {
			if placement[pointer] || yamltree.IsNull(n) {
				return
			}
			if n.Kind == yaml.ScalarNode {
				all[leaf{r.ids[i], pointer}] = n.Value
			}
			for name, value := range yamltree.Entries(n) {
				add(value, pointer+"/"+name)
			}
			for index, item := range yamltree.Items(n) {
				add(item, pointer+"/"+strconv.Itoa(index))
			}
		}
		add(object, "")
	}
	return all
}

func differences(a, b map[leaf]string) map[leaf]bool {
	differ := map[leaf]bool{}
	for _, side := range []map[leaf]string{a, b} {
		for place := range side {
			inA, isInA := a[place]
			inB, isInB := b[place]
			if inA != inB || isInA != isInB {
				differ[place] = true
			}
		}
	}
	return differ
}

// sideEffects names the objects that differ from the first render's in more than placement. What differs between two
// renders of the same values is random, and does not count.
func (s *solver) sideEffects(r *render) ([]string, error) {
	first := s.first.leaves()
	changed := differences(first, r.leaves())
	if len(changed) > 0 && s.random == nil {
		again, err := s.render(s.Own)
		if err != nil {
			return nil, err
		}
		s.random = differences(first, again.leaves())
	}
	var names []string
	for place := range changed {
		if !s.random[place] && place.pointer != "/metadata/name" {
			names = append(names, place.object)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
