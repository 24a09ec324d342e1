package argocd

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"sigs.k8s.io/kustomize/api/types"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/yamltree"
)

type kustomizeOptions struct {
	Namespace, NamePrefix, NameSuffix           string
	Components                                  []string
	Replicas                                    []struct{ Name, Count string }
	CommonLabels                                map[string]string
	LabelWithoutSelector, LabelIncludeTemplates bool
}

type directoryOptions struct {
	Recurse          bool
	Include, Exclude string
}

// Folders returns the sources of an Application.
func (Deployer) Folders(o manifest.Object, env gitops.Env) []gitops.Folder {
	spec := specOf(o)
	inNamespace := func(built []manifest.Object, _ *limit.Budget) ([]manifest.Object, error) {
		for i, object := range built {
			built[i] = manifest.At(object.Origin, manifest.InNamespace(object.Node, spec.Destination.Namespace))
		}
		return built, nil
	}
	var folders []gitops.Folder
	for _, s := range spec.sourcesOfManifests() {
		dir := s.folder(env)
		optionsAt := s.at.Key("kustomize")
		folders = append(folders, gitops.Folder{
			Path:          dir,
			UsesOtherTool: s.Plugin != nil || s.isChartFolder(env, dir),
			Manifests:     func() []string { return cmp.Or(s.Directory, &directoryOptions{}).manifestsIn(env, dir) },
			IsPlain:       dir != "" && yamltree.IsHollow(optionsAt.In(o.Node)) && !env.HasKustomization(dir),
			Settings:      cmp.Or(s.Kustomize, &kustomizeOptions{}).settings(optionsAt),
			PostBuild:     inNamespace,
		})
	}
	return folders
}

func (k kustomizeOptions) settings(at yamltree.Path) gitops.Settings {
	settings := gitops.Settings{
		Namespace: k.Namespace, NamePrefix: k.NamePrefix, NameSuffix: k.NameSuffix, Components: k.Components, PatchesAt: at.Key("patches"),
	}
	for _, replicas := range k.Replicas {
		if count, err := strconv.ParseInt(replicas.Count, 10, 32); err == nil { // it may be a variable
			settings.Replicas = append(settings.Replicas, types.Replica{Name: replicas.Name, Count: count})
		}
	}
	if len(k.CommonLabels) > 0 {
		settings.Labels = []types.Label{{Pairs: k.CommonLabels, IncludeSelectors: !k.LabelWithoutSelector, IncludeTemplates: k.LabelIncludeTemplates}}
	}
	return settings
}

func (d directoryOptions) manifestsIn(env gitops.Env, dir string) []string {
	return slices.DeleteFunc(env.ManifestsIn(dir, d.Recurse), func(entry string) bool {
		return !matches(cmp.Or(d.Include, "*"), entry) || matches(d.Exclude, entry)
	})
}

// matches reports whether a pattern names an entry. In Argo CD a * matches a slash too.
func matches(pattern, entry string) bool {
	withoutSlashes := strings.NewReplacer("/", "\x00")
	return doublestar.MatchUnvalidated(withoutSlashes.Replace(pattern), withoutSlashes.Replace(path.Clean(filepath.ToSlash(entry))))
}
