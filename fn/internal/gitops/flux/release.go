package flux

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

type helmReleaseSpec struct {
	ReleaseName, TargetNamespace string
	Chart                        struct{ Spec *helmChartSpec }
	ChartRef                     *gitops.Reference
	ValuesFrom                   []valuesReference
	Install, Upgrade             struct{ DisableHooks, DisableSchemaValidation bool }
	PostRenderStrategy           string
}

func hookEvents(object *yaml.Node) string {
	return yamltree.Text(object, "metadata", "annotations", "helm.sh/hook")
}

// isDisabledHook reports whether an object is a hook that none of its events runs.
func (spec helmReleaseSpec) isDisabledHook(object *yaml.Node) bool {
	runs := func(event string) bool {
		isDisabled := strings.Contains(event, "install") && spec.Install.DisableHooks || strings.Contains(event, "upgrade") && spec.Upgrade.DisableHooks
		return !isDisabled
	}
	return !slices.ContainsFunc(strings.Split(hookEvents(object), ","), runs)
}

type helmChartSpec struct {
	Chart, Version           string
	SourceRef                *gitops.Reference
	ValuesFiles              []string
	IgnoreMissingValuesFiles bool
}

type valuesReference struct {
	Kind, Name, Namespace string
	ValuesKey, TargetPath string
	Optional, Literal     bool
}

type configMap struct {
	Data map[string]string
}

// Releases returns the release of a HelmRelease.
func (Deployer) Releases(o manifest.Object, env gitops.Env) []*gitops.Release {
	if o.Kind() != "HelmRelease" {
		return nil
	}
	if !o.IsLoose {
		o.Node = withWholeLines(o.Node)
	}
	spec := specOf[helmReleaseSpec](o)
	release := &gitops.Release{
		Object: o, ReleaseName: spec.releaseName(o.Name()), TargetNamespace: cmp.Or(spec.TargetNamespace, o.Namespace()),
		PostRenderers: &gitops.PostRenderers{At: postRenderersAt(), PatchLists: patchLists},
		Server:        env.Server(), SkipsValidation: spec.Install.DisableSchemaValidation || spec.Upgrade.DisableSchemaValidation, Omits: spec.isDisabledHook,
		KeepsBareWords: o.IsLoose, // kustomize would put quotes around them
	}
	if spec.PostRenderStrategy == "nohooks" {
		release.PostRenderers.Skips = func(object *yaml.Node) bool { return hookEvents(object) != "" }
	}
	for _, list := range patchLists(o.Node) {
		if hasOldPatches(list.Parent().In(o.Node)) {
			release.Block(withOldPatches, moveOldPatches)
		}
	}
	release.TakeValuesAt(yamltree.Path{}.Join("spec.values"), false)
	spec.setChart(release, env)
	for _, reference := range spec.ValuesFrom {
		reference.addTo(release, env)
	}
	return []*gitops.Release{release}
}

func (spec helmReleaseSpec) releaseName(name string) string {
	const longest = 53
	if spec.TargetNamespace != "" {
		name = spec.TargetNamespace + "-" + name
	}
	if name = cmp.Or(spec.ReleaseName, name); len(name) > longest {
		return fmt.Sprintf("%s-%x", name[:40], sha256.Sum256([]byte(name)))[:longest]
	}
	return name
}

// setChart gives the release its chart, and the valuesFiles that take the place of the chart's values.yaml.
func (spec helmReleaseSpec) setChart(release *gitops.Release, env gitops.Env) {
	chart, named := spec.Chart.Spec, findSource(spec.ChartRef, release.Object, env)
	owner := release.Object // of the reference to the chart's source
	if named.Kind() == "HelmChart" {
		owner = named
		chart = specOf[*helmChartSpec](named)
	}
	revision := ""
	if chart != nil {
		revision = revisionHere(chart.SourceRef, owner, env)
	}
	env, isAtHand := env.At(revision)
	filesAt := ""
	switch {
	case named.Kind() == "OCIRepository":
		source := specOf[sourceSpec](named)
		release.ChartReference = helm.InRegistry(source.URL, cmp.Or(source.Ref.Semver, source.Ref.Tag))
		if source.Ref.Digest != "" {
			release.ChartReference.Address = source.URL + "@" + source.Ref.Digest
			release.ChartReference.Version = source.Ref.Tag
		}
	case chart == nil:
		release.Block("whose chart is named by an object that is not in its bundle", gitops.RenderByHand)
	case chart.SourceRef != nil && chart.SourceRef.Kind == "HelmRepository":
		source := specOf[sourceSpec](findSource(chart.SourceRef, owner, env))
		release.ChartReference = helm.Reference{Name: chart.Chart, Version: chart.Version, Repository: source.URL}
	case isThisRepository(chart.SourceRef, owner, env) && env.IsChart(filepath.Join(env.Root, chart.Chart)):
		release.ChartReference = helm.Reference{Path: tree.RealPath(filepath.Join(env.Root, chart.Chart))}
		filesAt = env.Root
		if !isAtHand {
			release.Block("whose chart is at the revision "+revision, gitops.OtherRevision)
		}
	default:
		release.ChartReference = helm.Reference{Name: filepath.Base(chart.Chart)}
	}
	if chart == nil {
		return
	}
	if isAtHand && isThisRepository(chart.SourceRef, owner, env) {
		release.Unbuilt = chart.unbuiltPaths(env)
	}
	if filesAt == "" && chart.SourceRef != nil && chart.SourceRef.Kind == "HelmRepository" {
		for _, name := range chart.ValuesFiles {
			release.AddDefaultsInChart(name, chart.IgnoreMissingValuesFiles)
		}
		return
	}
	for _, name := range chart.ValuesFiles {
		release.AddValuesFile(env, filesAt, name, chart.IgnoreMissingValuesFiles)
	}
	if len(release.BaseValues) > 0 {
		release.ChartDefaults = helm.Merge(release.BaseValues)
		release.BaseValues = nil
	}
}

