package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
)

// A Matrix says how a bundle fares on some distributions.
type Matrix struct {
	Run  // it has findings and tables only if the matrix is detailed
	Rows []MatrixRow
}

// A MatrixRow is one distribution.
type MatrixRow struct {
	Distribution string
	Samples      []string
	Failures     []diagnose.SampleFailure
	Profile      string // a profile that was run, and mends some of the workloads that fail; may be empty
	Mended       int    // how many
	HasUnjudged  bool   // some workloads were not judged, or there is none
}

// NeedsDetailedMatrix reports whether a format shows more of a matrix than its rows and its summary.
func NeedsDetailedMatrix(format string) bool {
	return format != "table" && format != "markdown"
}

// Write writes the matrix in the format with a name.
func (m Matrix) Write(w io.Writer, format string, style Style) error {
	m.Style = style
	formats := formats()
	formats["table"] = m.writeTable
	formats["wide"] = m.writeTable
	formats["markdown"] = m.writeMarkdown
	formats["json"] = m.writeJSON
	return formats[format].write(w, m.Run)
}

type jsonDistribution struct {
	Name     string   `json:"name"`
	Result   string   `json:"result"`
	Samples  []string `json:"samples"`
	Failing  []string `json:"failing,omitempty"`
	MendedBy string   `json:"mendedBy,omitempty"`
	Mended   int      `json:"mended,omitempty"`
}

func (m Matrix) writeJSON(out *bufio.Writer, run Run) {
	distributions := lists.Map(m.Rows, func(row MatrixRow) jsonDistribution {
		return jsonDistribution{
			Name: row.Distribution, Result: row.result().text, Samples: row.Samples,
			Failing: FailingWorkloads(row.Failures), MendedBy: row.Profile, Mended: row.Mended,
		}
	})
	fmt.Fprint(out, "{")
	writeArray(out, "distributions", slices.Values(distributions))
	fmt.Fprint(out, ", ")
	writeReportFields(out, jsonWorkloads(run.Tables), run)
}

// FailingWorkloads names each once. The failures of one workload must be next to each other.
func FailingWorkloads(failures []diagnose.SampleFailure) []string {
	names := make([]string, len(failures))
	for i, f := range failures {
		names[i] = f.Workload
	}
	return slices.Compact(names)
}

func (r MatrixRow) result() cell {
	switch {
	case slices.ContainsFunc(r.Failures, diagnose.SampleFailure.IsTotal):
		return cell{"fails", red}
	case len(r.Failures) > 0:
		return cell{"partly", yellow}
	case r.HasUnjudged:
		return cell{"unknown", yellow}
	}
	return cell{"runs", green}
}

// remedy words the profile that mends the row, which it passes through mark.
func (r MatrixRow) remedy(mark func(string) string) string {
	switch failing := len(FailingWorkloads(r.Failures)); {
	case failing == 0:
		return ""
	case r.Mended == 0:
		return "no profile"
	case r.Mended < failing:
		return fmt.Sprintf("%s (%d of %d)", mark(r.Profile), r.Mended, failing)
	}
	return mark(r.Profile)
}

// A cause is some workloads that fail for one reason on the same samples.
type cause struct {
	code               finding.Code
	reason             string
	workloads, samples []string
}

func causesOf(failures []diagnose.SampleFailure) []*cause {
	var workloads []diagnose.SampleFailure // with no sample
	samples := map[diagnose.SampleFailure][]string{}
	for _, f := range failures {
		sample := f.Sample
		f.Sample = ""
		if samples[f] == nil {
			workloads = append(workloads, f)
		}
		if !slices.Contains(samples[f], sample) {
			samples[f] = append(samples[f], sample)
		}
	}
	var causes []*cause
	for _, f := range workloads {
		i := slices.IndexFunc(causes, func(c *cause) bool {
			return c.code == f.Code && c.reason == f.Reason && slices.Equal(c.samples, samples[f])
		})
		if i < 0 {
			i = len(causes)
			causes = append(causes, &cause{code: f.Code, reason: f.Reason, samples: samples[f]})
		}
		causes[i].workloads = append(causes[i].workloads, f.Workload)
	}
	return causes
}

// writeTable prints the causes, the tables of the samples if it has them, a row for each distribution, and what was checked.
func (m Matrix) writeTable(out *bufio.Writer, run Run) {
	s := newScreen(out, m.Terminal)
	var failures []diagnose.SampleFailure
	names, results, remedies, failing := column{{"DISTRIBUTION", bold}}, column{{"RESULT", bold}}, column{{"MENDED BY", bold}}, column{{"WHAT FAILS", bold}}
	for _, row := range m.Rows {
		failures = append(failures, row.Failures...)
		names = append(names, cell{text: row.Distribution})
		results = append(results, row.result())
		remedies = append(remedies, cell{text: row.remedy(printable)})
		failing = append(failing, cell{text: printable(firstOf(FailingWorkloads(row.Failures)))})
	}
	for _, c := range causesOf(failures) {
		text := fmt.Sprintf("%s on %s: %s.", strings.Join(c.workloads, ", "), strings.Join(c.samples, ", "), c.reason)
		s.paragraph(cell{string(c.code) + ":", red}, printable(text))
	}
	columns := []column{names, results}
	if len(failures) > 0 {
		fmt.Fprintln(out)
		columns = append(columns, remedies)
		if s.isTerminal {
			failing = failing.shortened(max(s.width-totalWidth(columns)-gutter, len("WHAT FAILS")))
		}
		columns = append(columns, failing)
	}
	if len(run.Tables) > 0 {
		s.wide().grids(grids(run.Tables, everything))
	}
	s.rows(columns)
	s.summary(run)
}

// firstOf names one workload, and counts the others.
func firstOf(workloads []string) string {
	if len(workloads) < 2 {
		return strings.Join(workloads, "")
	}
	return fmt.Sprintf("%s +%d", workloads[0], len(workloads)-1)
}
