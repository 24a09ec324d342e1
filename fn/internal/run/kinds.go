package run

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/tree"
)

// Kinds lists the kinds that are reached. Given files or directories, it proposes podSpecs rows for their CRDs.
func Kinds(env Env, paths []string) ([]byte, error) {
	if len(paths) == 0 {
		return report.DescribeKinds(), nil
	}
	files, err := tree.Read(paths, nil, env.Stdin)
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
			return nil, fmt.Errorf("%s: %w", tree.Name(f.Path), err)
		}
		objects = append(objects, found...)
	}
	return report.ProposePodSpecs(objects)
}
