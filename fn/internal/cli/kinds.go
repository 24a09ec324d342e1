package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/repository"
)

func kindsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "kinds [CRD ...]",
		Short: "List the kinds that are reached, or print podSpecs rows for CRDs",
		Long: `kinds lists the kinds that are reached: always, or with the setting operators.

Given files or directories with CustomResourceDefinitions in them, or - for stdin,
it reads their schemas and prints a podSpecs block for you to review.`,
		Example: `  set-placement kinds
  kubectl get crd widgets.example.com -o yaml | set-placement kinds - >> placement.yaml`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return write(cmd.OutOrStdout(), report.DescribeKinds())
			}
			rows, err := proposeRows(cmd, paths)
			if err != nil {
				return err
			}
			return write(cmd.OutOrStdout(), rows)
		},
	}
}

func proposeRows(cmd *cobra.Command, paths []string) ([]byte, error) {
	files, err := repository.Read(paths, nil, cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	var objects []*yaml.Node
	for _, f := range files {
		if f.Kind != "" {
			continue
		}
		found, err := f.Objects()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", repository.Name(f.Path), err)
		}
		objects = append(objects, found...)
	}
	return report.ProposePodSpecs(objects)
}
