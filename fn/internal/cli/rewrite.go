package cli

import (
	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/run"
)

func rewriteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set-placement [flags] [FILE|DIR ...]",
		Short: "Rewrite where workloads may run, for your kind of cluster",
		Long: `set-placement reads what each workload means by its tolerations, affinities and
node selectors, writes that again for a profile, and warns if it won't schedule.
Nothing else in the manifests changes. Of a directory it prints only the manifests,
and of a kustomization what that builds.

It reads stdin by default: plain manifests, or the ResourceList of kustomize or
kpt. There the settings come from a SetPlacement or a ConfigMap, under the flags'
names in camel case.

A STANCE says where a workload may run, relative to the pool of nodes that run
the cluster's controllers: require, prefer, allow, avoid, forbid, or keep (as its
author said).

Exit status: 0 done; 1 an error finding, or a warning under --strict; 2 bad usage,
settings or input.`,
		Example: `  set-placement --profile k0s driver.yaml | kubectl apply -f -
  set-placement --profile kind --diff manifests/
  set-placement --profile kubeadm --in-place manifests/
  set-placement check --live driver.yaml
  set-placement init --profile k0s > placement.yaml
  kpt fn eval --exec set-placement -- profile=k0s`,
		Args:                       rejectMistypedCommand,
		SuggestionsMinimumDistance: 2,
	}
	o := newOptions(cmd)
	cmd.Flags().BoolVar(&o.Write, "in-place", false, "write the files that change, instead of printing")
	o.addDiffFlags("the manifests")
	o.addRunFlags()
	o.runOnManifests(func() error {
		result, err := run.Rewrite(envOf(cmd), run.RewriteRequest{Manifests: o.Manifests, Delivery: o.Delivery})
		return o.deliver(result, err, nil)
	})
	return cmd
}
