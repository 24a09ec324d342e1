package report

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// DescribeKinds returns a table, for people to read, of the kinds that are reached and their parts.
func DescribeKinds() []byte {
	var out bytes.Buffer
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "REACHED\tPROJECT\tKIND\tPARTS")
	for i, projects := range [][]workload.Project{workload.Standard(), workload.Operators()} {
		for _, p := range projects {
			for _, kind := range p.Kinds() {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", []string{"always", "operators"}[i], p.Name, kind.Name, strings.Join(kind.Parts, ", "))
			}
		}
	}
	_ = table.Flush() // a buffer cannot fail
	return out.Bytes()
}

// ProposePodSpecs returns a podSpecs block, for people to review, with a row for each place where the schemas of the
// CustomResourceDefinitions among objects have placement.
func ProposePodSpecs(objects []*yaml.Node) ([]byte, error) {
	notes := map[workload.Basis]string{
		workload.PodSpecSchema:   "A pod spec.",
		workload.PlacementSchema: "Placement. Keep the row only if it is for pods; add create: true if they are made even when the path is missing.",
		workload.OpenSchema:      "The schema takes any field here. If it is a pod template, uncomment the row.",
	}
	var rows bytes.Buffer
	crds, empty, catalog := 0, " []", workload.NewCatalog(nil)
	for _, node := range objects {
		o, err := workload.ReadObject(node)
		if err != nil {
			return nil, err
		}
		if o.Kind != "CustomResourceDefinition" {
			continue
		}
		crds++
		proposals := workload.Propose(o)
		caution, isForPods := cautionFor(catalog, proposals)
		rows.WriteString(caution)
		for _, proposal := range proposals {
			row, err := flowRow(proposal.RowSpec)
			if err != nil {
				return nil, err
			}
			if proposal.Basis == workload.OpenSchema || !isForPods {
				row = slices.Concat([]byte("# "), row)
			} else {
				empty = ""
			}
			fmt.Fprintf(&rows, "# %s\n%s", notes[proposal.Basis], row)
		}
	}
	if crds == 0 {
		return nil, errors.New("the input has no CustomResourceDefinition")
	}
	const head = "# A schema says where a field may be, not what it does. Check each row against the operator's docs,\n" +
		"# and add daemon: true where a pod runs on every node.\npodSpecs:"
	return slices.Concat([]byte(head+empty+"\n"), rows.Bytes()), nil
}

// cautionFor returns a comment on the rows for one kind, if more is known of it than its schema says.
func cautionFor(catalog *workload.Catalog, proposals []workload.Proposal) (comment string, isForPods bool) {
	if len(proposals) == 0 {
		return "", true
	}
	switch kind := (workload.Object{Group: proposals[0].Group, Kind: proposals[0].Kind}); {
	case catalog.IsBystander(kind):
		return "# The next kind is known to make no pods, so its rows are commented out.\n", false
	case catalog.IsOperated(kind):
		return "# The next kind is built in: set operators: true instead. Rows of your own replace the built-in ones, and know\n" +
			"# nothing of the operator's defaults, or of fields that are dangerous to write.\n", true
	}
	return "", true
}

// flowRow writes a row as a list item on one line.
func flowRow(spec workload.RowSpec) ([]byte, error) {
	row, err := yamltree.Encode(spec)
	if err != nil {
		return nil, err
	}
	row.Style = yaml.FlowStyle
	for _, value := range yamltree.Entries(row) {
		if strings.Contains(value.Value, "\n") {
			value.Style = yaml.DoubleQuotedStyle
		}
	}
	return yaml.Marshal(yamltree.WithItems(nil, []*yaml.Node{yamltree.Unambiguous(row)}))
}
