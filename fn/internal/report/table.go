package report

import (
	"bufio"
	"fmt"
	"math"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/check"
)

// A grid is a table as it is shown. It stands for all the sample clusters that agree with it.
type grid struct {
	titles     []string // the samples, or the destinations that share a real cluster if the run has several
	isSample   bool
	names      column
	class, fit column
	gist       column // fit, with no figure where all the pods do
	groups     []column
	hidden     column // the names of the workloads that it leaves out
}

// writeTables prints the findings, the workloads by node group, and what was checked. Tables that would not fit one screen
// keep to the workloads with a finding.
func writeTables(out *bufio.Writer, run Run) {
	if run.Since != nil {
		writeChanges(out, run)
		return
	}
	s := newScreen(out, run.Terminal)
	s.findingsAboveTables(run)
	if whole := grids(run.Tables, everything); s.heightOf(whole) <= s.height {
		s.grids(whole)
	} else {
		s.grids(grids(run.Tables, problems))
		s.tellOfHidden(run.Tables[0])
	}
	s.summary(run)
}

// writeWideTables is writeTables with every workload and group. In a pipe, each workload of a table has one line.
func writeWideTables(out *bufio.Writer, run Run) {
	s := newScreen(out, run.Terminal).wide()
	s.findingsAboveTables(run)
	s.grids(grids(run.Tables, everything))
	s.summary(run)
}

// wide returns a screen on which a pipe's lines have any length.
func (s screen) wide() screen {
	if !s.isTerminal {
		s.width = math.MaxInt
	}
	return s
}

func (s screen) findingsAboveTables(run Run) {
	s.findings(run)
	if len(Shown(run.Entries, run.Verbose)) > 0 {
		fmt.Fprintln(s.out)
	}
}

func (s screen) grids(all []*grid) {
	for _, g := range all {
		if len(g.titles) > 0 {
			heading := "cluster of"
			if g.isSample {
				heading = plural(len(g.titles), "sample")
			}
			s.paragraph(cell{heading, bold}, printable(strings.Join(g.titles, ", ")))
		}
		s.table(g.names, s.columnsOf(g), g.hidden...)
	}
}

// heightOf counts the lines that some grids take.
func (s screen) heightOf(all []*grid) int {
	lines := 0
	for _, g := range all {
		lines += min(len(g.titles), 1)
		lines += len(s.layOut(g.names, s.columnsOf(g), g.hidden)) * (len(g.names) + 1)
	}
	return lines
}

// columnsOf returns the columns after the names. On a terminal, long headings are shortened. The column for the groups that
// are not shown comes last, unless it would need a table of its own.
func (s screen) columnsOf(g *grid) []column {
	const maxHeading = 24
	var headings column
	for _, c := range g.groups {
		headings = append(headings, c[1])
	}
	if s.isTerminal {
		headings = headings.shortened(maxHeading)
	}
	columns := []column{g.class, g.fit}
	var rest []column
	for i, c := range g.groups {
		if c[1].text == restHeading {
			rest = append(rest, c)
		} else {
			columns = append(columns, slices.Concat(c[:1], headings[i:i+1], c[2:]))
		}
	}
	withRest := slices.Concat(columns, rest)
	if len(rest) > 0 && len(s.layOut(g.names, withRest, g.hidden)) > len(s.layOut(g.names, columns, g.hidden)) {
		return columns
	}
	return withRest
}

func grids(tables []check.Table, pick func(check.Table) view) []*grid {
	var all []*grid
	for _, t := range tables {
		v := pick(t)
		if len(v.rows) == 0 {
			continue
		}
		g := gridOf(t, v)
		if i := slices.IndexFunc(all, g.agreesWith); i >= 0 {
			all[i].absorb(g)
		} else {
			all = append(all, g)
		}
	}
	return all
}

func gridOf(t check.Table, v view) *grid {
	g := &grid{names: column{{}, {"WORKLOAD", bold}}, class: column{{}, {"CLASS", bold}}, fit: column{{}, {"PODS", bold}}}
	g.gist = slices.Clone(g.fit)
	g.titles = t.Destinations
	if g.isSample = t.IsSample; g.isSample {
		g.titles = []string{t.Cluster}
	}
	for _, row := range v.rows {
		g.names = append(g.names, cell{text: printable(row.Subject)})
		g.class = append(g.class, cell{text: row.Class})
		g.fit = append(g.fit, fitCell(row, figures))
		g.gist = append(g.gist, fitCell(row, gist))
	}
	for _, row := range v.hiddenRows {
		g.hidden = append(g.hidden, cell{text: printable(row.Subject)})
	}
	for _, i := range v.groups {
		c := column{{sizeOf(t.Groups[i]), dim}, {printable(t.Groups[i].Name), bold}}
		for _, row := range v.rows {
			c = append(c, groupCell(row, i))
		}
		g.groups = append(g.groups, c)
	}
	if len(v.hiddenGroups) > 0 {
		g.groups = append(g.groups, hiddenGroupsColumn(v))
	}
	return g
}

func sizeOf(group check.Group) string {
	size := counted(len(group.Nodes), "node")
	if len(group.Pools) > 0 {
		size += ", grows"
	}
	return size
}

func counted(count int, noun string) string {
	return fmt.Sprintf("%d %s", count, plural(count, noun))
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
	return g.isSample && other.isSample && slices.Equal(g.names, other.names) &&
		slices.Equal(g.gist, other.gist) && !slices.ContainsFunc(other.groups, differs)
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

func figures(v check.Cells) string {
	return fmt.Sprintf("%d/%d", v.Fit, v.Replicas)
}

func gist(v check.Cells) string {
	if v.Fit == v.Replicas && v.Fit > 0 {
		return "all"
	}
	return figures(v)
}

// fitCell says how many of the pods fit, as in 0/3 → 3/3.
func fitCell(row check.Row, format func(check.Cells) string) cell {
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
func groupCell(row check.Row, group int) cell {
	couldRun := row.Before.Causes[group] == "" && (row.Before.Fit > 0 || row.Before.Replicas == 0)
	mismatch, obstacles := row.After.Causes[group], row.After.Obstacles[group]
	switch {
	case mismatch != "" && couldRun:
		return cell{"yes → no: " + string(mismatch), yellow}
	case mismatch != "":
		return cell{"no: " + string(mismatch), dim}
	case len(obstacles) > 0 && row.After.Fit > 0:
		return cell{"no more: " + joined(obstacles), yellow}
	case len(obstacles) > 0:
		return cell{"no: " + joined(obstacles), red}
	case !couldRun:
		return cell{"no → yes", green}
	}
	return cell{"yes", green}
}

func joined(causes []scheduler.Cause) string {
	words := make([]string, len(causes))
	for i, cause := range causes {
		words[i] = string(cause)
	}
	return strings.Join(words, ", ")
}
