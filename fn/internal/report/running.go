package report

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
)

// A ClusterRun is what there is to show of a cluster that runs.
type ClusterRun struct {
	Run
	Trials    []diagnose.Trial
	IsEach    bool
	Shrinking *diagnose.Shrinking // may be nil
}

// Write writes the run in the format with a name.
func (cluster ClusterRun) Write(w io.Writer, format string, style Style) error {
	cluster.Style = style
	return cluster.formats()[format].write(w, cluster.Run)
}

func (cluster ClusterRun) formats() map[string]Format {
	formats := formats()
	formats["json"] = func(out *bufio.Writer, run Run) {
		fmt.Fprint(out, "{")
		if s := cluster.Shrinking; s != nil {
			writeArray(out, "removable", slices.Values(s.Removable))
			fmt.Fprint(out, ", ")
			writeArray(out, "kept", slices.Values(s.Kept))
			fmt.Fprint(out, ", ")
		}
		writeReportFields(out, runningRows(cluster.Trials), run)
	}
	formats["table"] = func(out *bufio.Writer, run Run) {
		s := newScreen(out, run.Terminal)
		if cluster.IsEach && !run.Verbose {
			s.trials(cluster.Trials)
		} else {
			s.findings(run)
		}
		if !cluster.IsEach {
			s.runningTable(cluster.Trials[0])
		}
		if cluster.Shrinking != nil {
			s.shrinking(*cluster.Shrinking)
		}
		s.summary(run)
	}
	formats["wide"] = formats["table"]
	return formats
}

type jsonRunningRow struct {
	Cluster string `json:"cluster"`
	diagnose.RunningRow
}

func runningRows(trials []diagnose.Trial) iter.Seq[jsonRunningRow] {
	return func(yield func(jsonRunningRow) bool) {
		for _, trial := range trials {
			for _, row := range trial.Workloads {
				if !yield(jsonRunningRow{trial.Name, row}) {
					return
				}
			}
		}
	}
}

// runningTable has only the workloads with a finding.
func (s screen) runningTable(trial diagnose.Trial) {
	named := map[finding.Resource]bool{}
	for _, f := range Shown(trial.Findings, false) {
		if f.Resource != nil {
			named[*f.Resource] = true
		}
	}
	if len(named) == 0 {
		return
	}
	names, replicas, running, fit := column{{"WORKLOAD", bold}}, column{{"REPLICAS", bold}}, column{{"RUNNING", bold}}, column{{"FIT", bold}}
	for _, row := range trial.Workloads {
		if !named[row.Resource] {
			continue
		}
		style := plain
		if row.Fit < row.Replicas {
			style = red
		}
		names = append(names, cell{text: printable(row.String())})
		replicas = append(replicas, cell{text: strconv.Itoa(row.Replicas)})
		running = append(running, cell{text: strconv.Itoa(row.Running)})
		fit = append(fit, cell{strconv.Itoa(row.Fit), style})
	}
	fmt.Fprintln(s.out)
	s.table(names, []column{replicas, running, fit})
}

// shrinking prints every node that can go, and what holds the others.
func (s screen) shrinking(shrinking diagnose.Shrinking) {
	if len(shrinking.Removable) > 0 {
		s.paragraph(cell{"Can go:", green}, printable(strings.Join(shrinking.Removable, " ")))
	}
	for _, kept := range shrinking.Kept {
		nodes := english.Enumerate(english.FirstFew(kept.Nodes, 3))
		s.paragraph(cell{english.Plural(len(kept.Nodes), "Stays:", "Stay:"), bold}, printable(nodes+", since "+kept.Why))
	}
}

// trials prints a line for each trial that breaks something.
func (s screen) trials(trials []diagnose.Trial) {
	const most = 5
	anyBreaks := false
	for _, trial := range trials {
		var names []string
		codes := map[string][]string{}
		for _, f := range Shown(trial.Findings, false) {
			name := "the control plane"
			if f.Resource != nil {
				name = f.Resource.String()
			}
			if codes[name] == nil {
				names = append(names, name)
			}
			codes[name] = slices.Compact(append(codes[name], string(f.Code)))
		}
		var parts []string
		for _, name := range names[:min(len(names), most)] {
			parts = append(parts, fmt.Sprintf("%s (%s)", name, strings.Join(codes[name], ", ")))
		}
		if len(names) > most {
			parts = append(parts, fmt.Sprintf("and %d more", len(names)-most))
		}
		if len(parts) > 0 {
			anyBreaks = true
			s.paragraph(cell{printable(trial.Name) + ":", red}, printable(strings.Join(parts, ", ")))
		}
	}
	if anyBreaks {
		fmt.Fprintln(s.out, "\n--verbose gives the causes, and the fixes that were found.")
	}
}
