package run

import (
	"errors"

	"placement.fn/set-placement/fn/internal/edit"
	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/editreport"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// A ValuesRequest asks for the values of one chart or, if it has paths, of each release of a repository.
type ValuesRequest struct {
	Manifests
	Delivery
	Chart, Version, Release string
	Files                   []string // of values, the weakest first
}

// Values places charts through their own values.
func Values(env Env, r ValuesRequest) (Result, error) {
	switch {
	case len(r.Paths) == 0:
		return valuesOfChart(env, r)
	case r.Chart+r.Version+r.Release != "" || len(r.Files) > 0:
		return Result{}, errors.New("give a chart with --chart and -f, or a repository's files and directories, and not both")
	}
	return PlaceRequest{r.Manifests, r.Delivery}.edit(env, edit.Releases)
}

func valuesResult(in *input, report editreport.ValuesReport, edits []mark.Edit) Result {
	result := resultOf(report.Report, &in.settings)
	result.Notes = report.Untried
	result.Summary = report.Summary
	result.Incomplete = report.IsIncomplete
	result.Edits = lists.Map(edits, func(edit mark.Edit) tree.Edit { return edit.Edit })
	files := append(lists.Map(edits, func(edit mark.Edit) *tree.File { return edit.File }), in.files...)
	result.Save = func() error { return save(files, lists.Map(edits, mark.Edit.ToSave)) }
	return result
}

func checkForValues(p *plan.Plan) error {
	if p.Embedded {
		return errors.New("values hold no embedded manifests, and neither does `place` edit them; leave out `embedded`")
	}
	return nil
}

// stageForValues returns a stage that writes no record into what is deployed: the mark is a comment in the file.
func stageForValues(d check.Destination) *rewrite.Stage {
	stage := d.Stage()
	stage.Plan = new(*d.Plan)
	stage.Plan.Reversible = false
	return stage
}
