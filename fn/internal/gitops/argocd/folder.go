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
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
)

type kustomizeOptions struct {
	Namespace, NamePrefix, NameSuffix           string
	Components                                  []string
	Replicas                                    []struct{ Name, Count string }
	CommonLabels                                map[string]string
	LabelWithoutSelector, LabelIncludeTemplates bool
	IgnoreMissingComponents                     bool
	Patches                                     []kustomizePatch
}

type kustomizePatch struct {
	Patch string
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
		return slices.DeleteFunc(built, func(o manifest.Object) bool { return isSkipped(o.Node) }), nil
	}
	var folders []gitops.Folder
	for _, s := range sourcesOfManifests(o, env) {
		env := s.env
		dir := s.folder(env)
		options, directory := *cmp.Or(s.Kustomize, &kustomizeOptions{}), cmp.Or(s.Directory, &directoryOptions{})
		if options.IgnoreMissingComponents {
			options.Components = env.ExistingComponents(dir, options.Components)
		}
		folder := gitops.Folder{
			Path:          dir,
			Deployer:      "Argo CD",
			UsesOtherTool: s.Plugin != nil || s.isChartFolder(env, dir),
			Manifests:     func() []string { return directory.manifestsIn(env, dir) },
			IsPlain:       dir != "" && s.Kustomize == nil && (s.Directory != nil || !env.HasKustomization(dir)),
			Settings:      options.settings(s.at.Key("kustomize")),
			PostBuild:     inNamespace,
		}
		leaveOut := func(what, remedy string) {
			folder.Unreached = &manifest.Unreached{Origin: o.Origin, What: "the Application " + o.Name() + what, Remedy: remedy}
			folder.Unbuilt = applicationSpec{Source: s.source}.pathsIn(env)
		}
		switch {
		case s.Plugin != nil:
			leaveOut(", which a plugin builds", "Pipe in what the plugin gives.")
		case dir == "" && gitops.HasVariable(s.Path):
			folder.Unbuilt = applicationSpec{Source: s.source}.pathsIn(env)
		case dir == "" && !s.lacksRevision:
			folder.Err = env.CheckPathAt(o, s.RepoURL, s.Path)
		case dir == "":
		case s.lacksRevision:
			leaveOut(", whose source is at the revision "+s.TargetRevision, gitops.OtherRevision)
			folder.Path = ""
		case yamltree.Get(s.overrides, "kustomize", "patches") != nil:
			leaveOut(", whose patches are in an .argocd-source file", "Move them into the Application.")
			folder.Path = ""
		case folder.IsPlain && slices.ContainsFunc(directory.filesIn(env, dir), func(name string) bool { return filepath.Ext(name) == ".jsonnet" }):
			leaveOut("'s Jsonnet", "Pipe in what `jsonnet` gives.")
		}
		folders = append(folders, folder)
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

func (d directoryOptions) filesIn(env gitops.Env, dir string) []string {
	return slices.DeleteFunc(env.EntriesIn(dir, func(string) bool { return d.Recurse }), func(entry string) bool {
		return !matches(cmp.Or(d.Include, "*"), entry) || matches(d.Exclude, entry)
	})
}

func (d directoryOptions) manifestsIn(env gitops.Env, dir string) []string {
	return lists.Keep(d.filesIn(env, dir), func(entry string) bool {
		return mayHoldManifests(env, filepath.Join(dir, entry))
	})
}

// mayHoldManifests reports whether Argo CD applies a file, or fails on it. Argo CD passes over any other YAML or JSON.
func mayHoldManifests(env gitops.Env, name string) bool {
	if !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) {
		return false
	}
	text := env.TextOf(name)
	has := func(word string) bool { return strings.Contains(text, word) }
	return has("apiVersion") && has("kind") && has("metadata") && !has("+argocd:skip-file-rendering")
}

// matches reports whether a pattern names an entry. In Argo CD a * matches a slash too.
func matches(pattern, entry string) bool {
	withoutSlashes := strings.NewReplacer("/", "\x00")
	return doublestar.MatchUnvalidated(withoutSlashes.Replace(pattern), withoutSlashes.Replace(path.Clean(filepath.ToSlash(entry))))
}
