package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/build"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/patch"
)

// A trial is the build of the file of --into.
type trial struct {
	*build.Trial
	before []patch.Built
}

// startTrial builds the carrier without our patches, and gives the changes the names to target. Its error says why it cannot.
func (p *patches) startTrial(j *job, options build.Options, carrier *patch.Carrier, changes []*patch.Change) (*trial, error) {
	t, err := build.NewTrial(p.intoFile, carrier.Node(), options)
	if err != nil {
		return nil, err
	}
	before, err := t.Before()
	if err != nil {
		return nil, err
	}
	if patch.LearnNames(changes, before) {
		return &trial{t, before}, nil
	}
	source, err := t.Source()
	if err != nil {
		return nil, err
	}
	if !patch.LearnNames(changes, source) && t.ReleaseName != "" {
		for _, name := range j.releaseNames(yamltree.Text(carrier.Node(), "metadata", "name")) {
			if objects, err := t.SourceAs(name, source); err == nil && patch.LearnNames(changes, objects) {
				break
			}
		}
	}
	return &trial{t, before}, nil
}

// releaseNames returns those that the input may have been rendered with: its label's, the HelmRelease's own, and helm's default.
func (j *job) releaseNames(own string) []string {
	names := []string{own, "release-name"}
	for _, f := range j.files {
		if f.Kind != "" {
			continue
		}
		objects, _ := f.VisitedObjects() // they have been read once without an error
		for _, object := range objects {
			if name := yamltree.Text(object, "metadata", "labels", "app.kubernetes.io/instance"); name != "" && !slices.Contains(names, name) {
				return slices.Insert(names, 0, name)
			}
		}
	}
	return names
}

// check builds the carrier with the new patches, and fails if one does not place its object.
func (t *trial) check(j *job, file string, written patch.Written) error {
	remedy := "Give it the output of `kustomize build` for its source, and look for a later patch or label that changes the same fields"
	if t.ReleaseName != "" {
		remedy = "Flux names the release " + t.ReleaseName + ": give it the output of `helm template " + t.ReleaseName + "`, with the release's namespace and values"
	}
	after, err := t.After(written.Object)
	if err != nil {
		var names []string
		for _, change := range written.Patched() {
			names = append(names, change.Subject.String())
		}
		reason := ": " + err.Error()
		if t.ReleaseName != "" { // whose advice is for stored patches
			reason = ""
		}
		return fmt.Errorf("%s: it does not build with the new patches for %s%s. %s", file, strings.Join(names, ", "), reason, remedy)
	}
	var errs []error
	for _, failure := range written.Failures(j.stage, t.before, after) {
		reason := "in its build, that is not placed as a rewrite would place it"
		if failure.IsMissing {
			reason = "its build has no such object"
		}
		errs = append(errs, fmt.Errorf("%s: the patch for %s takes no effect: %s. %s", file, failure.Subject, reason, remedy))
	}
	return errors.Join(errs...)
}

// writeAndTry gives the carrier its new patches. Where the file of --into cannot be built, a problem says so.
func (p *patches) writeAndTry(j *job, carrier *patch.Carrier, changes []*patch.Change) (patch.Written, []diagnose.Problem, error) {
	written, err := carrier.Write(changes)
	switch {
	case err != nil && p.into == "":
		return written, nil, fmt.Errorf("patches: %w", err)
	case err != nil:
		return written, nil, fmt.Errorf("%s: %w", p.into, err)
	case p.into == "" || len(written.Patched()) == 0:
		return written, nil, nil
	}
	options, err := j.buildOptions()
	if err != nil {
		return written, nil, err
	}
	t, obstacle := p.startTrial(j, options, carrier, changes)
	if obstacle != nil {
		return written, []diagnose.Problem{diagnose.NotTried(p.into, obstacle)}, nil
	}
	if written, err = carrier.Write(changes); err != nil { // now with the names of the build
		return written, nil, fmt.Errorf("%s: %w", p.into, err)
	}
	return written, nil, t.check(j, p.into, written)
}
