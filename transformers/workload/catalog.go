package workload

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

//go:embed data
var data embed.FS

// A Project is the built-in rows for the kinds of one.
type Project struct {
	Name   string  `json:"project"`
	Shapes []Shape `json:"podSpecs"`
}

// load panics on a fault in the embedded data, all of which the tests read.
func load[T any](name string) T {
	value, err := read[T](name)
	if err != nil {
		panic(fmt.Sprintf("embedded file %s: %v", name, err))
	}
	return value
}

func read[T any](name string) (value T, err error) {
	text, err := data.ReadFile(name)
	if err != nil {
		return value, err
	}
	parsed, err := yaml.Parse(string(text))
	if err != nil {
		return value, err
	}
	root, err := yamltree.Resolved(parsed.YNode())
	if err != nil {
		return value, err
	}
	return yamltree.Decode[T](root)
}

// Standard returns the projects whose kinds are always reached.
func Standard() []Project {
	return load[[]Project]("data/workloads.yaml")
}

// Operators returns those whose kinds are reached if the user asks, by API group.
func Operators() []Project {
	var projects []Project
	for _, name := range operatorFiles() {
		projects = append(projects, load[[]Project](name)...)
	}
	return projects
}

func operatorFiles() []string {
	names, _ := fs.Glob(data, "data/operators/*.yaml") // the pattern is valid
	return names
}

func shapesOf(projects []Project) []Shape {
	var shapes []Shape
	for _, p := range projects {
		shapes = append(shapes, p.Shapes...)
	}
	return shapes
}

// A Catalog knows the kinds. It reads an operator's rows when it first meets its group, so that a plain bundle doesn't
// pay for them. It is safe for concurrent use.
type Catalog struct {
	standard, own []Shape
	operators     map[string]func() []Shape
	bystanders    func() []Shape
}

// NewCatalog returns the built-in kinds, and the user's own.
func NewCatalog(own []Shape) *Catalog {
	c := &Catalog{
		standard: shapesOf(Standard()), own: own, operators: map[string]func() []Shape{},
		bystanders: sync.OnceValue(func() []Shape { return load[[]Shape]("data/bystanders.yaml") }),
	}
	for _, name := range operatorFiles() {
		group := strings.TrimSuffix(strings.TrimPrefix(name, "data/operators/"), ".yaml")
		c.operators[group] = sync.OnceValue(func() []Shape { return shapesOf(load[[]Project](name)) })
	}
	return c
}

// Own returns the user's rows.
func (c *Catalog) Own() []Shape {
	return c.own
}

// Covering returns the indexes of the user's rows that are for the object's kind.
func (c *Catalog) Covering(o Object) []int {
	var rows []int
	for i, s := range c.own {
		if s.covers(o) {
			rows = append(rows, i)
		}
	}
	return rows
}

// operatorShapes returns the built-in rows for the object's kind, which any of the user's replace.
func (c *Catalog) operatorShapes(o Object) []Shape {
	shapes, known := c.operators[o.Group]
	if !known || len(c.Covering(o)) > 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(shapes()), func(s Shape) bool { return !s.covers(o) })
}

// IsOperated reports whether the operators' rows are in force for the kind.
func (c *Catalog) IsOperated(o Object) bool {
	return len(c.operatorShapes(o)) > 0
}

// IsBystander reports whether the kind describes pods or picks nodes, but places nothing. A row with no kind stands for
// its group and the subgroups.
func (c *Catalog) IsBystander(o Object) bool {
	return slices.ContainsFunc(c.bystanders(), func(s Shape) bool {
		return s.covers(o) || s.Kind == "" && (o.Group == s.Group || strings.HasSuffix(o.Group, "."+s.Group))
	})
}

// ownerKinds are those that the built-in rows name as an owner. They are listed here so that finding them reads no rows.
var ownerKinds = []string{"Kafka"}

// OwnerKinds returns the kinds that a row may name as an owner.
func (c *Catalog) OwnerKinds() []string {
	kinds := slices.Clone(ownerKinds)
	for _, s := range c.own {
		if s.Owner.Kind != "" {
			kinds = append(kinds, s.Owner.Kind)
		}
	}
	return kinds
}

// A Listing is a kind, with the parts that a project's rows give it.
type Listing struct {
	Name  string // Kind.group
	Parts []string
}

// Kinds lists the project's. A part is marked if it is always an agent, or always left alone.
func (p Project) Kinds() []Listing {
	var kinds []Listing
	for _, s := range p.Shapes {
		for _, kind := range s.Kinds() {
			name := strings.TrimSuffix(kind+"."+s.Group, ".")
			i := slices.IndexFunc(kinds, func(l Listing) bool { return l.Name == name })
			if i < 0 {
				i, kinds = len(kinds), append(kinds, Listing{Name: name})
			}
			if part := p.describe(kind, s); !slices.Contains(kinds[i].Parts, part) {
				kinds[i].Parts = append(kinds[i].Parts, part)
			}
		}
	}
	return kinds
}

func (p Project) describe(kind string, s Shape) string {
	name := func(s Shape) string { return cmp.Or(s.Part, "pods") }
	rows := slices.DeleteFunc(slices.Clone(p.Shapes), func(other Shape) bool { return name(other) != name(s) || !slices.Contains(other.Kinds(), kind) })
	switch {
	case !slices.ContainsFunc(rows, func(s Shape) bool { return s.Leave == "" }):
		return name(s) + " (left alone)"
	case !slices.ContainsFunc(rows, func(s Shape) bool { return !s.Daemon }):
		return name(s) + " (agent)"
	}
	return name(s)
}

// IsUnlisted reports whether the kind is a custom one that is in no table, so that there is no telling if it makes pods.
func (c *Catalog) IsUnlisted(o Object) bool {
	isStandard := slices.ContainsFunc(c.standard, func(s Shape) bool { return s.covers(o) })
	return o.IsCustom() && !isStandard && len(c.Covering(o)) == 0 && !c.IsOperated(o) && !c.IsBystander(o) && !o.IsRendered()
}
