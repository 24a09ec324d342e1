package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/source"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/values"
)

// openChart finds the chart of --chart, or has it pulled. cleanUp is never nil.
func (v *valuesRun) openChart(p *plan.Plan) (t source.Template, chart *values.Chart, cleanUp func(), err error) {
	t = source.Template{Release: v.release, Namespace: cmp.Or(p.Namespace, "default")}
	cleanUp = func() {}
	_, err = os.Stat(v.chart)
	switch isMissing := errors.Is(err, fs.ErrNotExist); {
	case isMissing && v.pull:
		var folder string
		if folder, err = os.MkdirTemp("", "set-placement-"); err == nil {
			cleanUp = func() { _ = os.RemoveAll(folder) } // what is left is only a copy of the chart
			t.Chart, err = source.Pull(v.chart, v.version, folder)
		}
	case isMissing:
		err = errors.New("there is no such folder or archive; to have helm fetch it, give --pull")
	default:
		t.Chart, err = filepath.Abs(v.chart)
	}
	if err != nil {
		return t, nil, cleanUp, err
	}
	chart, err = source.ReadChart(t.Chart)
	t.SkipSchema = err == nil && !v.pull && chart.HasRemoteSchema()
	return t, chart, cleanUp, repository.WithoutPath(err)
}
