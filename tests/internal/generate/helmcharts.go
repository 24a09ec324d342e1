package generate

import (
	"fmt"
	"path"
	"strings"

	"pgregory.net/rapid"
)

// Overlay is the kustomization of a HelmChartsRepository that nothing uses.
const Overlay = "prod"

// HelmChartsRepository draws an overlay and its base, whose helmCharts are all in the repository.
func HelmChartsRepository(t *rapid.T) Files {
	r := &repository{T: t, files: Files{}}
	r.save("base/web.yaml", deployment("web", "", "1", r.pool()))
	r.save("base/kustomization.yaml", "resources: [web.yaml]\n"+r.helmCharts("base")+r.transformations())
	overlay := "resources: [../base]\n" + r.transformations()
	if r.oneIn(3) {
		overlay += r.helmCharts(Overlay)
	}
	r.save(Overlay+"/kustomization.yaml", overlay)
	return r.files
}

// helmCharts draws some charts below a kustomization's folder, and returns the fields that render the charts.
func (r *repository) helmCharts(dir string) string {
	home := OneOf(r.T, "charts", "charts", "vendor/helm")
	text := "helmCharts:\n"
	for range OneOf(r.T, 1, 1, 2) {
		text += "- " + strings.TrimSpace(indented(2, r.helmChart(dir, home))) + "\n"
	}
	if home != "charts" {
		text += "helmGlobals: {chartHome: " + home + "}\n"
	}
	return text
}

func (r *repository) helmChart(dir, home string) string {
	name := r.newName("chart")
	entry := "name: " + name + "\n"
	folder := path.Join(dir, home, name)
	if r.oneIn(3) {
		entry += "repo: https://charts.example.invalid\nversion: 1.0.0\n"
		folder = path.Join(folder+"-1.0.0", name)
	}
	r.chart(folder, name)
	entry += OneOf(r.T, "releaseName: shop\n", "releaseName: "+r.newName("release")+"\n", "nameTemplate: templated\n", "") +
		r.sometimes(3, "namespace: charts\n") +
		r.sometimes(4, "kubeVersion: 1.20.0\n") +
		r.sometimes(4, "apiVersions: [example.com/v1]\n") +
		r.sometimes(3, "skipHooks: true\n") +
		r.sometimes(2, "valuesInline:\n"+indented(2, r.values())) +
		r.sometimes(2, "valuesMerge: "+OneOf(r.T, "override", "merge", "replace")+"\n")
	if r.oneIn(2) {
		entry += "valuesFile: " + r.valuesFile(dir) + "\n"
	}
	if r.oneIn(3) {
		entry += "additionalValuesFiles: [" + r.valuesFile(dir) + ", " + r.valuesFile(dir) + "]\n"
	}
	return entry
}

// chart writes a chart whose workloads show its values, its release and the APIs that it sees.
func (r *repository) chart(folder, name string) {
	const (
		pool     = `{{ if .Values.web.onGPU }}gpu{{ else }}{{ .Values.web.pool | default "edge" | quote }}{{ end }}`
		replicas = "{{ .Values.replicas | default 9 }}"
		hook     = "  annotations: {helm.sh/hook: pre-install}\n"
	)
	namespace := r.sometimes(2, "  namespace: {{ .Release.Namespace }}\n")
	when := func(condition, suffix, metadata string) string {
		return "{{ if " + condition + " }}\n" + deployment(name+"-"+suffix, metadata, replicas, pool) + "{{ end }}\n"
	}
	r.files[folder+"/Chart.yaml"] = "apiVersion: v2\nversion: 1.0.0\nname: " + name + "\n"
	r.files[folder+"/values.yaml"] = "replicas: 1\nweb: {pool: apps, onGPU: false}\n"
	r.files[folder+"/templates/web.yaml"] = when("true", "{{ .Release.Name }}-in-{{ .Release.Namespace }}", namespace)
	r.files[folder+"/templates/hook.yaml"] = when("true", "hook", hook)
	r.files[folder+"/templates/api.yaml"] = when(`.Capabilities.APIVersions.Has "example.com/v1"`, "api", namespace)
	r.files[folder+"/templates/old.yaml"] = when(`semverCompare "<1.21" .Capabilities.KubeVersion.Version`, "old", namespace)
}

func (r *repository) valuesFile(dir string) string {
	name := r.newName("values") + ".yaml"
	r.save(path.Join(dir, name), r.values())
	return name
}

func (r *repository) values() string {
	web := OneOf(r.T, "pool: "+r.pool(), "pool: "+r.pool(), "pool: null", "pool: no", `pool: "no"`, "onGPU: no", "onGPU: yes", `onGPU: "off"`)
	return "web: {" + web + "}\n" + r.sometimes(2, fmt.Sprintf("replicas: %d\n", OneOf(r.T, 2, 3, 4)))
}
