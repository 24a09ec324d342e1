//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	overlayNodes = `{apiVersion: v1, kind: Node, metadata: {name: db, labels: {pool: db}}, spec: {taints: [{key: db, effect: NoSchedule}]}, status: {allocatable: {cpu: 4}}}
---
{apiVersion: v1, kind: Node, metadata: {name: worker, labels: {pool: apps}}, status: {allocatable: {cpu: 4}}}
`
	overlayBase = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
`
	overlayPatch = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {nodeSelector: {pool: db}}}}}"
)

// verdictsIn returns the workloads and the codes of the findings in a report.
func verdictsIn(t *testing.T, text string) []string {
	t.Helper()
	var report struct {
		Workloads []struct {
			Kind, Namespace, Name string
			Nodes                 []string
			Replicas, Fit         int
		}
		Findings []struct{ Code string }
	}
	must(t, json.Unmarshal([]byte(text), &report))
	if len(report.Workloads) == 0 {
		t.Fatalf("no workload is in %s", text)
	}
	var verdicts []string
	for _, w := range report.Workloads {
		verdicts = append(verdicts, fmt.Sprintf("%+v", w))
	}
	for _, f := range report.Findings {
		verdicts = append(verdicts, f.Code)
	}
	slices.Sort(verdicts)
	return verdicts
}

func TestAFolderIsJudgedAsWhatKustomizeBuilds(t *testing.T) {
	for name, overlay := range map[string]string{
		"names":       "namespace: shop\nnameSuffix: -v2\nreplicas: [{name: web, count: 9}]",
		"merge patch": "patches: [{path: patch.yaml}]",
		"old patch":   "patchesStrategicMerge: [patch.yaml]",
		"inline":      "patches: [{patch: '" + overlayPatch + "'}]",
		"operations":  "patches: [{path: operations.yaml, target: {kind: Deployment}}]",
		"component":   "components: [../tolerant]\npatches: [{path: patch.yaml}]",
		"transformer": "transformers: [prefix.yaml]",
		"replacement": `configMapGenerator: [{name: pools, literals: [web=apps]}]
replacements:
- source: {kind: ConfigMap, fieldPath: data.web}
  targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.nodeSelector.pool], options: {create: true}}]`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for path, text := range map[string]string{
				"nodes.yaml":              overlayNodes,
				"base/kustomization.yaml": "resources: [web.yaml]",
				"base/web.yaml":           overlayBase,
				"tolerant/kustomization.yaml": `kind: Component
patches:
- target: {kind: Deployment}
  patch: '- {op: add, path: /spec/template/spec/tolerations, value: [{key: db, operator: Exists}]}'`,
				"prod/kustomization.yaml": "resources: [../base]\n" + overlay,
			} {
				writeFile(t, dir, path, text)
			}
			for file, text := range map[string]string{
				"patch.yaml":      overlayPatch,
				"operations.yaml": "- {op: add, path: /spec/template/spec/nodeSelector, value: {pool: gone}}",
				"prefix.yaml":     "{apiVersion: builtin, kind: PrefixTransformer, metadata: {name: a}, prefix: a-, fieldSpecs: [{path: metadata/name}]}",
			} {
				if strings.Contains(overlay, file) {
					writeFile(t, dir, "prod/"+file, text)
				}
			}
			check := []string{"set-placement", "check", "--nodes", "nodes.yaml", "-o", "json"}
			here := shell{t, dir, ""}
			piped, _, _ := shell{t, dir, here.run("kustomize", "build", "prod")}.try(check...)
			built, stderr, _ := here.try(append(check, "prod")...)
			if stderr != "" {
				t.Errorf("it said %s", stderr)
			}
			if got, want := verdictsIn(t, built), verdictsIn(t, piped); !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
