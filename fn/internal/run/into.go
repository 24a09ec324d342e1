package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/edit"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/editreport"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
)

// An intoBuild is the build of the file of --into.
type intoBuild struct {
	*edit.PatchTrial
	file      string
	stage     *rewrite.Stage
	manifests []*tree.File
	obstacle  error // why it cannot be built
	before    []patch.Built
}

// openTrial tells the carrier of its source. Without --into nothing is built.
func (into intoFile) openTrial(env Env, in *input, stage *rewrite.Stage, carrier *patch.Carrier) (*intoBuild, error) {
	t := &intoBuild{stage: stage, manifests: in.files}
	if into.file == nil {
		return t, nil
	}
	t.file = into.file.Path
	options, err := in.buildOptions(env)
	if err != nil {
		return nil, err
	}
	if t.PatchTrial, t.obstacle = edit.NewPatchTrial(into.file, carrier.Node(), options); t.obstacle == nil {
		carrier.SetSource(t.SourceKustomization())
	}
	return t, nil
}

// learnNames builds the carrier without our patches, and gives the changes the names to target.
func (t *intoBuild) learnNames(carrier *patch.Carrier, changes []*patch.Change) (err error) {
	if t.before, err = t.Before(); err != nil || patch.LearnNames(changes, t.before) {
		return err
	}
	source, err := t.Source()
	if err != nil || patch.LearnNames(changes, source) || t.ReleaseName == "" {
		return err
	}
	for _, name := range t.releaseNames(yamltree.Text(carrier.Node(), "metadata", "name")) {
		if objects, err := t.SourceAs(name, source); err == nil && patch.LearnNames(changes, objects) {
			break
		}
	}
	return nil
}

// releaseNames returns the names that the input may have been rendered with: its label's, the HelmRelease's own, and helm's default.
func (t *intoBuild) releaseNames(own string) []string {
	names := []string{own, "release-name"}
	for _, f := range t.manifests {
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

// check builds the carrier with the new patches, and fails unless they place their objects, and no other.
func (t *intoBuild) check(written *patch.Written) error {
	remedy := "Give it the output of `kustomize build` for its source, and look for a later patch or label that changes the same fields"
	if t.ReleaseName != "" {
		remedy = "Flux names the release " + t.ReleaseName + ": give it the output of `helm template " +
			t.ReleaseName + "`, with the release's namespace and values"
	}
	after, err := t.After(written.Object)
	if err != nil {
		reason := ": " + err.Error()
		if t.ReleaseName != "" && !limit.Is(err) { // whose advice is for stored patches
			reason = ""
		}
		return fmt.Errorf("%s: it does not build with the new patches for %s%s. %s", t.file, strings.Join(written.Targets(), ", "), reason, remedy)
	}
	var errs []error
	for _, failure := range written.Verify(t.stage, t.before, after) {
		errs = append(errs, t.errorFor(failure, remedy))
	}
	return errors.Join(errs...)
}

func (t *intoBuild) errorFor(failure patch.Mismatch, remedy string) error {
	switch failure.Kind {
	case patch.NotBuilt:
		return fmt.Errorf("%s: the patch for %s takes no effect: its build has no such object. %s", t.file, failure.Subject, remedy)
	case patch.Unasked:
		return fmt.Errorf("%s: the new patches would also change %s, since kustomize matches a copy by the name that it had before. "+
			"Write them into the kustomization that makes each copy", t.file, failure.Subject)
	default:
		return fmt.Errorf("%s: the patch for %s takes no effect: in its build, that is not placed as a rewrite would place it. %s",
			t.file, failure.Subject, remedy)
	}
}

// write gives the carrier its new patches. Where the file cannot be built, a problem names their targets.
func (t *intoBuild) write(carrier *patch.Carrier, changes []*patch.Change) (patch.Written, []problem.Problem, error) {
	written, err := carrier.Write(changes)
	if err != nil {
		return written, nil, fmt.Errorf("%s: %w", cmp.Or(t.file, "patches"), err)
	}
	if t.file == "" || len(written.Patched()) == 0 {
		return written, nil, nil
	}
	if t.obstacle == nil {
		t.obstacle = t.learnNames(carrier, changes)
	}
	if limit.Is(t.obstacle) {
		return written, nil, fmt.Errorf("%s: %w", t.file, t.obstacle)
	}
	if t.obstacle != nil {
		return written, []problem.Problem{editreport.NotTried(t.file, written.Targets(), t.obstacle)}, nil //nolint:nilerr // the problem tells of it
	}
	if written, err = carrier.Write(changes); err != nil { // now with the names of the build
		return written, nil, fmt.Errorf("%s: %w", t.file, err)
	}
	err = t.check(&written)
	return written, nil, err
}
