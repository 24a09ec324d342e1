package run

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/workload"
)

// A Delivery says what becomes of the files that change. If it asks for neither, the output is printed.
type Delivery struct {
	Write, Diff bool
}

func (d Delivery) prints() bool {
	return !d.Write && !d.Diff
}

// A RewriteRequest asks for some manifests to be placed.
type RewriteRequest struct {
	Manifests
	Delivery
}

// Rewrite places the manifests. A function runner gets its ResourceList back in any case, with the findings as its results.
func Rewrite(env Env, r RewriteRequest) (Result, error) {
	if err := r.guardTargets(); err != nil {
		return Result{}, err
	}
	var (
		result Result
		texts  []stream.Parts
	)
	workload.Preload()
	in, err := read(env, r.Manifests)
	if err == nil {
		result, texts, err = r.place(env, in)
	}
	switch {
	case in.runner.sentList() && r.prints():
		return answerRunner(in, result, texts, err)
	case err != nil:
		return Result{}, err
	case r.prints():
		result.Output = stream.Join(printedTexts(in.files, texts))
		return result, nil
	}
	return result.withEdits(in.files, editsOf(in.files, texts)), nil
}

func (r RewriteRequest) guardTargets() error {
	if !r.Write {
		return nil
	}
	if len(r.Paths) == 0 || slices.Contains(r.Paths, tree.Stdin) {
		return errors.New("--in-place needs files or directories, not stdin")
	}
	for _, path := range r.Paths {
		if err := tree.CanReplace(path); err != nil {
			return fmt.Errorf("--in-place: %w", err)
		}
	}
	return nil
}

// place returns the findings, and the text of each of the input's files.
func (r RewriteRequest) place(env Env, in *input) (Result, []stream.Parts, error) {
	if !in.Given("reversible") {
		in.Settings.Reversible = r.Write || in.runner.replacesSource
	}
	listed := in.files
	if r.prints() {
		if err := in.buildDirectories(env); err != nil {
			return Result{}, nil, err
		}
	}
	in.takeAsManifests()
	d, err := in.destination()
	if err != nil {
		return Result{}, nil, err
	}
	stage := stageFor(d, in.files, nil)
	inputs, texts, err := placeFiles(stage, in.files)
	if err != nil {
		return Result{}, nil, err
	}
	problems := diagnose.MarksLeft(d.Plan, markedFiles(d.Plan, listed))
	if r.prints() {
		unprinted, err := keepOnlyManifests(in.files, texts)
		if err != nil {
			return Result{}, nil, err
		}
		if !slices.ContainsFunc(printedTexts(in.files, texts), func(text stream.Parts) bool { return slices.ContainsFunc(text, isFilled) }) {
			return Result{}, nil, errNoManifests
		}
		problems = append(problems, diagnose.NotPrinted(d.Plan.Accept, unprinted, unusedWorkloads(stage, listed, in.files))...)
	}
	return resultOf(review(d.With(bundleToEdit(stage, in.files, inputs)), problems...), &in.settings), texts, nil
}

// markedFiles returns the names of the files in which the profile original leaves what `values` wrote.
func markedFiles(p *plan.Plan, files []*tree.File) []string {
	marked := lists.Keep(files, func(f *tree.File) bool { return p.Mode == plan.Restore && f.Stream != nil && mark.IsIn(f.Text()) })
	return lists.Map(marked, func(f *tree.File) string { return tree.Name(f.Path) })
}

func isFilled(text []byte) bool {
	return len(bytes.TrimSpace(text)) > 0
}

// answerRunner gives the result the ResourceList to print. After a failure, its items are as they came.
func answerRunner(in *input, result Result, texts []stream.Parts, failure error) (Result, error) {
	list, findings := in.files[0], result.Findings
	if failure != nil {
		findings = finding.OfError(failure)
	}
	hasFailed := failure != nil || result.Fails()
	text := stream.Parts{list.Text()}
	if !hasFailed {
		text = printedTexts(in.files, texts)[0]
	}
	answer, err := in.runner.AddResults(text, report.Results(findings))
	switch {
	case err != nil && hasFailed: // the list is too broken to carry its results
		return result, failure
	case err != nil:
		return Result{}, fmt.Errorf("%s: %w", tree.Name(list.Path), err)
	}
	result.Answer = answer
	result.RunnerTells = in.runner.showsResults()
	return result, failure
}

// printedTexts leaves out a template, since it is no YAML, and each other file that was passed over in a directory.
func printedTexts(files []*tree.File, texts []stream.Parts) []stream.Parts {
	var printed []stream.Parts
	for i, f := range files {
		switch {
		case texts[i] != nil:
			printed = append(printed, texts[i])
		case f.Stream != nil && f.Kind != bundle.Templates && f.Root == "":
			printed = append(printed, stream.Parts{f.Text()})
		}
	}
	return printed
}

func editsOf(files []*tree.File, texts []stream.Parts) []tree.Edit {
	var edits []tree.Edit
	for i, f := range files {
		if text := texts[i].Bytes(); texts[i] != nil && !bytes.Equal(text, f.Text()) {
			edits = append(edits, tree.Edit{File: f, Edited: text})
		}
	}
	return edits
}
