package workload

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// A Workload is one part of an object that makes pods.
type Workload struct {
	Row
	At       yamltree.Path // where its placement is, or would be
	Name     string        // what tells it from the object's other parts; may be empty
	Standard bool          // its row is always in force
	object   Object
	items    []string      // the names of the list items and map entries on the way to it
	caller   yamltree.Path // the template that it inherits from, in place of its row's inherits
}

func (w Workload) spec() *yaml.Node {
	return w.At.In(w.object.Node)
}

// near returns what is at a path of its row, within the same list items as the workload.
func (w Workload) near(dotted string) *yaml.Node {
	if dotted == "" {
		return nil
	}
	return w.At.Along(dotted).In(w.object.Node)
}

// firstValue returns the value of the first alternative that has a value, or "".
func (w Workload) firstValue(alternatives []pathOrValue) string {
	for _, alternative := range alternatives {
		if value := cmp.Or(alternative.value, yamltree.Text(w.near(alternative.path))); value != "" {
			return value
		}
	}
	return ""
}

// IsMissing reports whether the workload's path has yet to be made.
func (w Workload) IsMissing() bool {
	return yamltree.IsNull(w.spec())
}

// A Search is what Find has found in one object.
type Search struct {
	Workloads    []Workload
	OwnRows      []int // the indexes of the user's rows whose path is in the object
	object       Object
	knownFields  []*yaml.Node // fields that a row names, so that they are no strays
	inapplicable []*yaml.Node // the paths of the rows whose conditions don't hold
}

// Find looks at the places that the standard rows name, and the user's, and with operators the operators' too. Of rows for
// one place, the first that applies counts; but a user's row that says more than where comes before a standard row.
func (c *Catalog) Find(o Object, operators bool) (Search, error) {
	s := Search{object: o}
	for _, row := range c.standard {
		if _, err := s.add(row, true); err != nil {
			return s, err
		}
	}
	for i, row := range c.own {
		met, err := s.add(row, false)
		if err != nil {
			return s, err
		}
		if met {
			s.OwnRows = append(s.OwnRows, i)
		}
	}
	if operators {
		if err := s.Extend(c.operatorRows(o)); err != nil {
			return s, err
		}
	}
	s.name()
	s.Workloads = parentsFirst(s.Workloads)
	return s, nil
}

// NeedsOperators reports whether the object has parts that only the operators' rows reach. If the search has found other
// parts, it also names the first part that the search lacks.
func (c *Catalog) NeedsOperators(s *Search) (part string, needed bool) {
	more := Search{object: s.object, Workloads: slices.Clip(s.Workloads)}
	err := more.Extend(c.operatorRows(s.object))
	s.knownFields = append(s.knownFields, more.knownFields...)
	reached := len(s.Workloads)
	if reached > 0 && len(more.Workloads) > reached {
		part = more.Workloads[reached].Part
	}
	return part, err != nil || len(more.Workloads) > reached
}

// Extend looks at more places.
func (s *Search) Extend(rows []Row) error {
	for _, row := range rows {
		if _, err := s.add(row, false); err != nil {
			return err
		}
	}
	s.name()
	return nil
}

// add reports whether the row's path is in the object.
func (s *Search) add(row Row, standard bool) (met bool, err error) {
	if !row.covers(s.object) {
		return false, nil
	}
	start := Workload{Row: row, Standard: standard, object: s.object}
	err = start.walk(s.object.Node, strings.Split(row.Path, "."), func(w Workload) {
		met = true
		s.knownFields = append(s.knownFields, w.fieldNodes(w.At)...)
		s.knownFields = append(s.knownFields, w.inheritedNodes()...)
		if !w.applies() {
			s.inapplicable = append(s.inapplicable, w.spec())
			return
		}
		switch i := slices.IndexFunc(s.Workloads, func(known Workload) bool { return slices.Equal(known.At, w.At) }); {
		case i < 0:
			s.Workloads = append(s.Workloads, w.withCaller())
		case s.Workloads[i].Standard && !row.saysOnlyWhere():
			s.Workloads[i] = w
		}
	})
	return met, err
}

func (s *Search) name() {
	for i, w := range s.Workloads {
		switch {
		case w.Part != "":
			s.Workloads[i].Name = strings.Join(append([]string{w.Part}, w.items...), " ")
		case len(s.Workloads) == 1:
		case slices.ContainsFunc(s.Workloads, func(other Workload) bool { return other.Part == "" && other.Path != w.Path }):
			s.Workloads[i].Name = w.At.Named(s.object.Node)
		default:
			s.Workloads[i].Name = strings.Join(w.items, " ")
		}
	}
}

// walk follows keys from n, which is where w is so far, and reports each place where they end. In Kubernetes' own kinds
// a list on the way to a pod template is a mistake.
func (w Workload) walk(n *yaml.Node, keys []string, report func(Workload)) error {
	switch {
	case yamltree.IsNull(n):
		if w.Create && len(w.At.Keys()) > len(split(w.Within, ".")) && !slices.Contains(keys, "*") {
			w.At = w.At.Join(strings.Join(keys, "."))
			report(w)
		}
		return nil
	case yamltree.IsList(n) && (!w.Standard || !w.object.IsNative()):
		for i, item := range n.Content {
			name := cmp.Or(yamltree.Text(item, "name"), yamltree.Text(item, "groupName"), strconv.Itoa(i))
			if err := w.into(w.At.Item(i), name).walk(item, keys, report); err != nil {
				return err
			}
		}
		return nil
	case isPlaceholder(n), len(keys) == 0 && yamltree.IsMap(n):
		report(w)
		return nil
	case !yamltree.IsMap(n):
		return &yamltree.TypeError{Node: n, Field: w.At.String(), Want: "a map"}
	case keys[0] == "*":
		return w.walkValues(n, keys[1:], report)
	}
	next, err := yamltree.Only(n, keys[0])
	if err != nil {
		return err
	}
	w.At = w.At.Key(keys[0])
	return w.walk(next, keys[1:], report)
}

func (w Workload) walkValues(n *yaml.Node, keys []string, report func(Workload)) error {
	for _, key := range yamltree.Keys(n) {
		value, err := yamltree.Only(n, key)
		if err == nil && (yamltree.IsMap(value) || yamltree.IsList(value)) {
			err = w.into(w.At.Key(key), key).walk(value, keys, report)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w Workload) into(at yamltree.Path, name string) Workload {
	w.At = at
	w.items = append(slices.Clip(w.items), name)
	return w
}

var variable = pattern.Lazy(`\$\([^)]+\)`)

// filled returns a row's text with the values of its variables in it.
func (w Workload) filled(text string) string {
	return variable().ReplaceAllStringFunc(text, func(reference string) string {
		switch name := strings.Trim(reference, "$()"); {
		case name == "name":
			return w.object.Name
		case name == "item":
			return strings.Join(w.items, "-")
		case name == "owner":
			return w.object.Labels()[w.Owner.Label]
		case strings.Contains(name, "."):
			return yamltree.Text(w.near(name))
		}
		return reference
	})
}
