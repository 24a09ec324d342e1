package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
)

type jsonWorkload struct {
	Cluster string `json:"cluster"`
	finding.Resource
	Path     string   `json:"path"`
	Part     string   `json:"part,omitempty"`
	Class    string   `json:"class"`
	Nodes    []string `json:"nodes"`
	Pools    []string `json:"pools,omitempty"`
	Replicas int      `json:"replicas"`
	Fit      int      `json:"fit"`
	Bundle   string   `json:"bundle,omitempty"`
	Provides []string `json:"provides,omitempty"`
}

func writeJSON(out *bufio.Writer, run Run) {
	writeReportJSON(out, jsonWorkloads(run.Tables), run)
}

func writeReportJSON[Row any](out *bufio.Writer, workloads iter.Seq[Row], run Run) {
	fmt.Fprint(out, "{")
	writeReportFields(out, workloads, run)
}

// writeReportFields ends the object of a report.
func writeReportFields[Row any](out *bufio.Writer, workloads iter.Seq[Row], run Run) {
	writeArray(out, "workloads", workloads)
	fmt.Fprint(out, ", ")
	writeArray(out, "findings", slices.Values(run.Findings))
	fmt.Fprint(out, ", ")
	writeArray(out, "unchecked", slices.Values(run.Unchecked))
	if run.Since != nil {
		fmt.Fprint(out, `, "since": `)
		writeValue(out, run.Since, "")
	}
	fmt.Fprint(out, "}\n")
}

// jsonWorkloads yields one at a time, because together they may name millions of nodes.
func jsonWorkloads(tables []check.Table) iter.Seq[jsonWorkload] {
	return func(yield func(jsonWorkload) bool) {
		for _, table := range tables {
			for _, row := range table.Rows {
				w := jsonWorkload{
					Cluster: table.Cluster, Resource: row.Resource, Path: row.Path, Part: row.Part, Class: row.Class, Nodes: []string{},
					Replicas: row.After.Replicas, Fit: row.After.Fit, Bundle: row.Bundle, Provides: row.Provides,
				}
				for i, cause := range row.After.Causes {
					if cause == "" {
						w.Nodes = append(w.Nodes, table.Groups[i].Nodes...)
						w.Pools = append(w.Pools, table.Groups[i].Pools...)
					}
				}
				slices.Sort(w.Nodes)
				w.Pools = slices.Compact(slices.Sorted(slices.Values(w.Pools)))
				if !yield(w) {
					return
				}
			}
		}
	}
}

func writeArray[T any](out *bufio.Writer, key string, items iter.Seq[T]) {
	fmt.Fprintf(out, "%q: [\n", key)
	separator := " "
	for item := range items {
		fmt.Fprint(out, separator)
		writeValue(out, item, "")
		separator = ","
	}
	fmt.Fprint(out, "]")
}

// writeValue also escapes what JSON allows and a terminal would act on, such as C1 and bidirectional controls.
func writeValue[T any](out *bufio.Writer, value T, indent string) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // texts and numbers cannot fail
	for _, r := range text.String() {
		if r < utf8.RuneSelf-1 || strconv.IsGraphic(r) {
			_, _ = out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	}
}
