package cli

import (
	"errors"
	"io/fs"
	"os"

	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/source"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/values"
)

// openChart finds the chart of --chart, or has it pulled.
func (v *valuesRun) openChart(p *plan.Plan) (t source.Template, chart *values.Chart, err error) {
	opened, err := v.copyChart(process.ScopeOf(v.cmd.Context()))
	if err != nil {
		return t, nil, repository.WithoutPath(err)
	}
	return opened.Template(v.release, p.Namespace), opened.Chart, nil
}

func (v *valuesRun) copyChart(scope *process.Scope) (*source.Chart, error) {
	path := v.chart
	_, err := os.Stat(path)
	switch isMissing := errors.Is(err, fs.ErrNotExist); {
	case isMissing && v.pull:
		path, err = source.Pull{Chart: v.chart, Version: v.version}.Into(scope, "")
		path = repository.RealPath(path)
	case isMissing:
		err = errors.New("there is no such folder or archive; to have helm fetch it, give --pull")
	}
	if err != nil {
		return nil, err
	}
	tree, err := repository.TreeOf(path)
	if err != nil {
		return nil, err
	}
	return source.OpenChart(scope, source.ChartSource{Tree: tree, Path: repository.RealPath(path), MayFetchSchemas: v.pull})
}
