package generate

import (
	"fmt"
	"path"
	"strings"

	"pgregory.net/rapid"
)

// FleetChart is the folder of the chart that a Fleet's releases install.
const FleetChart = "charts/app"

// A Fleet is a repository whose clusters share some apps.
type Fleet struct {
	Files    Files
	Clusters []string // each has its Flux Kustomizations or Applications in DeployersOf
}

// DeployersOf returns the file that says what a cluster of a Fleet deploys.
func DeployersOf(cluster string) string {
	return path.Join("clusters", cluster, "apps.yaml")
}

// DrawFleet draws clusters that deploy each app as it is, through a shared overlay, or through an overlay of their own.
func DrawFleet(t *rapid.T) Fleet {
	r := &repository{T: t, files: Files{}}
	fleet := Fleet{Files: r.files, Clusters: []string{"east", "west", "lab"}[:OneOf(t, 1, 2, 2, 3)]}
	isFlux := OneOf(t, true, true, false)
	deployers := map[string][]string{}
	for range OneOf(t, 1, 2, 3) {
		app := r.newName("app")
		base := r.base(app, isFlux)
		sharedOverlay := ""
		for _, cluster := range fleet.Clusters {
			dir := base
			switch OneOf(t, "base", "own", "own", "shared") {
			case "own":
				dir = r.overlay(path.Join("overlays", cluster, app), base)
			case "shared":
				if sharedOverlay == "" {
					sharedOverlay = r.overlay(path.Join("overlays", "shared", app), base)
				}
				dir = sharedOverlay
			}
			patches := r.sometimes(5, "patches:\n"+r.patchOfPlacement())
			if isFlux {
				deployers[cluster] = append(deployers[cluster], fluxKustomization(app, dir, patches))
			} else {
				deployers[cluster] = append(deployers[cluster], argoApplication(cluster, app, dir, patches))
			}
		}
	}
	for _, cluster := range fleet.Clusters {
		r.save(DeployersOf(cluster), strings.Join(deployers[cluster], "---\n"))
	}
	return fleet
}

func argoApplication(cluster, app, dir, patches string) string {
	if patches != "" {
		patches = "kustomize:\n" + indented(2, patches)
	}
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s-%s, namespace: argocd}
spec:
  destination: {name: %[1]s}
  source:
    path: %[3]s
%s`, cluster, app, dir, indented(4, patches))
}

// base draws an app's manifests, and returns their folder.
func (r *repository) base(app string, mayHaveRelease bool) string {
	dir := path.Join("apps", app)
	var names []string
	for range OneOf(r.T, 1, 1, 2) {
		name := r.newName("file") + ".yaml"
		header := r.sometimes(6, "# Made by a tool. DO NOT EDIT.\n")
		r.save(path.Join(dir, name), header+r.placedWorkload()+r.sometimes(3, "---\n"+r.placedWorkload()))
		names = append(names, name)
	}
	if mayHaveRelease && r.oneIn(6) {
		r.save(path.Join(dir, "release.yaml"), r.release())
		names = append(names, "release.yaml")
	}
	r.save(path.Join(dir, "kustomization.yaml"), "resources: ["+strings.Join(names, ", ")+"]\n"+r.sometimes(3, "namespace: "+app+"\n"))
	return dir
}

func (r *repository) overlay(dir, base string) string {
	text := "resources:\n- ../../../" + base + "\n" + r.sometimes(4, "namespace: shop\n") + r.sometimes(5, "namePrefix: pre-\n")
	switch OneOf(r.T, "none", "none", "inline", "file") {
	case "inline":
		text += "patches:\n" + r.patchOfPlacement() + r.sometimes(3, r.patchOfPlacement())
	case "file":
		text += "patches:\n- path: patch.yaml\n  target: {kind: Deployment}\n"
		r.save(path.Join(dir, "patch.yaml"), r.mergePatchOfPlacement())
	}
	r.save(path.Join(dir, "kustomization.yaml"), text)
	return dir
}

const (
	masterSelector = "nodeSelector:\n  node-role.kubernetes.io/master: \"\"\n"
	linuxSelector  = "nodeSelector:\n  kubernetes.io/os: linux  # no Windows\n"
	spotToleration = "tolerations:\n- key: spot\n  operator: Exists\n"
)

// placementFields returns some lines of a pod spec.
func (r *repository) placementFields() string {
	const (
		masterToleration = "tolerations:\n  - {key: node-role.kubernetes.io/master, effect: NoSchedule}\n  - {key: spot, operator: Exists}\n"
		affinity         = "affinity:\n  nodeAffinity:\n    requiredDuringSchedulingIgnoredDuringExecution:\n      nodeSelectorTerms:\n" +
			"      - matchExpressions:\n        - {key: node-role.kubernetes.io/control-plane, operator: %s}\n"
	)
	return OneOf(r.T, "", "", "", masterSelector, linuxSelector, "nodeSelector: {}\n", fmt.Sprintf(affinity, "Exists"), fmt.Sprintf(affinity, "DoesNotExist")) +
		OneOf(r.T, "", "", "", spotToleration, masterToleration, "tolerations: []\n")
}

func (r *repository) placedWorkload() string {
	return fmt.Sprintf(`apiVersion: apps/v1
