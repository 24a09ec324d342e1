package gitops

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/values"
)

// This file renders a release: helm first, and then its post-renderers.

// OpenChart finds and reads a release's chart. It fails for a chart past a limit; any other trouble is the release's obstacle.
func (e *Expansion) OpenChart(release *Release) error {
	if release.Obstacle != nil {
		return nil
	}
	chart, err := e.charts.Open(release.ChartReference, release.ChartDefaults)
	if err == nil && len(release.defaultsInChart) > 0 {
		release.readFilesIn(chart, release.defaultsInChart)
		defaults := lists.Map(release.defaultsInChart, func(file fileInChart) *yaml.Node { return file.values })
		chart, err = e.charts.Open(release.ChartReference, helm.Merge(defaults))
	}
	switch missing, isMissing := errors.AsType[helm.NotAtHand](err); {
	case isMissing:
		release.Block("whose "+missing.Error(), missing.Remedy())
		release.Obstacle.Flag = missing.Flag()
	case limit.Is(err), errors.Is(err, process.ErrInterrupted):
		return fmt.Errorf("%s: line %d: its chart: %w", release.File, release.Line, err)
	case err != nil:
		release.Block("whose chart cannot be read ("+err.Error()+")", RenderByHand)
	default:
		release.Chart = chart.Chart
		template := chart.Template(release.ReleaseName, release.TargetNamespace)
		template.HasTests = release.template.HasTests
		template.SkipsHooks = release.template.SkipsHooks
		release.template = template
		release.template.Server = release.Server
		release.template.Parameters = release.Parameters
		release.template.SkipsValidation = release.SkipsValidation
		release.readFilesIn(chart, release.filesInChart)
		release.workers = e.Builder.Workers
	}
	return nil
}

// AsUpgrade returns the release as an upgrade renders it.
func (r *Release) AsUpgrade() *Release {
	upgrade := *r
	upgrade.template.IsUpgrade = true
	return &upgrade
}

// InNewSeries returns the release for renders that are compared with each other.
func (r *Release) InNewSeries() *Release {
	other := *r
	other.template.Series = &helm.Series{}
	return &other
}

// Named returns the release under another release name.
func (r *Release) Named(name string) *Release {
	other := *r
	other.template.Release = name
	return &other
}

// WithPostRenderersOf returns the release with the post-renderers of another version of its object.
func (r *Release) WithPostRenderersOf(object *yaml.Node) *Release {
	other := *r
	other.Node = object
	return &other
}

// Render returns the release's objects with other Values, after its post-renderers. It can leave out set-placement's patches.
func (r *Release) Render(own *yaml.Node, withOurPatches bool) ([]*yaml.Node, error) {
	if !r.KeepsBareWords {
		own = helm.WithYAML11Booleans(own)
	}
	text, err := yamltree.JSON(helm.Merge(slices.Concat(r.BaseValues, []*yaml.Node{own}, r.laterValues, []*yaml.Node{r.Overrides})))
	if err != nil {
		return nil, err
	}
	objects, err := r.template.Render(text)
	if r.Omits != nil {
		objects = slices.DeleteFunc(objects, r.Omits)
	}
	if err == nil && r.PostRenderers != nil {
		objects, err = r.postRender(objects, withOurPatches)
	}
	for i, object := range objects {
		objects[i] = manifest.InNamespace(object, r.TargetNamespace)
	}
	return objects, err
}

func (r *Release) postRender(objects []*yaml.Node, withOurPatches bool) ([]*yaml.Node, error) {
	var unpatched []*yaml.Node
	if skips := r.PostRenderers.Skips; skips != nil {
		unpatched = lists.Keep(objects, skips)
		objects = slices.DeleteFunc(objects, skips)
	}
	for _, list := range r.PostRenderers.PatchLists(r.Node) {
		patches, err := PatchesIn(list.In(r.Node), withOurPatches)
		if err != nil {
			return nil, err
		}
		if len(patches) == 0 {
			continue
		}
		objects, err = r.workers.Patch(objects, patches)
		if _, isKustomizes := errors.AsType[kustomize.BuildError](err); isKustomizes { // which may quote the render
			return nil, errors.New("a patch of its postRenderers fails on what the chart renders; " +
				"if set-placement wrote it, run `set-placement values --in-place` again")
		} else if err != nil {
			return nil, fmt.Errorf("%w: its postRenderers: %w", values.ErrCannotRender, err)
		}
	}
	return append(objects, unpatched...), nil
}

// PatchesIn decodes a list of kustomize's patches. It can leave out set-placement's patches.
func PatchesIn(list *yaml.Node, withOurPatches bool) ([]types.Patch, error) {
	items := slices.Clone(yamltree.Items(list))
	if !withOurPatches {
		items = slices.DeleteFunc(items, patch.IsOurs)
	}
	return yamltree.Decode[[]types.Patch](yamltree.WithItems(nil, items))
}

// Explain takes the error of a render for the release's obstacle, and returns nil, if what this run lacks may mend it.
// Else it adds the release's place.
func (r *Release) Explain(err error) error {
	switch {
	case err == nil:
	case errors.Is(err, helm.ErrNoHelm):
		r.Block("for want of helm", "Install Helm 3 or 4.")
	case strings.Contains(err.Error(), "missing in charts/"):
		r.Block("whose chart lacks its dependencies", "Run `helm dependency build` on the chart.")
	case r.LacksVariables && !limit.Is(err):
		r.Block("which does not render without the variables that are set in the cluster ("+err.Error()+")", RenderByHand)
	default:
		return fmt.Errorf("%s: line %d: %w. To go on with the rest, --exclude this file", r.File, r.Line, err)
	}
	return nil
}

// IsRendered reports whether the release's objects are among its destination's, unless it has an Obstacle.
func (r *Release) IsRendered() bool {
	return r.isRendered
}

// IsDeployed reports whether a deployer applies the release's object, or that object sends the release to a cluster that it names.
func (r *Release) IsDeployed() bool {
	return r.position.depth > 0 || r.position.root.otherNames[""] != nil || r.namesCluster
}
