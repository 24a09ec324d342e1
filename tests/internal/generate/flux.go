package generate

import (
	"fmt"
	"path"
	"strings"

	"pgregory.net/rapid"
)

// The places that `flux bootstrap` has written to in a FluxRepository.
const (
	FluxRoot = "clusters/prod"
	FluxSync = FluxRoot + "/flux-system/gotk-sync.yaml"
)

// FluxRepository draws a cluster with nested Flux Kustomizations. It has only what `flux build --dry-run` builds as the
// controllers do: no substituteFrom, no .sourceignore above a Kustomization's path, and no ignored file in a kustomization.
func FluxRepository(t *rapid.T) Files {
	r := &repository{T: t, files: Files{}}
	r.save(FluxRoot+"/flux-system/kustomization.yaml", "resources: [gotk-sync.yaml]\n")
	r.save(FluxSync, fluxKustomization("flux-system", FluxRoot, r.sometimes(3, "patches:\n"+r.patchOfKustomizations())))
	r.save(FluxRoot+"/web.yaml", deployment("web", "", "1", "apps"))
	for range OneOf(t, 1, 2, 3) {
		r.save(path.Join(FluxRoot, r.newName("sync")+".yaml"), r.deployedFolder(1))
	}
	return r.files
}

func fluxKustomization(name, dir, settings string) string {
	return fmt.Sprintf(`apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: %s, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  path: %s
%s`, name, dir, indented(2, settings))
}

// deployedFolder draws a folder, and returns the Flux Kustomization that deploys the folder.
func (r *repository) deployedFolder(depth int) string {
	name := r.newName("app")
	dir := "apps/" + name
	hasVariables := r.oneIn(2)
	if r.oneIn(2) {
		r.kustomizeFolder(dir, depth, hasVariables)
	} else {
		r.plainFolder(dir, depth, hasVariables)
	}
	settings := r.sometimes(3, "targetNamespace: "+OneOf(r.T, "shop", "data")+"\n") +
		r.sometimes(5, "namePrefix: flux-\n") +
		r.sometimes(5, "nameSuffix: -prod\n") +
		r.sometimes(3, "patches:\n"+r.patch(r.poolOrVariable())+r.sometimes(3, r.patchOfKustomizations()))
	if r.oneIn(3) {
		missing := OneOf(r.T, "]\n", "]\n", ", ../../components/gone]\nignoreMissingComponents: true\n")
		settings += "components: [../../" + r.component() + missing
	}
	if hasVariables {
		pool := OneOf(r.T, r.pool(), r.pool(), "${POOL:=edge}", "$${POOL}", `"d\nb"`, OneOf(r.T, "'no'", "'\"no\"'", "'1'", "'db # a comment'"))
		settings += fmt.Sprintf("postBuild:\n  substitute:\n    POOL: %s\n    COUNT: '%d'\n    EMPTY: ''\n", pool, OneOf(r.T, 2, 3))
	} else {
		settings += r.sometimes(4, "postBuild: {substitute: {}}\n")
	}
	return fluxKustomization(name, OneOf(r.T, "./"+dir, dir, "./"+dir+"/", "/"+dir), settings)
}

// patchOfKustomizations returns an item for a list of patches, which changes the Flux Kustomizations of the apps.
func (r *repository) patchOfKustomizations() string {
	spec := OneOf(r.T, "targetNamespace: patched\n", "postBuild: {substitute: {POOL: gpu, COUNT: '9'}}\n", "patches:\n"+r.patch(r.pool()))
	text := "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: any}\nspec:\n" + indented(2, spec)
	return "- target: {kind: Kustomization, name: '.*app.*'}\n  patch: |\n" + indented(4, text)
}

func (r *repository) poolOrVariable() string {
	return OneOf(r.T, r.pool(), r.pool(), r.pool(), "${POOL:=apps}", `"${POOL:=db}"`, "${UNSET:=db}", "${EMPTY:-edge}", "${UNSET:=${POOL:=gpu}}",
		"x${POOL:0:0}", "${UNSET}apps", "apps${POOL/*/-db}", "A${POOL^^}", "$${POOL}", "$POOL", OneOf(r.T, "apps", "db", "edge", "${POOL's}"))
}

