package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/values"
)

type valuesRun struct {
	*options
	delivery
	chart, version, release string
	files                   []string
}

func valuesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "values [flags] --chart CHART [-f FILE]... | (--in-place | --diff) FILE|DIR ...",
		Short: "Place a Helm chart through its own values",
		Long: `values finds by trial the values that make a chart render what a rewrite would give,
and prints the last -f file with them, or new values if there is none.

Given a repository, it does that for each Flux HelmRelease, Argo CD Application and
k3s HelmChart, in the file and the field where its values are.

It runs your helm, renders the answer again, and names each workload that no value
reaches. It prints nothing of a render, and uses the network only with --pull.`,
		Example: `  set-placement values --profile k0s --chart ./chart -f values.yaml --in-place
  set-placement values --profile k0s --pull --in-place .
  set-placement values --config placement.yaml --pull --chart vendor/driver --chart-version 1.2.0`,
	}
	v := &valuesRun{}
	cmd.Flags().StringVar(&v.chart, "chart", "", "the `CHART`: a folder or an archive, or with --pull whatever helm can fetch")
	cmd.Flags().StringArrayVarP(&v.files, "values", "f", nil, "a `FILE` of your values; repeatable, and the last is the one to edit")
	cmd.Flags().StringVar(&v.release, "release", "release", "the `NAME` of the release")
	cmd.Flags().StringVar(&v.version, "chart-version", "", "with --pull, the `VERSION` to fetch")
	cmd.Flags().BoolVar(&v.write, "in-place", false, "write the last -f file, or the releases' files")
	v.addFlags(cmd, "the values")
	v.options = addRunFlags(cmd)
	v.addBuildFlags()
	cmd.Flags().StringArrayVar(&v.exclude, "exclude", nil, "pass over the files and directories that match `GLOB`; repeatable")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if len(paths) > 0 {
			return v.runOnRepository(paths)
		}
		return v.run()
	}
	return cmd
}

func (v *valuesRun) run() error {
	if err := cmp.Or(v.validateFlags(), v.validate(), v.guardStdin(v.files...), v.guardInputs(v.files)); err != nil {
		return err
	}
	j := &job{options: v.options}
	edit, err := v.solve(j)
	failure := j.conclude(err)
	v.tell(j.review.Entries)
	switch err := cmp.Or(v.writeReport(j.review.Findings), failure); {
	case err != nil:
		return err
	case !v.write && !v.diff && len(bytes.TrimSpace(edit.Edited)) == 0:
		return write(v.cmd.OutOrStdout(), []byte("{}\n"))
	case !v.write && !v.diff:
		return write(v.cmd.OutOrStdout(), edit.Edited)
	case bytes.Equal(edit.Edited, edit.Text()):
		return nil
	}
	return v.deliver(v.cmd.OutOrStdout(), []*repository.File{edit.File}, []repository.Edit{edit})
}

func (v *valuesRun) validateFlags() error {
	switch {
	case v.chart == "":
		return errors.New("--chart: name the chart's folder or archive; or name a repository's directory")
	case v.version != "" && !v.pull:
		return errors.New("--chart-version needs --pull")
	case (v.write || v.diff) && len(v.files) == 0:
		return errors.New("--in-place and --diff need -f, the file to edit")
	case v.write && v.files[len(v.files)-1] == repository.Stdin:
		return errors.New("--in-place needs a file, not stdin")
	case v.write:
		return repository.CanReplace(v.files[len(v.files)-1])
	}
	return nil
}

// solve returns the edit of the last file, and gives the job its findings.
func (v *valuesRun) solve(j *job) (repository.Edit, error) {
	v.loadSettings(&j.loader)
	p, err := j.loader.Plan()
	files, filesErr := v.readFiles()
	if err := errors.Join(err, filesErr); err != nil {
		return repository.Edit{}, err
	}
	if err := checkForValues(p); err != nil {
		return repository.Edit{}, err
	}
	template, chart, cleanUp, err := v.openChart(p)
	defer cleanUp()
	if err != nil {
		return repository.Edit{}, fmt.Errorf("%s: %w", v.chart, err)
	}
	if template.Server, err = j.server(); err != nil {
		return repository.Edit{}, err
	}

	last := files[len(files)-1]
	release := values.Release{Chart: chart, Own: last.values, Final: last.final(), HoldsFinal: last.isJSON(), Stage: &rewrite.Stage{Plan: p}}
	release.Render = func(own *yaml.Node) ([]*yaml.Node, error) { // of the very text that would be written
		text, err := last.edited(own, nil)
		if err != nil {
			return nil, err
		}
		return template.Render(text)
	}
	for _, earlier := range files[:len(files)-1] {
		release.Earlier = append(release.Earlier, earlier.values)
		template.Files = append(template.Files, earlier.forHelm())
	}
	answer, err := values.Find(release)
	if err != nil {
		return repository.Edit{}, fmt.Errorf("%s: %w", v.chart, err)
	}
	j.review = diagnose.ReviewValues(p, answer, template.SkipSchema)
	text, err := last.edited(answer.Own, answer.Final)
	if err != nil {
		return repository.Edit{}, fmt.Errorf("%s: %w", repository.Name(last.Path), err)
	}
	return repository.Edit{File: last.File, Edited: text}, nil
}

// readFiles returns an empty one if none is given.
func (v *valuesRun) readFiles() ([]valuesFile, error) {
	if len(v.files) == 0 {
		file, err := parseValues("", nil)
		return []valuesFile{file}, err
	}
	files := make([]valuesFile, len(v.files))
	for i, path := range v.files {
		text, err := repository.ReadText(path, v.cmd.InOrStdin(), stream.MaxInput)
		if err == nil && path == repository.Stdin && i < len(files)-1 {
			err = errors.New("only the last -f can be stdin")
		}
		if err == nil {
			files[i], err = parseHelmsValues(path, text)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", repository.Name(path), err)
		}
	}
	return files, nil
}

func checkForValues(p *plan.Plan) error {
	if p.Mode == plan.Restore || p.Reversible || p.Embedded {
		return errors.New("values hold no record and no embedded manifests; leave out the profile `original`, `reversible` and `embedded`")
	}
	return nil
}
