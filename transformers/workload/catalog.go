package workload

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/plugin"
)

//go:embed data
var data embed.FS

// A Project holds the built-in rows for the kinds of one project, such as Strimzi.
type Project struct {
	Name  string    `json:"project"`
	Specs []RowSpec `json:"podSpecs"`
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
	return standard()
}

var standard = sync.OnceValue(func() []Project { return load[[]Project]("data/workloads.yaml") })

var bystanders = sync.OnceValue(func() []Row { return newRows(load[[]RowSpec]("data/bystanders.yaml")) })

// Preload starts to read the embedded data that every run needs, so that this overlaps with the reading of the input.
func Preload() {
	go func() {
		builtIn()
		plugin.Preload()
		bystanders()
	}()
}

// Operators returns the projects whose kinds are reached if the user asks, by API group.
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

func rowsOf(projects []Project) []Row {
	var rows []Row
	for _, p := range projects {
		rows = append(rows, newRows(p.Specs)...)
	}
	return rows
}

// A Catalog knows the kinds. It is safe for concurrent use.
type Catalog struct {
	builtInRows
	own []Row
}

type builtInRows struct {
	standard  []Row
	operators map[string]func() []Row // by group. They are read when the group is first met, so a plain bundle doesn't pay for them
}

var builtIn = sync.OnceValue(func() builtInRows {
	rows := builtInRows{standard: rowsOf(Standard()), operators: map[string]func() []Row{}}
	for _, name := range operatorFiles() {
		group := strings.TrimSuffix(path.Base(name), ".yaml")
		rows.operators[group] = sync.OnceValue(func() []Row { return rowsOf(load[[]Project](name)) })
	}
	return rows
})

// NewCatalog returns the built-in kinds, and the user's own.
func NewCatalog(own []Row) *Catalog {
	return &Catalog{builtIn(), own}
}

// Own returns the user's rows.
func (c *Catalog) Own() []Row {
	return c.own
}

// Covering returns the indexes of the user's rows that are for the object's kind.
func (c *Catalog) Covering(o Object) []int {
	var indexes []int
	for i, row := range c.own {
		if row.covers(o) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// operatorRows returns the built-in rows for the object's kind, which any of the user's replace.
func (c *Catalog) operatorRows(o Object) []Row {
	rows, known := c.operators[o.Group]
	if !known || len(c.Covering(o)) > 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(rows()), func(row Row) bool { return !row.covers(o) })
}

// IsOperated reports whether the operators' rows are in force for the kind.
func (c *Catalog) IsOperated(o Object) bool {
	return len(c.operatorRows(o)) > 0
}

// IsBystander reports whether the kind describes pods or picks nodes, but places nothing. A row with no kind stands for
// its group and the subgroups.
func (c *Catalog) IsBystander(o Object) bool {
	return slices.ContainsFunc(bystanders(), func(row Row) bool {
		return row.covers(o) || row.Kind == "" && (o.Group == row.Group || strings.HasSuffix(o.Group, "."+row.Group))
	})
}

// ownerKinds are the kinds that the built-in rows name as an owner. They are listed here so that finding them reads no rows.
var ownerKinds = []string{"Kafka"}

// OwnerKinds returns the kinds that a row may name as an owner.
func (c *Catalog) OwnerKinds() []string {
	kinds := slices.Clone(ownerKinds)
	for _, row := range c.own {
		if row.Owner.Kind != "" {
			kinds = append(kinds, row.Owner.Kind)
		}
	}
	return kinds
}

// A Listing is a kind, with the parts that a project's rows give it.
type Listing struct {
	Name  string // Kind.group
	Parts []string
}

// Kinds lists the project's kinds. A part is marked if it is always an agent, or always left alone.
func (p Project) Kinds() []Listing {
	var kinds []Listing
	rows := newRows(p.Specs)
	for _, row := range rows {
		for _, kind := range row.kinds {
			name := strings.TrimSuffix(kind+"."+row.Group, ".")
			i := slices.IndexFunc(kinds, func(l Listing) bool { return l.Name == name })
			if i < 0 {
				i = len(kinds)
				kinds = append(kinds, Listing{Name: name})
			}
			if part := describePart(rows, kind, row); !slices.Contains(kinds[i].Parts, part) {
				kinds[i].Parts = append(kinds[i].Parts, part)
			}
		}
	}
	return kinds
}

func describePart(all []Row, kind string, row Row) string {
	name := func(row Row) string { return cmp.Or(row.Part, "pods") }
	rows := slices.DeleteFunc(slices.Clone(all), func(other Row) bool { return name(other) != name(row) || !slices.Contains(other.kinds, kind) })
	switch {
	case !slices.ContainsFunc(rows, func(row Row) bool { return row.Leave == "" }):
		return name(row) + " (left alone)"
	case !slices.ContainsFunc(rows, func(row Row) bool { return !row.Daemon }):
		return name(row) + " (agent)"
	}
	return name(row)
}

// IsUnlisted reports whether the kind is a custom kind that is in no table, so that there is no telling if it makes pods.
func (c *Catalog) IsUnlisted(o Object) bool {
	isStandard := slices.ContainsFunc(c.standard, func(row Row) bool { return row.covers(o) })
	return o.IsCustom() && !isStandard && len(c.Covering(o)) == 0 && !c.IsOperated(o) && !c.IsBystander(o) && !o.IsRendered()
}
