package report

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/diagnose"
)

const maxHeading = 32

// A grid is a table as it is shown. It stands for all the sample clusters that agree with it.
type grid struct {
	titles     []string
	names      column
	class, fit column
	gist       column // fit, with no figure where all the pods do
	groups     []column
}

// writeTables prints the workloads by node group, the findings, and what was checked.
func writeTables(out *bufio.Writer, run Run) {
	s := newScreen(out, run.Terminal)
	for _, g := range grids(run.Tables) {
		if len(g.titles) > 0 {
			s.paragraph(cell{plural(len(g.titles), "sample"), bold}, strings.Join(g.titles, ", "))
		}
		s.table(g.names, append([]column{g.class, g.fit}, g.groups...))
	}
	s.findings(run)
	s.summary(run)
}

func grids(tables []diagnose.Table) []*grid {
	var all []*grid
	for _, t := range tables {
		if len(t.Rows) == 0 {
			continue
		}
		g := gridOf(t)
		if i := slices.IndexFunc(all, g.agreesWith); i >= 0 {
			all[i].absorb(g)
		} else {
			all = append(all, g)
		}
	}
	return all
}

func gridOf(t diagnose.Table) *grid {
	g := &grid{names: column{{}, {"WORKLOAD", bold}}, class: column{{}, {"CLASS", bold}}, fit: column{{}, {"PODS", bold}}}
	g.gist = slices.Clone(g.fit)
	if t.Cluster != "nodes" {
		g.titles = []string{t.Cluster}
	}
	for _, row := range t.Rows {
		g.names, g.class = append(g.names, cell{text: printable(row.Subject)}), append(g.class, cell{text: row.Class})
		g.fit, g.gist = append(g.fit, fitCell(row, figures)), append(g.gist, fitCell(row, gist))
	}
	for i, group := range t.Groups {
		count := fmt.Sprintf("%d %s", len(group.Nodes), plural(len(group.Nodes), "node"))
		if len(group.Pools) > 0 {
			count += ", grows"
		}
		c := column{{count, dim}, {printable(group.Name), bold}}.shortened(maxHeading)
		for _, row := range t.Rows {
			c = append(c, groupCell(row.Before.Causes[i], row.After.Causes[i]))
		}
		g.groups = append(g.groups, c)
	}
	return g
}

func plural(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

// agreesWith reports whether two samples give the same answers, though they may differ in their groups and those in size.
func (g *grid) agreesWith(other *grid) bool {
	differs := func(c column) bool {
		namesake := g.namesake(c)
		return namesake != nil && !slices.Equal(namesake[1:], c[1:])
	}
	return slices.Equal(g.gist, other.gist) && !slices.ContainsFunc(other.groups, differs)
}

func (g *grid) namesake(group column) column {
	if i := slices.IndexFunc(g.groups, func(c column) bool { return c[1] == group[1] }); i >= 0 {
		return g.groups[i]
	}
	return nil
}

func (g *grid) absorb(other *grid) {
	g.titles = append(g.titles, other.titles...)
	for row, c := range other.fit {
		if c != g.fit[row] {
			g.fit[row] = g.gist[row]
		}
	}
	for _, c := range other.groups {
		switch namesake := g.namesake(c); {
		case namesake == nil:
			g.groups = append(g.groups, c)
		case namesake[0] != c[0]:
			namesake[0] = cell{}
		}
	}
}

func figures(v diagnose.Cells) string {
	return fmt.Sprintf("%d/%d", v.Fit, v.Replicas)
}

func gist(v diagnose.Cells) string {
	if v.Fit == v.Replicas && v.Fit > 0 {
		return "all"
	}
	return figures(v)
}

// fitCell says how many of the pods fit, as in 0/3 → 3/3.
func fitCell(row diagnose.Row, format func(diagnose.Cells) string) cell {
	c := cell{format(row.After), green}
	switch {
	case row.After.Fit < row.After.Replicas:
		c.style = red
	case row.After.Replicas == 0:
		c.style = dim
	}
	if before := format(row.Before); before != c.text {
		c.text = before + " → " + c.text
	}
	return c
}

// groupCell says whether the pods may run on a group and, if not, what kind of thing is in the way.
func groupCell(before, after scheduler.Cause) cell {
	switch {
	case before == "" && after == "":
		return cell{"yes", green}
	case after == "":
		return cell{"no → yes", green}
	case before == "":
		return cell{"yes → no", yellow}
	}
	return cell{"no: " + string(after), dim}
}
