package run

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/edit"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/editreport"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/values"
)

// This file has the first form of values, which places one chart.

// valuesFiles are the files of -f, around the file to edit.
type valuesFiles struct {
	earlier []edit.ValuesFile
	own     edit.ValuesFile // the last regular file, or an empty file with no path
	later   []edit.ValuesFile
}

func valuesOfChart(env Env, r ValuesRequest) (Result, error) {
	if err := cmp.Or(r.validateForChart(), r.guardStdin(r.Files...)); err != nil {
		return Result{}, err
	}
	in := &input{Manifests: r.Manifests}
	in.load(env, r.Sources)
	d, err := in.Destination()
	files, filesErr := r.readFiles(env)
	if err := errors.Join(err, filesErr); err != nil {
		return Result{}, err
	}
	change := mark.Edit{Edit: tree.Edit{File: files.own.File}}
	if change.Original, err = mark.OriginalOf(change.File); err != nil {
		return Result{}, fmt.Errorf("%s: %w", change.Path, err)
	}
	var report editreport.ValuesReport
	switch {
	case d.Plan.Mode != plan.Restore:
		if change.Edited, report, err = r.placeChart(env, in, d, files, change.Original); err != nil {
			return Result{}, err
		}
	case change.Path == "":
		return Result{}, errors.New("the profile `original` needs -f, the file to restore")
	default:
		change.Edited = change.Original.Text
		report = editreport.ReviewRestored(d.Plan, editreport.RestoredOutcome{HandEdits: handEdits([]mark.Edit{change}), OnlyReleases: true})
	}
	result := valuesResult(in, report, lists.Keep([]mark.Edit{change}, func(e mark.Edit) bool { return !bytes.Equal(e.Edited, e.Text()) }))
	if r.prints() {
		result.Output = [][]byte{change.Edited}
		if !isFilled(change.Edited) {
			result.Output[0] = []byte("{}\n")
		}
	}
	return result, nil
}

func (r ValuesRequest) validateForChart() error {
	switch {
	case r.Version != "" && !r.Pull:
		return errors.New("--chart-version needs --pull")
	case !r.prints() && len(r.Files) == 0:
		return errors.New("--in-place and --diff need -f, the file to edit")
	}
	return nil
}

// placeChart returns the text of the user's own file. It starts from the author's values.
func (r ValuesRequest) placeChart(env Env, in *input, d check.Destination, files valuesFiles, original mark.Original) ([]byte, editreport.ValuesReport, error) {
	var none editreport.ValuesReport
	if r.Chart == "" {
		return nil, none, errors.New("--chart: name the chart's folder or archive; or name a repository's directory")
	}
	authors, err := edit.ParseHelmsValues(files.own.Path, original.Text)
	if err := cmp.Or(checkForValues(d.Plan), err); err != nil {
		return nil, none, err
	}
	chart, err := r.openChart(env)
	if err != nil {
		return nil, none, fmt.Errorf("%s: %w", r.Chart, tree.WithoutPath(err))
	}
	template := chart.Template(cmp.Or(r.Release, "release"), d.Plan.Namespace)
	if template.Server, err = in.server(env, r.Sources); err != nil {
		return nil, none, err
	}
	answer, err := values.Find(files.release(authors, chart.Chart, template, d))
	if err != nil {
		return nil, none, fmt.Errorf("%s: %w", r.Chart, err)
	}
	change := mark.Edit{Edit: tree.Edit{File: files.own.File, Edited: files.own.Text()}, Original: original}
	// The user may have added an item by hand since, after ours.
	isPending := !values.SameButForOrder(yamltree.With(files.own.Values, mark.Key, nil), answer.Own)
	if isPending {
		if change.Edited, err = files.marked(authors, original, answer.Own, template); err != nil {
			return nil, none, fmt.Errorf("%s: %w", cmp.Or(change.Path, "the new values"), err)
		}
	}
	results := judge(d.With(bundle.New(bundle.Input{Results: answer.Results})))
	outcome := editreport.ChartOutcome{Answer: answer, IsPending: isPending, SchemaIsSkipped: template.SkipSchema}
	return change.Edited, editreport.ReviewValues(results, outcome, handEdits([]mark.Edit{change})), nil
}

