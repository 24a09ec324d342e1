// Package transformers places the workloads of Kubernetes objects for a profile, and says whether they will schedule.
//
// Filter does that to the nodes of a kio pipeline. A caller that edits text itself makes a Transformer with New, passes
// each object to Place, and then all the outcomes to Findings.
//
// The packages below this one are the stages of the command line. Their names may change in any release.
package transformers

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/fix"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
)

// A Transformer applies one set of settings. It is safe for concurrent use.
type Transformer struct {
	destination check.Destination
	stage       *rewrite.Stage
}

// A Rewriter passes each object in text to place, and returns the text edited to match, with the outcomes in order.
// It numbers the lines of text from firstLine.
type Rewriter func(text []byte, firstLine int, place func(*yaml.Node) (*yaml.Node, Outcome, error)) ([]byte, []Outcome, error)

// An Outcome is what Place learned of one object.
type Outcome struct {
	result *rewrite.Result // nil for most objects
	object *yaml.Node      // to try fixes on; nil unless it has a workload
}

// New returns a Transformer. It reads embedded manifests with rewriter, and with nil it passes them over.
// Its error joins one *field.Error for each mistake in the settings.
func New(settings Settings, rewriter Rewriter) (*Transformer, error) {
	d, err := settings.Compile()
	if err != nil {
		return nil, err
	}
	stage := d.Stage()
	if rewriter != nil {
		stage.Edit = rewriter.edit
	}
	return &Transformer{d, stage}, nil
}

func (r Rewriter) edit(text []byte, firstLine int, visit func(*yaml.Node) (*yaml.Node, rewrite.Result, error)) ([]byte, []rewrite.Result, error) {
	text, outcomes, err := r(text, firstLine, func(n *yaml.Node) (*yaml.Node, Outcome, error) {
		n, result, err := visit(n)
		return n, Outcome{result: &result}, err
	})
	var results []rewrite.Result
	for _, outcome := range outcomes {
		if outcome.result != nil {
			results = append(results, *outcome.result)
		}
	}
	return text, results, err
}

// Place returns the object as it should be, which is the object itself if nothing changes. The object must hold no
// aliases or merge keys, and is not modified: the result shares its untouched nodes, a changed copy of a node keeps
// that node's position, and a new node has none.
func (t *Transformer) Place(object *yaml.Node) (*yaml.Node, Outcome, error) {
	placed, result, err := t.stage.Object(object)
	outcome := Outcome{result: result}
	if result != nil && len(result.Moves) > 0 {
		outcome.object = object
	}
	return placed, outcome, err
}

// Findings returns the findings of a whole run: each workload's in the order of the input, and then those about the whole.
func (t *Transformer) Findings(outcomes []Outcome) []Finding {
	var objects []*yaml.Node
	input := bundle.Input{Repeat: t.stage.RepeatOf(func() ([]*yaml.Node, error) { return objects, nil })}
	for _, outcome := range outcomes {
		input.Results = append(input.Results, outcome.result)
		objects = append(objects, outcome.object)
	}
	var findings []Finding
	results := check.Run(t.destination.With(bundle.New(input)))
	fix.ForBundles(results)
	for _, f := range diagnose.Review(results).Findings {
		findings = append(findings, Finding{
			Code: string(f.Code), Severity: Severity(f.Severity), Message: problem.Text(f),
			Resource: (*Resource)(f.Resource), File: f.File, Line: f.Line,
		})
	}
	return findings
}
