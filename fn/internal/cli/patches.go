package cli

import (
	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/run"
)

func patchesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "patches [flags] [FILE|DIR ...]",
		Short: "Give the change as patches, for Flux, Argo CD or kubectl apply -k",
		Long: `patches takes rendered manifests, and prints the change that a rewrite would make
as a kustomize Component, which needs no function.

Each patch first tests the fields that it writes and the rules that gave the class,
so a later version that changes them fails the build. A renamed workload fails
nothing: run with --into FILE --diff --exit-code in CI.

--into builds FILE with the new patches where it can, and fails if one takes no effect.`,
		Example: `  helm template app CHART | set-placement patches --profile k0s --into helmrelease.yaml
  helm template app CHART | set-placement patches --profile k0s --into helmrelease.yaml --diff --exit-code
  set-placement patches --profile k0s driver.yaml > placement/kustomization.yaml`,
	}
	o := newOptions(cmd)
	cmd.Flags().StringVar(&o.into, "into", "",
		"write them into the Flux HelmRelease or Kustomization, FluxInstance, Argo CD Application or kustomization in `FILE`")
	o.addDiffFlags("writing the file of --into")
	o.addChartFlags()
	o.addRunFlags()
	o.hideSettings("reversible", "embedded")
	o.runOnManifests(func() error {
		o.Write = !o.Diff
		result, err := run.Patches(envOf(cmd), run.PatchesRequest{Manifests: o.Manifests, Into: o.into, Diff: o.Diff})
		return o.deliver(result, err, nil)
	})
	return cmd
}
