package argocd

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/yamltree"
)

type helmOptions struct {
	ReleaseName, Namespace  string
	ValueFiles              []string
	IgnoreMissingValueFiles bool
	ValuesObject            *yaml.Node
	Parameters              []parameter
	FileParameters          *yaml.Node
}

type parameter struct {
	Name, Value string
	ForceString bool
}

// Releases returns a release for each Helm source of an Application.
func (Deployer) Releases(o manifest.Object, env gitops.Env) []*gitops.Release {
	spec := specOf(o)
	var releases []*gitops.Release
	for _, s := range spec.sourcesOfManifests() {
		chart, isChart := s.chart(env)
		if !isChart {
			continue
		}
		options := cmp.Or(s.Helm, &helmOptions{})
		release := &gitops.Release{
			Object: o, ChartReference: chart, IsNeverUpgraded: true,
			ReleaseName: cmp.Or(options.ReleaseName, o.Name()), TargetNamespace: cmp.Or(options.Namespace, spec.Destination.Namespace),
		}
		for _, name := range options.ValueFiles {
			spec.addValuesFile(release, env, name, options.IgnoreMissingValueFiles)
		}
		if yamltree.IsMap(options.ValuesObject) { // which replaces values, even if it is empty
			release.TakeValuesAt(s.at.Join("helm.valuesObject"), false)
		} else {
			release.TakeValuesAt(s.at.Join("helm.values"), true)
		}
		for _, p := range options.Parameters {
			release.Override(p.Name, p.Value, p.ForceString)
		}
		if !yamltree.IsHollow(options.FileParameters) {
			release.Block("which has fileParameters", gitops.RenderByHand)
		}
		releases = append(releases, release)
	}
	return releases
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
func (spec applicationSpec) addValuesFile(release *gitops.Release, env gitops.Env, name string, mayBeMissing bool) {
	dir := release.ChartReference.Path
	first, rest, _ := strings.Cut(name, "/")
	isThisRepository := func(s source) bool { return "$"+s.Ref == first && env.MayBeAt(s.RepoURL) }
	switch {
	case strings.ContainsAny(name, "*?[:"):
		release.Block("whose file "+name+" is a pattern or an address", gitops.RenderByHand)
	case first == "" && dir != "", slices.ContainsFunc(spec.Sources, isThisRepository):
		release.AddValuesFile(env, env.Root, rest, mayBeMissing)
	case strings.HasPrefix(first, "$"):
		release.AddValuesFile(env, "", name, mayBeMissing)
	default:
		release.AddValuesFile(env, dir, name, mayBeMissing)
	}
}
