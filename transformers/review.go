package transformers

import (
	"placement.fn/set-placement/transformers/internal/bundle"
	"placement.fn/set-placement/transformers/internal/diagnose"
	"placement.fn/set-placement/transformers/internal/workload"
)

// An Input is one file of a run, or a stream.
type Input struct {
	File       string // empty for a stream
	Outcomes   []Outcome
	PassedOver FileKind // empty unless it is no plain manifest. Its outcomes then only tell whether it has pods
	Text       []byte   // of a kustomize patch
}

// A FileKind is a reason to pass a file over.
type FileKind string

// The reasons.
const (
	HelmTemplate    = FileKind(bundle.Templates)
	KustomizePatch  = FileKind(bundle.Patches)
	SealedFile      = FileKind(bundle.Sealed)
	ForeignFile     = FileKind(bundle.Foreign)
	LinkedDirectory = FileKind(bundle.Linked)
	HiddenFile      = FileKind(bundle.Hidden)
	ExcludedFile    = FileKind(bundle.Excluded)
)

// A Review is what there is to say of a whole run.
type Review struct {
	Findings  []Finding
	Entries   []Finding // the same for people: those with one cause and one remedy are one, which lists its workloads
	Notices   []Finding // those of the entries that are info, and yet always shown
	Unchecked []Unchecked
	Summary   string // what was checked and what was not, in one line

	examination *diagnose.Examination
}

// An Unchecked is something that a run could not judge.
type Unchecked struct {
	What  string `json:"what"`
	Count int    `json:"count"`
	Why   string `json:"why"`
}

// Review judges the inputs as one bundle.
func (t *Transformer) Review(inputs []Input) Review {
	return reviewOf(t.examine(inputs), nil)
}

// ReviewForCheck is for a run that changes nothing, and so does not warn of the files that it could not change.
func (t *Transformer) ReviewForCheck(inputs []Input) Review {
	e := t.examine(inputs)
	e.Bundle.OnlyChecked = true
	return reviewOf(e, nil)
}

func reviewOf(e *diagnose.Examination, more []diagnose.Problem) Review {
	problems := append(e.Problems(), more...)
	r := Review{Findings: findingsOf(problems), Entries: findingsOf(diagnose.Merge(problems)), Summary: e.Summary(), examination: e}
	for _, o := range e.Omissions() {
		r.Unchecked = append(r.Unchecked, Unchecked{o.What, o.Count, o.Why})
	}
	return r
}

func (t *Transformer) examine(inputs []Input) *diagnose.Examination {
	var b bundle.Bundle
	for _, input := range inputs {
		passed := bundle.PassedFile{Name: input.File, Reason: bundle.Reason(input.PassedOver), SetsPlacement: workload.SetsPlacement(string(input.Text))}
		if input.PassedOver != "" {
			b.PassedOver = append(b.PassedOver, passed)
		}
		for _, outcome := range input.Outcomes {
			switch {
			case outcome.result == nil:
			case input.PassedOver != "":
				b.AddPatch(passed, *outcome.result)
			default:
				b.Add(input.File, *outcome.result)
			}
		}
	}
	b.Inherit()
	return diagnose.Examine(t.plan, &b)
}

// Findings returns those of a whole run: each workload's in the order of the input, and then those about the whole.
func (t *Transformer) Findings(outcomes []Outcome) []Finding {
	return findingsOf(t.examine([]Input{{Outcomes: outcomes}}).Problems())
}
