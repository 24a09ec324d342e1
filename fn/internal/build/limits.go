package build

import (
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// Limits on what a small repository can ask for.
const (
	maxVisits = 2000 // to kustomizations in one build, since each that names two others doubles the work
	maxPaths  = 5000 // that the objects of one bundle name
	maxLinks  = 1000 // that are followed in one chart
	maxDepth  = 20   // of Flux Kustomizations and Applications that deploy each other
)

// checkCopies fails for an operation that copies what an earlier copy of its patch has added to, which doubles the object.
func checkCopies(operations []*yaml.Node) error {
	var copies []string
	for _, o := range operations {
		if yamltree.Text(o, "op") != "copy" {
			continue
		}
		for _, earlier := range copies {
			if strings.HasPrefix(earlier, yamltree.Text(o, "from")+"/") {
				return fmt.Errorf("line %d: it copies what an earlier operation has copied into, which has no limit", o.Line)
			}
		}
		copies = append(copies, yamltree.Text(o, "path"))
	}
	return nil
}
