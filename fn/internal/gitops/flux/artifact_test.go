package flux_test

import (
	"testing"

	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
)

func TestThePathOfAnExternalArtifact(t *testing.T) {
	const (
		content    = "{from: '@repo/apps/web/**', to: '@artifact/web/'"
		isDeployed = ".:shop/web"
		isLeftOut  = "apps/web:web"
	)
	for copies, want := range map[string]string{
		content + "}": isDeployed,
		"{from: '@repo/apps/web/', to: '@artifact/'}":                              isDeployed,
		"{from: '@repo/apps/web/', to: '@artifact/web/'}":                          isDeployed,
		content + ", exclude: [pod.yaml]}":                                         isLeftOut,
		content + "}, {from: '@repo/prod/pod.yaml', to: '@artifact/web/pod.yaml'}": isLeftOut,
	} {
		got := gitopstest.Pods(t, gitopstest.Files{
			"apps/web/kustomization.yaml": "resources: [pod.yaml]",
			"apps/web/pod.yaml":           gitopstest.Pod("web"),
			"generator.yaml": "{apiVersion: source.extensions.fluxcd.io/v1beta1, kind: ArtifactGenerator, metadata: {name: all}, spec: " +
				"{sources: [{alias: repo, kind: GitRepository, name: flux-system}], artifacts: [{name: web, copy: [" + copies + "]}]}}",
			"sync.yaml": "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: web}, " +
				"spec: {sourceRef: {kind: ExternalArtifact, name: web}, path: ./web, targetNamespace: shop}}",
		}, gitopstest.DestinationAndName)
		if got != want {
			t.Errorf("%s: got %s, want %s", copies, got, want)
		}
	}
}