// openChart finds the chart of --chart, or has it pulled.
func (r ValuesRequest) openChart(env Env) (*helm.Chart, error) {
	path := r.Chart
	if tree.IsMissing(path) {
		if !r.Pull {
			return nil, errors.New("there is no such folder or archive; to have helm fetch it, give --pull")
		}
		pulled, err := helm.Pull{Chart: r.Chart, Version: r.Version}.Into(env.scope(), "")
		if err != nil {
			return nil, err
		}
		path = tree.RealPath(pulled)
	}
	files, err := tree.Of(path)
	if err != nil {
		return nil, err
	}
	return helm.OpenChart(env.scope(), helm.ChartSource{Tree: files, Path: tree.RealPath(path), MayFetchSchemas: r.Pull})
}

// marked returns the text of the author's file with other values, and with the way back.
func (f valuesFiles) marked(authors edit.ValuesFile, original mark.Original, want *yaml.Node, template helm.Template) ([]byte, error) {
	text, err := authors.Edited(want)
	if err == nil {
		text, err = mark.Write(authors.Path, original, text)
	}
	if err == nil && bytes.Contains(text, []byte(`"`+mark.Key+`"`)) {
		if _, err := f.render(template, text); err != nil {
			return nil, fmt.Errorf("JSON has no comments, and the chart refuses the key %s. Give the file a name that ends in .yaml: %w", mark.Key, err)
		}
	}
	return text, err
}

func (f valuesFiles) release(authors edit.ValuesFile, chart *values.Chart, install helm.Template, d check.Destination) values.Input {
	renderAs := func(template helm.Template) func(*yaml.Node) ([]*yaml.Node, error) {
		return func(own *yaml.Node) ([]*yaml.Node, error) {
			text, err := authors.Edited(own)
			if err != nil {
				return nil, err
			}
			return f.render(template, text)
		}
	}
	upgrade := install
	upgrade.IsUpgrade = true
	release := values.Input{
		Chart: chart, Own: authors.Values, Final: edit.FinalIn(authors.Text()), Stage: stageForValues(d), Clusters: d.Clusters,
		Render: renderAs(install), RenderUpgrade: renderAs(upgrade),
	}
	for _, earlier := range f.earlier {
		release.Earlier = append(release.Earlier, earlier.Values)
	}
	for _, other := range slices.Concat(f.earlier, f.later) {
		release.Sources = append(release.Sources, values.Source{Name: tree.Name(other.Path), Values: other.Values, IsSecret: !tree.IsOnDisk(other.Path)})
	}
	return release
}

// render has helm read a text in the place of the user's own file.
func (f valuesFiles) render(template helm.Template, own []byte) ([]*yaml.Node, error) {
	for _, earlier := range f.earlier {
		template.Files = append(template.Files, earlier.ForHelm())
	}
	last := own
	for _, later := range f.later {
		template.Files = append(template.Files, helm.ValuesFile{Text: last})
		last = later.Text()
	}
	return template.Render(last)
}

func (r ValuesRequest) readFiles(env Env) (valuesFiles, error) {
	all := make([]edit.ValuesFile, len(r.Files))
	own := -1
	for i, path := range r.Files {
		if tree.IsOnDisk(path) {
			own = i
		}
		text, err := tree.ReadText(path, env.Stdin, stream.MaxInput)
		if err == nil {
			all[i], err = edit.ParseHelmsValues(path, text)
		}
		if err != nil {
			return valuesFiles{}, fmt.Errorf("%s: %w", tree.Name(path), err)
		}
	}
	switch {
	case own >= 0:
		return valuesFiles{slices.Clip(all[:own]), all[own], all[own+1:]}, nil
	case !r.prints():
		return valuesFiles{}, errors.New("--in-place and --diff need a regular file among -f: a pipe is never printed or edited")
	}
	empty, err := edit.ParseValues("", nil)
	return valuesFiles{earlier: all, own: empty}, err
}

// handEdits names the files in which a value that set-placement wrote was edited or deleted, and that lose its mark now.
func handEdits(edits []mark.Edit) []editreport.HandEdit {
	var all []editreport.HandEdit
	for _, change := range edits {
		if change.Original.Missing > 0 && !bytes.Equal(change.Edited, change.Text()) {
			all = append(all, editreport.HandEdit{File: change.Path, Count: change.Original.Missing})
		}
	}
	return all
}
