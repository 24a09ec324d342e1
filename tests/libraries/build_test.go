package libraries

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFolderIsJudgedAsWhatFluxBuilds(t *testing.T) {
	const (
		nodes = `{apiVersion: v1, kind: Node, metadata: {name: north, labels: {zone: north, disk: ssd}}, status: {allocatable: {cpu: 4}}}
---
{apiVersion: v1, kind: Node, metadata: {name: south, labels: {zone: south, disk: ssd}}, status: {allocatable: {cpu: 4}}}
`
		web = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: default}
spec:
  replicas: ${REPLICAS:=2}
  template:
    spec:
      nodeSelector:
        disk: ${DISK:=ssd}
      containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]
`
		kustomization = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./apps
  targetNamespace: shop
  nameSuffix: -v2
  postBuild:
    substitute: {ZONE: north, REPLICAS: "3"}
  patches:
  - target: {kind: Deployment}
    patch: '- {op: add, path: /spec/template/spec/nodeSelector/zone, value: "${ZONE}"}'
`
	)
	check := []string{"check", "-o", "json", "--nodes", file(t, "nodes.yaml", nodes)}
	built, err := build(t, objectOf(t, kustomization), web)
	must(t, err)
	want := run(t, 0, substitute(t, kustomization, built), check...)
	if !strings.Contains(want, "web-v2") || strings.Contains(want, "south") {
		t.Fatalf("what Flux builds gives\n%s", want)
	}

	t.Chdir(filepath.Dir(file(t, "apps.yaml", kustomization)))
	must(t, os.Mkdir("apps", 0o755))
	must(t, os.WriteFile("apps/web.yaml", []byte(web), 0o644))
	if got := run(t, 0, "", append(check, ".")...); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
