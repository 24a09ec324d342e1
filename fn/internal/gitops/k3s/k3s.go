// Package k3s follows the Helm controller of k3s and RKE2.
package k3s

import (
	"cmp"
	"encoding/base64"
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

const group = "helm.cattle.io"

// Deployer reads HelmCharts.
type Deployer struct{}

// helmChartSpec is also the spec of a HelmChartConfig.
type helmChartSpec struct {
	Chart, Version, Repo  string
	TargetNamespace       string
	ChartContent          string
	ValuesContent         string
	Set                   *yaml.Node
	Values, ValuesSecrets *yaml.Node
}

// archiveName matches the address of a chart's archive, with the chart's name and version.
var archiveName = pattern.Lazy(`([^/]+?)-(v?\d+\.\d+\.\d+[^/]*)\.tgz$`)

func specOf(o manifest.Object) helmChartSpec {
	return manifest.Decode[struct{ Spec helmChartSpec }](o.Node).Spec
}

// Kinds implements gitops.Deployer.
func (Deployer) Kinds() []gitops.Kind {
	return []gitops.Kind{
		{Group: group, Name: "HelmChart", InstallsCharts: true},
		{Group: group, Name: "HelmChartConfig"},
	}
}

// Destination is always the object's own cluster.
func (Deployer) Destination(manifest.Object) gitops.Cluster {
	return gitops.Cluster{}
}

// Folders returns nothing: k3s deploys only charts.
func (Deployer) Folders(manifest.Object, gitops.Env) []gitops.Folder {
	return nil
}

// Releases returns the release of a HelmChart, with the values of its HelmChartConfig.
func (Deployer) Releases(o manifest.Object, env gitops.Env) []*gitops.Release {
	if o.Kind() != "HelmChart" {
		return nil
	}
	spec := specOf(o)
	release := &gitops.Release{Object: o, ReleaseName: o.Name(), TargetNamespace: cmp.Or(spec.TargetNamespace, o.Namespace()), Server: env.Server()}
	release.ChartReference = helm.Reference{Name: filepath.Base(spec.Chart), Version: spec.Version, Repository: spec.Repo}
	if strings.HasPrefix(spec.Chart, "oci://") {
		release.ChartReference = helm.InRegistry(spec.Chart, spec.Version)
	}
	if match := archiveName().FindStringSubmatch(spec.Chart); match != nil {
		release.ChartReference = helm.Reference{Name: match[1], Version: match[2], Address: spec.Chart}
	}
	if spec.ChartContent != "" {
		archive, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(spec.ChartContent), ""))
		if err != nil {
			release.Block("whose chartContent is not base64", "Correct it.")
		}
		release.ChartReference = helm.Reference{Archive: string(archive)}
	}
	release.TakeValuesAt(yamltree.Path{}.Join("spec.valuesContent"), true)
	config := specOf(gitops.Reference{Kind: "HelmChartConfig", Name: o.Name()}.Find(o, env.Known))
	release.Overrides = helm.WithYAML11Booleans(release.ParseValues([]byte(config.ValuesContent), "HelmChartConfig"))
	for path, value := range yamltree.Entries(spec.Set) {
		isTyped := value.Tag == yaml.NodeTagInt || slices.Contains([]string{"true", "false", "null"}, strings.ToLower(value.Value))
		release.Parameters = append(release.Parameters, helm.Parameter{Name: path, Value: value.Value, IsString: !isTyped})
	}
	for _, s := range []helmChartSpec{spec, config} {
		if !yamltree.IsHollow(s.ValuesSecrets) || !yamltree.IsHollow(s.Values) {
			release.Block("which has values beside its valuesContent", gitops.RenderByHand)
		}
	}
	return []*gitops.Release{release}
}
