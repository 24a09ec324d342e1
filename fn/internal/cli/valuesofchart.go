package cli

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
	"placement.fn/set-placement/internal/yamltree"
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

func (v *valuesRun) run() error {
	if err := cmp.Or(v.validateFlags(), v.validate(), v.guardStdin(v.files...), v.guardInputs(v.files)); err != nil {
		return err
	}
	j := &job{options: v.options}
	edit, review, err := v.solve(j)
	var edits []mark.Edit
	if err == nil && !bytes.Equal(edit.Edited, edit.Text()) {
		edits = append(edits, edit)
	}
	if err := v.finish(j, review, edits, err); err != nil || v.write || v.diff {
		return err
	}
	if len(bytes.TrimSpace(edit.Edited)) == 0 {
		edit.Edited = []byte("{}\n")
	}
	return write(v.cmd.OutOrStdout(), edit.Edited)
}

func (v *valuesRun) validateFlags() error {
	switch {
	case v.version != "" && !v.pull:
		return errors.New("--chart-version needs --pull")
	case (v.write || v.diff) && len(v.files) == 0:
		return errors.New("--in-place and --diff need -f, the file to edit")
	}
	return nil
}

// solve returns the edit of the user's own file.
func (v *valuesRun) solve(j *job) (edit mark.Edit, review diagnose.ValuesReport, err error) {
	v.loadSettings(&j.loader)
	p, err := j.loader.Plan()
	files, filesErr := v.readFiles()
	if err := errors.Join(err, filesErr); err != nil {
		return edit, review, err
	}
	edit.File = files.own.File
	if edit.Original, err = mark.OriginalOf(edit.File); err != nil {
		return edit, review, fmt.Errorf("%s: %w", edit.Path, err)
	}
	edit.Edited = edit.Original.Text
	if p.Mode == plan.Restore {
		if edit.Path == "" {
			return edit, review, errors.New("the profile `original` needs -f, the file to restore")
		}
		return edit, diagnose.ReviewRestored(p, nil, handEdits([]mark.Edit{edit}), v.write), nil
	}
	return v.place(j, p, files, edit)
}

// place starts from the author's values.
func (v *valuesRun) place(j *job, p *plan.Plan, files valuesFiles, edit mark.Edit) (_ mark.Edit, review diagnose.ValuesReport, err error) {
	if v.chart == "" {
		return edit, review, errors.New("--chart: name the chart's folder or archive; or name a repository's directory")
	}
	authors, err := parseHelmsValues(edit.Path, edit.Original.Text)
	if err := cmp.Or(checkForValues(p), err); err != nil {
		return edit, review, err
	}
	template, chart, err := v.openChart(p)
	if err != nil {
		return edit, review, fmt.Errorf("%s: %w", v.chart, err)
	}
	if template.Server, err = j.server(); err != nil {
		return edit, review, err
	}
	answer, err := values.Find(files.release(authors, chart, template, p))
	if err != nil {
		return edit, review, fmt.Errorf("%s: %w", v.chart, err)
	}
	// The user may have added an item by hand since, after ours.
	isPending := !values.SameButForOrder(yamltree.With(files.own.values, mark.Key, nil), answer.Own)
	edit.Edited = edit.Text()
	if isPending {
		if edit.Edited, err = files.marked(authors, edit.Original, answer.Own, template); err != nil {
			return edit, review, fmt.Errorf("%s: %w", cmp.Or(edit.Path, "the new values"), err)
		}
	}
	outcome := diagnose.ChartOutcome{Answer: answer, IsPending: isPending, SchemaIsSkipped: template.SkipSchema}
	return edit, diagnose.ReviewValues(p, outcome, handEdits([]mark.Edit{edit})), nil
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

func (f valuesFiles) release(authors valuesFile, chart *values.Chart, install source.Template, p *plan.Plan) values.Release {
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
		Chart: chart, Own: authors.values, Final: finalIn(authors.Text()), Stage: stageForValues(p),
		Render: renderAs(install), RenderUpgrade: renderAs(upgrade),
	}
	for _, earlier := range f.earlier {
		release.Earlier = append(release.Earlier, earlier.values)
	}
	for _, other := range slices.Concat(f.earlier, f.later) {
		release.Sources = append(release.Sources, values.Source{Name: repository.Name(other.Path), Values: other.values, IsSecret: !isRegularFile(other.Path)})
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

func (v *valuesRun) readFiles() (valuesFiles, error) {
	all := make([]valuesFile, len(v.files))
	own := -1
	for i, path := range v.files {
		if isRegularFile(path) {
			own = i
		}
		text, err := repository.ReadText(path, v.cmd.InOrStdin(), stream.MaxInput)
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
	case v.write || v.diff:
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
