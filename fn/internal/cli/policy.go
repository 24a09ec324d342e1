package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"placement.fn/set-placement/fn/internal/run"
	"placement.fn/set-placement/internal/shell"
)

func policyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "policy [flags]",
		Short: "Print an admission policy, for pods that are made at run time",
		Long: `policy prints a MutatingAdmissionPolicy and its binding. With them the API server
places each new pod and DaemonSet as a rewrite would, with no webhook or image.

It needs a scope: --namespace or --all-namespaces. Running pods are not moved.
Given a cluster, it fails if a pod that runs would then stay Pending.
A policy's name follows from its scope, so one with other settings replaces it.`,
		Example: `  set-placement policy --profile kind --namespace apps | kubectl apply -f -
  set-placement policy --config placement.yaml --all-namespaces --api-version v1beta1`,
		Args: rejectArguments,
	}
	o := newOptions(cmd)
	var request run.PolicyRequest
	scope := &request.Scope
	cmd.Flags().StringArrayVarP(&scope.Namespaces, "namespace", "n", nil, "place the pods of the namespace `NAME`; repeatable")
	cmd.Flags().BoolVarP(&scope.AllNamespaces, "all-namespaces", "A", false, "place the pods of every namespace but kube-system, unless --namespace names it")
	cmd.Flags().StringVar(&scope.APIVersion, "api-version", "",
		"the `VERSION` of the policy's API: v1 from Kubernetes 1.36, or v1beta1 for 1.34 and 1.35 (default: the cluster's, or else v1)")
	o.addRunFlags()
	o.hideSettings("reversible", "embedded", "operators")
	cmd.RunE = func(*cobra.Command, []string) error {
		if err := o.guardReportFile(nil); err != nil {
			return err
		}
		request.Sources = o.Sources
		request.CommandLine = commandLine(cmd)
		result, err := run.Policy(envOf(cmd), request)
		return o.deliver(result, err, nil)
	}
	return cmd
}

// commandLine returns the command with the flags that it was given, on one line.
func commandLine(cmd *cobra.Command) string {
	words := []string{cmd.CommandPath()}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			switch flag.NoOptDefVal {
			case "":
				words = append(words, "--"+flag.Name, shell.Word(value))
			case value:
				words = append(words, "--"+flag.Name)
			default:
				words = append(words, "--"+flag.Name+"="+value)
			}
		}
	})
	return strings.Join(words, " ")
}