// manifest returns workloads, or a Flux Kustomization.
func (r *repository) manifest(depth int, hasVariables bool) string {
	if depth < 3 && r.oneIn(5) {
		return r.deployedFolder(depth + 1)
	}
	first := r.workload(hasVariables)
	switch OneOf(r.T, "one", "one", "one", "two", "list") {
	case "two":
		return "---\n# two workloads\n" + first + "---\n---\n" + r.workload(hasVariables)
	case "list":
		return "apiVersion: v1\nkind: List\nitems:\n- " + strings.TrimSpace(indented(2, first)) + "\n"
	}
	return first
}

func (r *repository) workload(hasVariables bool) string {
	metadata := r.sometimes(3, "  namespace: shop\n") + r.sometimes(3, "  labels: {tier: back}\n")
	replicas := "1"
	if r.oneIn(8) {
		metadata += "  annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}\n"
	} else if hasVariables {
		replicas = OneOf(r.T, "1", "${COUNT}", `"${COUNT}"`, "${UNSET:=4}")
	}
	return deployment(r.newName("web"), metadata, replicas, r.poolOrVariable())
}

// kustomizeFolder draws a folder with a kustomization, and a manifest that the kustomization does not list.
func (r *repository) kustomizeFolder(dir string, depth int, hasVariables bool) {
	resources := OneOf(r.T, "web.yaml", "web.yml", ".web.yaml", "web.txt")
	r.save(path.Join(dir, resources), r.manifest(depth, hasVariables))
	if r.oneIn(4) {
		r.save(dir+"/unlisted.yaml", r.workload(false))
	}
	if r.oneIn(3) {
		r.kustomizeFolder(dir+"/base", depth, hasVariables)
		resources += ", base"
	}
	text := "resources: [" + resources + "]\n" + r.transformations()
	if r.oneIn(4) {
		text += "components: [" + strings.Repeat("../", strings.Count(dir, "/")+1) + r.component() + "]\n"
	}
	r.save(path.Join(dir, OneOf(r.T, "kustomization.yaml", "kustomization.yaml", "kustomization.yml", "Kustomization")), text)
}

// plainFolder draws a folder without a kustomization.
func (r *repository) plainFolder(dir string, depth int, hasVariables bool) {
	r.save(dir+"/first.yaml", r.manifest(depth, hasVariables))
	for range OneOf(r.T, 0, 1, 2, 4) {
		name := OneOf(r.T, "", "", "more/", ".hidden/", "drafts/", "more/drafts/") + OneOf(r.T, "", "", ".", "draft-") + r.newName("file")
		r.save(path.Join(dir, name+OneOf(r.T, ".yaml", ".yaml", ".yml", ".yaml.off", ".YAML")), r.workload(hasVariables))
	}
	if r.oneIn(4) {
		r.kustomizeFolder(path.Join(dir, OneOf(r.T, "built", "drafts/built", ".built")), depth, hasVariables)
	}
	if r.oneIn(4) {
		r.files[dir+"/pod.json"] = `{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "json"}, "spec": {"template": {"spec": {}}}}`
	}
	if r.oneIn(4) {
		r.files[dir+"/empty.yaml"] = OneOf(r.T, "", "# nothing yet\n", "---\n")
	}
	if r.oneIn(20) { // Flux refuses these files
		r.files[dir+"/notes.yaml"] = OneOf(r.T, "replicaCount: 2\n", "apiVersion: v1\nkind: ConfigMap\n", "- a list\n", "a: [b\n", "{{ template }}\n")
	}
	if r.oneIn(2) {
		patterns := OneOf(r.T, "drafts/\n", "/drafts/\n", "# drafts\ndraft-*\n", "file*.yml\n", "**/drafts/**\n", "*file*\n!draft-*\n", ".file*\n.hidden/\n")
		r.files[dir+OneOf(r.T, "", "", "/more")+"/.sourceignore"] = patterns
	}
}

// component draws a kustomize Component, and returns its folder.
func (r *repository) component() string {
	dir := "components/" + r.newName("component")
	text := "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches:\n" + r.patch(r.poolOrVariable())
	r.save(dir+"/kustomization.yaml", text)
	return dir
}
