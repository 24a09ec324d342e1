package argocd

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

type helmOptions struct {
	ReleaseName, Namespace  string
	ValueFiles              []string
	IgnoreMissingValueFiles bool
	ValuesObject            *yaml.Node
	Parameters              []parameter
	FileParameters          *yaml.Node
	KubeVersion             string
	APIVersions             []string `key:"apiVersions"`
	SkipSchemaValidation    bool
}

type parameter struct {
	Name, Value string
	ForceString bool
}

// Releases returns a release for each Helm source of an Application.
func (Deployer) Releases(o manifest.Object, env gitops.Env) []*gitops.Release {
	spec := specOf(o)
	var releases []*gitops.Release
	for i, s := range sourcesOfManifests(o, env) {
		chart, isChart := s.chart(s.env)
		if !isChart {
			continue
		}
		options := cmp.Or(s.Helm, &helmOptions{})
		release := &gitops.Release{
			Object: o, ChartReference: chart, IsNeverUpgraded: true,
			ReleaseName: cmp.Or(options.ReleaseName, o.Name()), TargetNamespace: cmp.Or(options.Namespace, spec.Destination.Namespace),
			Server: options.server(env.Server()), SkipsValidation: options.SkipSchemaValidation, Omits: isSkipped, Source: i,
		}
		if chart.Path != "" && s.lacksRevision {
			release.Block("whose chart is at the revision "+s.TargetRevision, gitops.OtherRevision)
		}
		expand := s.variables(o, release.Server)
		for _, name := range options.ValueFiles {
			spec.addValuesFile(release, env, s.env.Root, name, expand, options.IgnoreMissingValueFiles)
			if strings.ContainsAny(name, "*?[") || gitops.HasVariable(ownVariable().ReplaceAllString(name, "")) {
				release.Unbuilt = append(release.Unbuilt, spec.valuesPathsIn(env, s.source, name)...)
			}
		}
		if yamltree.IsMap(options.ValuesObject) { // which replaces values, even if it is empty
			release.TakeValuesAt(s.at.Join("helm.valuesObject"), false)
		} else {
			release.TakeValuesAt(s.at.Join("helm.values"), true)
		}
		for _, p := range options.Parameters {
			release.Parameters = append(release.Parameters, helm.Parameter{Name: p.Name, Value: expand(p.Value), IsString: p.ForceString})
		}
		release.Overrides = helm.WithYAML11Booleans(yamltree.Get(s.overrides, "helm", "valuesObject"))
		if yamltree.Get(s.overrides, "helm", "values") != nil {
			release.Block("whose values are replaced by an .argocd-source file", gitops.RenderByHand)
		}
		if !yamltree.IsHollow(options.FileParameters) {
			release.Block("which has fileParameters", gitops.RenderByHand)
		}
		releases = append(releases, release)
	}
	return releases
}

// vendorSuffix matches what follows the numbers of a version, such as -eks-1.
var vendorSuffix = pattern.Lazy(`[-+].*`)

// server returns the API server as Argo CD describes it to helm.
func (h helmOptions) server(actual helm.Server) helm.Server {
	actual.Version = vendorSuffix().ReplaceAllString(cmp.Or(h.KubeVersion, actual.Version), "")
	if len(h.APIVersions) > 0 {
		actual.APIs = h.APIVersions
	}
	return actual
}

// ownVariable matches a variable of Argo CD's build environment. Another may be one that Flux substitutes before.
var ownVariable = pattern.Lazy(`\$\{(ARGOCD_APP_\w+|KUBE_VERSION)\}`)

// variables returns the function that fills in Argo CD's build environment. The commit is not known, so the revision stands for it.
func (s source) variables(o manifest.Object, server helm.Server) func(string) string {
	revision := cmp.Or(s.TargetRevision, "HEAD")
	values := map[string]string{
		"$":                                 "$",
		"ARGOCD_APP_NAME":                   o.Name(),
		"ARGOCD_APP_NAMESPACE":              specOf(o).Destination.Namespace,
		"ARGOCD_APP_PROJECT_NAME":           yamltree.Text(o.Node, "spec", "project"),
		"ARGOCD_APP_SOURCE_PATH":            s.Path,
		"ARGOCD_APP_SOURCE_REPO_URL":        s.RepoURL,
		"ARGOCD_APP_SOURCE_TARGET_REVISION": s.TargetRevision,
		"ARGOCD_APP_REVISION":               revision,
		"ARGOCD_APP_REVISION_SHORT":         revision,
		"ARGOCD_APP_REVISION_SHORT_8":       revision,
		"KUBE_VERSION":                      strings.TrimPrefix(server.Version, "v"),
	}
	return func(text string) string { return os.Expand(text, func(name string) string { return values[name] }) }
}

func (s source) chart(env gitops.Env) (_ helm.Reference, isChart bool) {
	switch dir := s.folder(env); {
	case s.namesOtherToolThanHelm():
		return helm.Reference{}, false
	case s.isChartFolder(env, dir):
		return helm.Reference{Path: dir}, true
	case s.Chart == "" && strings.HasPrefix(s.RepoURL, "oci://"):
		return helm.InRegistry(s.RepoURL, s.TargetRevision), true
	case s.Chart == "":
		return helm.Reference{Name: filepath.Base(s.Path)}, s.Helm != nil
	case !strings.Contains(s.RepoURL, "://"):
		return helm.Reference{Name: s.Chart, Version: s.TargetRevision, Repository: "oci://" + s.RepoURL}, true
	}
	return helm.Reference{Name: s.Chart, Version: s.TargetRevision, Repository: s.RepoURL}, true
}

// addValuesFile finds a file in the chart's folder, which may be unknown, or from the top of a source's repository.
// ownRoot is that top for the chart's own source.
func (spec applicationSpec) addValuesFile(release *gitops.Release, env gitops.Env, ownRoot, name string, expand func(string) string, mayBeMissing bool) {
	dir := release.ChartReference.Path
	first, rest, _ := strings.Cut(name, "/")
	i := slices.IndexFunc(spec.Sources, func(s source) bool { return "$"+s.Ref == first })
	switch {
	case strings.ContainsAny(name, "*?[:"):
		release.Block("whose file "+name+" is a pattern or an address", gitops.RenderByHand)
	case i >= 0 && !env.MayBeAt(spec.Sources[i].RepoURL):
		release.AddValuesFile(env, "", name, mayBeMissing)
	case i >= 0:
		revision := spec.Sources[i].TargetRevision
		files, isAtHand := env.At(revision)
		if !isAtHand {
			release.Block("whose file "+name+" is at the revision "+revision, gitops.OtherRevision)
		}
		release.AddValuesFile(env, files.Root, expand(rest), mayBeMissing)
	case first == "" && dir != "":
		release.AddValuesFile(env, ownRoot, expand(rest), mayBeMissing)
	case dir == "":
		release.AddFileInChart(expand(name), mayBeMissing)
	default:
		release.AddValuesFile(env, dir, expand(name), mayBeMissing)
	}
}
