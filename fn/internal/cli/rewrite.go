package cli

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/diagnose"
)

type rewriteRun struct {
	*options
	delivery
}

func rewriteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set-placement [flags] [FILE|DIR ...]",
		Short: "Rewrite where workloads may run, for your kind of cluster",
		Long: `set-placement reads what each workload means by its tolerations, affinities and
node selectors, writes that again for a profile, and warns if it won't schedule.
Nothing else in the manifests changes. Of a directory it prints only the manifests,
and of a kustomization what that builds.

It reads stdin by default: plain manifests, or the ResourceList of kustomize or
kpt. There the settings come from a SetPlacement or a ConfigMap, under the flags'
names in camel case.

A STANCE says where a workload may run, relative to the pool of nodes that run
the cluster's controllers: require, prefer, allow, avoid, forbid, or keep (as its
author said).

Exit status: 0 done; 1 an error finding, or a warning under --strict; 2 bad usage,
settings or input.`,
		Example: `  set-placement --profile k0s driver.yaml | kubectl apply -f -
  set-placement --profile kind --diff manifests/
  set-placement --profile kubeadm --in-place manifests/
  set-placement check --live driver.yaml
  set-placement init --profile k0s > placement.yaml
  kpt fn eval --exec set-placement -- profile=k0s`,
		Args: cobra.ArbitraryArgs,
	}
	r := &rewriteRun{options: addRunFlags(cmd)}
	cmd.Flags().BoolVar(&r.write, "in-place", false, "write the files that change, instead of printing")
	r.addFlags(cmd, "the manifests")
	r.runOnManifests(r.run)
	return cmd
}

func (r *rewriteRun) run(paths []string) error {
	j, err := r.place(paths)
	failure := j.conclude(err)
	answersHost := j.host.sentList() && r.prints()
	hidden := !answersHost || !j.host.showsResults()
	if hidden {
		r.tell(j.review.Entries)
	}
	if err := r.writeReport(j.review.Findings); err != nil {
		return err
	}

	switch {
	case answersHost:
		err = r.answerHost(j, failure != nil)
	case failure != nil:
		return failure
	case r.prints():
		return write(r.cmd.OutOrStdout(), stream.Join(j.texts())...)
	default:
		return r.deliver(r.cmd.OutOrStdout(), j.files, j.edits())
	}
	if err != nil && failure != nil { // the list is too broken to carry its results
		if !hidden {
			r.tell(j.review.Entries)
		}
		return failure
	}
	return errors.Join(err, failure)
}

// prints reports whether the manifests go to stdout.
func (r *rewriteRun) prints() bool {
	return !r.write && !r.diff
}

func (r *rewriteRun) place(paths []string) (*job, error) {
	if err := errors.Join(r.validate(), r.guardTargets(paths)); err != nil {
		return &job{}, err
	}
	j, err := r.load(paths)
	if err != nil {
		return j, err
	}
	if !j.loader.Given("reversible") {
		j.loader.Settings.Reversible = r.write || j.host.replacesSource()
	}
	if r.prints() {
		if err := j.buildDirectories(); err != nil {
			return j, err
		}
	}
	j.takeAsManifests()
	if err := j.prepare(); err != nil {
		return j, err
	}
	if err := j.place(); err != nil {
		return j, err
	}
	var unprinted []diagnose.Problem
	if r.prints() {
		if unprinted, err = j.keepOnlyManifests(); err != nil {
			return j, err
		}
		if !slices.ContainsFunc(j.texts(), func(text stream.Parts) bool { return slices.ContainsFunc(text, isFilled) }) {
			return j, errNoManifests
		}
	}
	j.lookIntoPatches()
	j.review = diagnose.Review(j.stage.Plan, bundle.New(j.inputs...), unprinted...)
	return j, nil
}

func isFilled(text []byte) bool {
	return len(bytes.TrimSpace(text)) > 0
}

func (r *rewriteRun) guardTargets(paths []string) error {
	if !r.write {
		return nil
	}
	if len(paths) == 0 || slices.Contains(paths, repository.Stdin) {
		return errors.New("--in-place needs files or directories, not stdin")
	}
	for _, path := range paths {
		if err := repository.CanReplace(path); err != nil {
			return fmt.Errorf("--in-place: %w", err)
		}
	}
	return nil
}

// answerHost prints the ResourceList with its results. After a failure, its items are as they came.
func (r *rewriteRun) answerHost(j *job, failed bool) error {
	text := stream.Parts{j.files[0].Text()}
	if !failed {
		text = j.texts()[0]
	}
	text, err := j.host.AddResults(text, report.Results(j.review.Findings))
	if err != nil {
		return fmt.Errorf("%s: %w", repository.Name(j.files[0].Path), err)
	}
	return write(r.cmd.OutOrStdout(), text...)
}

// texts returns what the files become. A template is left out, since it is no YAML, and so is each other file that
// was passed over in a directory.
func (j *job) texts() []stream.Parts {
	var texts []stream.Parts
	for i, f := range j.files {
		switch {
		case j.edited[i] != nil:
			texts = append(texts, j.edited[i])
		case f.Stream != nil && f.Kind != bundle.Templates && f.Root == "":
			texts = append(texts, stream.Parts{f.Text()})
		}
	}
	return texts
}

func (j *job) edits() []repository.Edit {
	var edits []repository.Edit
	for i, f := range j.files {
		if text := j.edited[i].Bytes(); j.edited[i] != nil && !bytes.Equal(text, f.Text()) {
			edits = append(edits, repository.Edit{File: f, Edited: text})
		}
	}
	return edits
}