// unbuiltPaths returns what the chart and its files of values may be in the repository, if a variable is left in one of their paths.
func (chart helmChartSpec) unbuiltPaths(env gitops.Env) []gitops.UnbuiltPath {
	written := append([]string{chart.Chart}, chart.ValuesFiles...)
	if !slices.ContainsFunc(written, gitops.HasVariable) {
		return nil
	}
	return lists.Map(written, env.PathFromTop)
}

// addTo gives a release the values of a ConfigMap. A Secret is never opened.
func (v valuesReference) addTo(release *gitops.Release, env gitops.Env) {
	what := v.Kind + " " + v.Name
	source := gitops.Reference{Kind: v.Kind, Name: v.Name, Namespace: v.Namespace}.Find(release.Object, env.Known)
	text, hasKey := manifest.Decode[configMap](source.Node).Data[cmp.Or(v.ValuesKey, "values.yaml")]
	switch {
	case source.Node == nil && v.Optional:
		release.Sources = append(release.Sources, values.Source{Name: "the " + what})
	case v.Kind != "ConfigMap" || !hasKey || source.IsSealed():
		release.Block("whose values from the "+what+" cannot be read here", gitops.RenderByHand)
	case v.TargetPath != "":
		v.setTarget(release, text)
	default:
		release.AddBaseValues(what, []byte(text))
	}
}

// setTarget sets the value at the targetPath. Inline values beat that value, unless it is in a map that they have and no earlier entry has.
func (v valuesReference) setTarget(release *gitops.Release, text string) {
	isString := v.Literal
	for _, quote := range []string{`"`, "'"} {
		if !isString && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) {
			text = strings.Trim(text, quote)
			isString = true
		}
	}
	set, isRead := helm.Set(nil, v.TargetPath, text, isString)
	if !isRead {
		release.Block("which sets "+v.TargetPath+" in a form that is not read", gitops.RenderByHand)
		return
	}
	earlier, inline := helm.Merge(release.BaseValues), release.Values
	for rest := set; yamltree.IsMap(rest) && yamltree.IsMap(inline); rest = rest.Content[1] {
		if !yamltree.IsMap(earlier) {
			release.Overrides = helm.Merge([]*yaml.Node{release.Overrides, set})
			return
		}
		key := rest.Content[0].Value
		earlier, inline = yamltree.Get(earlier, key), yamltree.Get(inline, key)
	}
	release.BaseValues = append(release.BaseValues, set)
}

func postRenderersAt() yamltree.Path {
	return yamltree.Path{}.Join("spec.postRenderers")
}

func patchLists(helmRelease *yaml.Node) []yamltree.Path {
	var lists []yamltree.Path
	for i := range yamltree.Items(postRenderersAt().In(helmRelease)) {
		lists = append(lists, postRenderersAt().Item(i).Join("kustomize.patches"))
	}
	return lists
}

// withWholeLines ends each patch of a HelmRelease with a newline. kustomize takes the newline from the end of an inline patch.
func withWholeLines(helmRelease *yaml.Node) *yaml.Node {
	for _, list := range patchLists(helmRelease) {
		for i, item := range manifest.Decode[[]struct{ Patch string }](list.In(helmRelease)) {
			if item.Patch != "" && !strings.HasSuffix(item.Patch, "\n") {
				helmRelease = list.Item(i).Key("patch").Set(helmRelease, manifest.Literal([]byte(item.Patch+"\n")))
			}
		}
	}
	return helmRelease
}
