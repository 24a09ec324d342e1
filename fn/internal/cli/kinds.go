package cli

import (
	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/run"
)

func kindsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "kinds [CRD ...]",
		Short: "List the kinds that are reached, or print podSpecs rows for CRDs",
		Long: `kinds lists the kinds that are reached: always, or with the setting operators.

Given files or directories with CustomResourceDefinitions in them, or - for stdin,
it reads their schemas and prints a podSpecs block for you to review.`,
		Example: `  set-placement kinds
  kubectl get crd widgets.example.com -o yaml | set-placement kinds - >> placement.yaml`,
	}
	o := newOptions(cmd)
	o.addFilenameFlag()
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		paths, err := o.pathsWith(args)
		if err != nil {
			return err
		}
		text, err := run.Kinds(envOf(cmd), paths)
		return printText(cmd, text, err)
	}
	return cmd
}
