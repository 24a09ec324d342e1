package report

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/check"
)

// restHeading is the heading of the column which stands for the groups that are not shown.
const restHeading = "the rest"

// A view parts a table into what is shown and what is not.
type view struct {
	rows, hiddenRows     []check.Row
	groups, hiddenGroups []int // indexes of the table's Groups
}

func everything(t check.Table) view {
	v := view{rows: t.Rows}
	for i := range t.Groups {
		v.groups = append(v.groups, i)
	}
	return v
}

// problems shows the workloads with a finding, and the groups that matter to them.
func problems(t check.Table) view {
	var v view
	matters := map[int]bool{}
	for _, row := range t.Rows {
		if !row.HasFinding {
			v.hiddenRows = append(v.hiddenRows, row)
			continue
		}
		v.rows = append(v.rows, row)
		for _, i := range groupsThatMatter(row) {
			matters[i] = true
		}
	}
	for i := range t.Groups {
		if matters[i] || len(matters) >= len(t.Groups)-1 { // to hide one would save no column
			v.groups = append(v.groups, i)
		} else {
			v.hiddenGroups = append(v.hiddenGroups, i)
		}
	}
	return v
}

// groupsThatMatter returns the groups that admit the workload, or did, or would if they were not cordoned. If there is none,
// it returns the groups where only a taint is in the way.
func groupsThatMatter(row check.Row) []int {
	var admitting, tainted []int
	for i, cause := range row.After.Causes {
		switch {
		case cause == "" || cause == scheduler.CauseCordoned || row.Before.Causes[i] == "":
			admitting = append(admitting, i)
		case cause == scheduler.CauseTaint:
			tainted = append(tainted, i)
		}
	}
	if len(admitting) > 0 {
		return admitting
	}
	return tainted
}

// hiddenGroupsColumn stands for them all. None of them admits a workload that is shown.
func hiddenGroupsColumn(v view) column {
	heading := restHeading
	if len(v.groups) == 0 {
		heading = "all"
	}
	c := column{{counted(len(v.hiddenGroups), "group"), dim}, {heading, bold}}
	for _, row := range v.rows {
		var causes []scheduler.Cause
		for _, i := range v.hiddenGroups {
			causes = append(causes, row.After.Causes[i])
		}
		slices.Sort(causes)
		c = append(c, cell{"no: " + joined(slices.Compact(causes)), dim})
	}
	return c
}

// tellOfHidden says what the view of the problems leaves out.
func (s screen) tellOfHidden(t check.Table) {
	const wide = "`-o wide` shows all."
	shown := len(problems(t).rows)
	if shown == 0 {
		s.paragraph(cell{"Not shown:", dim}, fmt.Sprintf("the table of %s, which would not fit one screen. %s", counted(len(t.Rows), "workload"), wide))
		return
	}
	s.paragraph(cell{"Shown:", dim}, fmt.Sprintf("%d of %s, those with a finding, and the groups that matter to them. %s", shown,
		counted(len(t.Rows), "workload"), wide))
}
