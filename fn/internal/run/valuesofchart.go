package run

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/source"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/values"
)

// This file has the first form of values, which places one chart.

// valuesFiles are the files of -f, around the file to edit.
type valuesFiles struct {
	earlier []valuesFile
	own     valuesFile // the last regular file, or an empty file with no path
	later   []valuesFile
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
	edit := mark.Edit{Edit: repository.Edit{File: files.own.File}}
	if edit.Original, err = mark.OriginalOf(edit.File); err != nil {
		return Result{}, fmt.Errorf("%s: %w", edit.Path, err)
	}
	var report diagnose.ValuesReport
	switch {
	case d.Plan.Mode != plan.Restore:
		if edit.Edited, report, err = r.placeChart(env, in, d, files, edit.Original); err != nil {
			return Result{}, err
		}
	case edit.Path == "":
		return Result{}, errors.New("the profile `original` needs -f, the file to restore")
	default:
		edit.Edited = edit.Original.Text
		report = diagnose.ReviewRestored(d.Plan, nil, handEdits([]mark.Edit{edit}), r.Write)
	}
	result := valuesResult(in, report, lists.Keep([]mark.Edit{edit}, func(e mark.Edit) bool { return !bytes.Equal(e.Edited, e.Text()) }))
	if r.prints() {
		result.Output = [][]byte{edit.Edited}
		if !isFilled(edit.Edited) {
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
func (r ValuesRequest) placeChart(env Env, in *input, d check.Destination, files valuesFiles, original mark.Original) ([]byte, diagnose.ValuesReport, error) {
	var none diagnose.ValuesReport
	if r.Chart == "" {
		return nil, none, errors.New("--chart: name the chart's folder or archive; or name a repository's directory")
	}
	authors, err := parseHelmsValues(files.own.Path, original.Text)
	if err := cmp.Or(checkForValues(d.Plan), err); err != nil {
		return nil, none, err
	}
	chart, err := r.openChart(env)
	if err != nil {
		return nil, none, fmt.Errorf("%s: %w", r.Chart, repository.WithoutPath(err))
	}
	template := chart.Template(cmp.Or(r.Release, "release"), d.Plan.Namespace)
	if template.Server, err = in.server(env); err != nil {
		return nil, none, err
	}
	answer, err := values.Find(files.release(authors, chart.Chart, template, d))
	if err != nil {
		return nil, none, fmt.Errorf("%s: %w", r.Chart, err)
	}
	edit := mark.Edit{Edit: repository.Edit{File: files.own.File, Edited: files.own.Text()}, Original: original}
	// The user may have added an item by hand since, after ours.
	isPending := !values.SameButForOrder(yamltree.With(files.own.values, mark.Key, nil), answer.Own)
	if isPending {
		if edit.Edited, err = files.marked(authors, original, answer.Own, template); err != nil {
			return nil, none, fmt.Errorf("%s: %w", cmp.Or(edit.Path, "the new values"), err)
		}
	}
	results := judge(d.With(bundle.New(bundle.Input{Results: answer.Results})))
	outcome := diagnose.ChartOutcome{Answer: answer, IsPending: isPending, SchemaIsSkipped: template.SkipSchema}
	return edit.Edited, diagnose.ReviewValues(results, outcome, handEdits([]mark.Edit{edit})), nil
}

// openChart finds the chart of --chart, or has it pulled.
func (r ValuesRequest) openChart(env Env) (*source.Chart, error) {
	path := r.Chart
	if repository.IsMissing(path) {
		if !r.Pull {
			return nil, errors.New("there is no such folder or archive; to have helm fetch it, give --pull")
		}
		pulled, err := source.Pull{Chart: r.Chart, Version: r.Version}.Into(env.scope(), "")
		if err != nil {
			return nil, err
		}
		path = repository.RealPath(pulled)
	}
	tree, err := repository.TreeOf(path)
	if err != nil {
		return nil, err
	}
	return source.OpenChart(env.scope(), source.ChartSource{Tree: tree, Path: repository.RealPath(path), MayFetchSchemas: r.Pull})
}

// marked returns the text of the author's file with other values, and with the way back.
func (f valuesFiles) marked(authors valuesFile, original mark.Original, want *yaml.Node, template source.Template) ([]byte, error) {
	text, err := authors.edited(want)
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

func (f valuesFiles) release(authors valuesFile, chart *values.Chart, install source.Template, d check.Destination) values.Release {
	renderAs := func(template source.Template) func(*yaml.Node) ([]*yaml.Node, error) {
		return func(own *yaml.Node) ([]*yaml.Node, error) {
			text, err := authors.edited(own)
			if err != nil {
				return nil, err
			}
			return f.render(template, text)
		}
	}
	upgrade := install
	upgrade.IsUpgrade = true
	release := values.Release{
		Chart: chart, Own: authors.values, Final: finalIn(authors.Text()), Stage: stageForValues(d), Clusters: d.Clusters,
		Render: renderAs(install), RenderUpgrade: renderAs(upgrade),
	}
	for _, earlier := range f.earlier {
		release.Earlier = append(release.Earlier, earlier.values)
	}
	for _, other := range slices.Concat(f.earlier, f.later) {
		release.Sources = append(release.Sources, values.Source{Name: repository.Name(other.Path), Values: other.values, IsSecret: !repository.IsOnDisk(other.Path)})
	}
	return release
}

// render has helm read a text in the place of the user's own file.
func (f valuesFiles) render(template source.Template, own []byte) ([]*yaml.Node, error) {
	for _, earlier := range f.earlier {
		template.Files = append(template.Files, earlier.forHelm())
	}
	last := own
	for _, later := range f.later {
		template.Files = append(template.Files, source.ValuesFile{Text: last})
		last = later.Text()
	}
	return template.Render(last)
}

func (r ValuesRequest) readFiles(env Env) (valuesFiles, error) {
	all := make([]valuesFile, len(r.Files))
	own := -1
	for i, path := range r.Files {
		if repository.IsOnDisk(path) {
			own = i
		}
		text, err := repository.ReadText(path, env.Stdin, stream.MaxInput)
		if err == nil {
			all[i], err = parseHelmsValues(path, text)
		}
		if err != nil {
			return valuesFiles{}, fmt.Errorf("%s: %w", repository.Name(path), err)
		}
	}
	switch {
	case own >= 0:
		return valuesFiles{slices.Clip(all[:own]), all[own], all[own+1:]}, nil
	case !r.prints():
		return valuesFiles{}, errors.New("--in-place and --diff need a regular file among -f: a pipe is never printed or edited")
	}
	empty, err := parseValues("", nil)
	return valuesFiles{earlier: all, own: empty}, err
}

// handEdits names the files in which a value that set-placement wrote was edited or deleted, and that lose its mark now.
func handEdits(edits []mark.Edit) []diagnose.HandEdit {
	var all []diagnose.HandEdit
	for _, edit := range edits {
		if edit.Original.Missing > 0 && !bytes.Equal(edit.Edited, edit.Text()) {
			all = append(all, diagnose.HandEdit{File: edit.Path, Count: edit.Original.Missing})
		}
	}
	return all
}