kind: %s
metadata:
  name: %s
spec:
  selector: {matchLabels: {app: %[2]s}}
  template:
    metadata: {labels: {app: %[2]s}}
    spec:
%s      containers: [{name: main, image: web}]
`, OneOf(r.T, "Deployment", "Deployment", "Deployment", "StatefulSet", "DaemonSet"), r.newName("web"), indented(6, r.placementFields()))
}

func (r *repository) mergePatchOfPlacement() string {
	const header = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: any}\nspec:\n  template:\n    spec:\n"
	return header + indented(6, OneOf(r.T, masterSelector, linuxSelector, spotToleration, "nodeSelector: null\n", "priorityClassName: high\n"))
}

// patchOfPlacement returns an item for a list of patches.
func (r *repository) patchOfPlacement() string {
	text := OneOf(r.T, r.mergePatchOfPlacement(), r.mergePatchOfPlacement(),
		"- op: add\n  path: /spec/template/spec/nodeSelector\n  value:\n    node-role.kubernetes.io/master: \"\"\n",
		"- op: add\n  path: /spec/template/spec/tolerations\n  value: [{key: gpu, operator: Exists}]\n",
		"- op: add\n  path: /spec/template/spec/tolerations\n  value: []\n- op: add\n  path: /spec/template/spec/tolerations/-\n  value: {key: gpu}\n",
	)
	return "- target: {kind: Deployment" + r.sometimes(3, ", name: '.*[02468]'") + "}\n  patch: |\n" + indented(4, text)
}

// release also writes the chart, whose values reach all its placement.
func (r *repository) release() string {
	var fields string
	for _, field := range []string{"nodeSelector", "tolerations", "affinity"} {
		fields += fmt.Sprintf("      {{ with .Values.%s }}%[1]s: {{ toJson . }}{{ end }}\n", field)
	}
	r.files[FleetChart+"/Chart.yaml"] = "apiVersion: v2\nname: app\nversion: 1.0.0\n"
	r.files[FleetChart+"/values.yaml"] = "nodeSelector: {}\ntolerations: []\naffinity: {}\n"
	r.files[FleetChart+"/templates/app.yaml"] = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: '{{ .Release.Name }}'}\n" +
		"spec:\n  template:\n    spec:\n      containers: [{name: main, image: web}]\n" + fields
	return fmt.Sprintf(`apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: %s
spec:
  chart: {spec: {chart: ./%s, sourceRef: {kind: GitRepository, name: flux-system}}}
  values:
    replicas: 2
%s`, r.newName("release"), FleetChart, indented(4, OneOf(r.T, "", linuxSelector, masterSelector)+r.sometimes(2, spotToleration)))
}
