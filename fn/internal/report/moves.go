package report

import (
	"bufio"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/transformers/diagnose"
)

// movesTable returns the headings, and then a row for each move. It has a column for the clusters only if some move names a cluster.
func movesTable(moves []diagnose.NodeMove) [][]string {
	const mostClusters = 4
	rows := [][]string{{"Workload", "Cluster", "Before", "After"}}
	namesClusters := false
	for _, m := range moves {
		clusters := strings.Join(english.FirstFew(m.Bundles, mostClusters), ", ")
		if len(m.Samples) > 0 {
			samples := strings.Join(english.FirstFew(m.Samples, mostClusters), ", ")
			clusters = strings.TrimSpace(clusters + " on " + plural(len(m.Samples), "sample") + " " + samples)
		}
		namesClusters = namesClusters || clusters != ""
		rows = append(rows, []string{m.Workload, clusters, m.Before, m.After})
	}
	if !namesClusters {
		for i, row := range rows {
			rows[i] = slices.Delete(row, 1, 2)
		}
	}
	return rows
}

// writeChanges is writeTables for a comparison. It shows only the workloads whose nodes change.
func writeChanges(out *bufio.Writer, run Run) {
	s := newScreen(out, run.Terminal)
	s.findingsAboveTables(run)
	if len(run.Since.Moves) > 0 {
		rows := movesTable(run.Since.Moves)
		columns := make([]column, len(rows[0]))
		for i, heading := range rows[0] {
			columns[i] = column{{strings.ToUpper(heading), bold}}
			for _, row := range rows[1:] {
				columns[i] = append(columns[i], cell{text: printable(row[i])})
			}
		}
		s.rows(columns)
	}
	s.summary(run)
}
