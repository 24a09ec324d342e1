package gitops_test

import (
	"testing"

	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
)

func TestAFolderIsBuiltAgainIfAnEarlierBuildHasChangedItsSource(t *testing.T) {
	flux := gitopstest.FluxKustomization
	got := gitopstest.Pods(t, gitopstest.Files{
		"prod/all.yaml":   flux("a", "path: a") + "---\n" + flux("b", "path: b") + "---\n" + flux("c", "path: c"),
		"a/pod.yaml":      gitopstest.Pod("a"),
		"c/pod.yaml":      gitopstest.Pod("c"),
		"c/left-out.yaml": gitopstest.Pod("left-out"),
		"b/kustomization.yaml": "{resources: [source.yaml], " +
			"patches: [{target: {name: flux-system}, patch: '- {op: add, path: /spec/ignore, value: left-out.yaml}'}]}",
		"b/source.yaml": "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: flux-system, namespace: flux-system}, spec: {}}",
	}, gitopstest.DestinationAndName)
	if want := "prod:a prod:c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
