package workload

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// Kustomization reads the object if it is a kustomization, Flux's or kustomize's own. A kustomization file may name no kind.
func (o Object) Kustomization() (k kustomization.Kustomization, isOne bool) {
	switch {
	case o.Group == "kustomize.toolkit.fluxcd.io":
		return kustomization.Parse(Text(yamltree.Get(o.Node, "spec"))), true
	case o.Group == "kustomize.config.k8s.io" || o.Kind == "":
		return kustomization.Parse(Text(o.Node)), true
	}
	return k, false
}

// Text returns a node as YAML, with its comments, or "" if it is missing.
func Text(n *yaml.Node) string {
	if n == nil {
		return ""
	}
	text, _ := yaml.Marshal(n) // it was parsed
	return string(text)
}

// NamesPlacement reports whether the text of a patch has the name of a placement field in it.
func NamesPlacement(patch string) bool {
	return slices.ContainsFunc(fieldNames, func(name string) bool { return strings.Contains(patch, name) })
}

// wholeField finds a placement field as a key of a strategic merge patch, or at the end of a JSON 6902 operation's path.
var wholeField = pattern.Lazy(`(?m)(^[^#\n]*[ {,"]|^)(` + strings.Join(fieldNames, "|") + `)"?:|` +
	`path"?: *["']?\S*/(` + strings.Join(fieldNames, "|") + `)["'\s,}]`)

// SetsPlacement reports whether a patch of either type sets a whole placement field.
func SetsPlacement(patch string) bool {
	return wholeField().MatchString(patch)
}
