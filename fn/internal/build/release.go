package build

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/source"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

// A Release is a chart as a host would install it.
type Release struct {
	Object
	Name, Namespace string
	Bundle          string     // its name
	Obstacle        *Unreached // if it is not nil, the fields below may be incomplete
	HasDamagedMark  bool       // a file that it is built from has a mark that cannot be undone

	Chart    *values.Chart
	Earlier  []*yaml.Node    // the values that are weaker than Values
	Sources  []values.Source // where the weaker values come from
	Values   *yaml.Node      // those in the object: a map
	ValuesAt yamltree.Path   // where the object has them, or would
	IsText   bool            // as YAML in a string, where a null is kept

	later    *yaml.Node // the values that are stronger
	defaults *yaml.Node // those of Flux's valuesFiles, which take the place of the chart's values.yaml; may be nil
	chart    chartReference
	template source.Template
	layers   []*layer
	index    int // among those of its bundle whose objects have its id
}

// An UnreachedObject is an object that stands for releases which were not built.
type UnreachedObject struct {
	Unreached
	Node *yaml.Node
}

// IsFlux reports whether the release can also take patches.
func (r *Release) IsFlux() bool {
	return r.is(fluxHelm, "HelmRelease")
}

// AsUpgrade returns the release as an upgrade renders it, or nil for Argo CD, which renders every release as an install.
func (r *Release) AsUpgrade() *Release {
	if r.is(argo, "Application") {
		return nil
	}
	upgrade := *r
	upgrade.template.IsUpgrade = true
	return &upgrade
}

// String names its object.
func (r *Release) String() string {
	return path.Join(r.kind(), r.namespace(), r.name())
}

// key is the same for the release in another build of its repository.
func (r *Release) key() string {
	return fmt.Sprint(r.Bundle, " ", r.id(), " ", r.index)
}

// block notes the first reason why the release cannot be rendered.
func (r *Release) block(why, remedy string) {
	if r.Obstacle == nil {
		r.Obstacle = &Unreached{r.Origin, r.String() + ", " + why, remedy}
	}
}

// Explain takes the error of a render for the release's obstacle, and returns nil, if what this run lacks may mend it.
// Else it adds the release's place.
func (r *Release) Explain(err error) error {
	switch {
	case err == nil:
	case errors.Is(err, source.ErrNoHelm):
		r.block("for want of helm", "Install Helm 3 or 4.")
	case strings.Contains(err.Error(), "missing in charts/"):
		r.block("whose chart lacks its dependencies", "Run `helm dependency build` on the chart.")
	case r.lacksVariables && !limit.Is(err):
		r.block("which does not render without the variables that are set in the cluster ("+err.Error()+")", renderByHand)
	default:
		return fmt.Errorf("%s: line %d: %w. To go on with the rest, --exclude this file", r.File, r.Line, err)
	}
	return nil
}

// ApplicationSets returns the bundle's ApplicationSets, whose releases are not known.
func (b *Bundle) ApplicationSets() []UnreachedObject {
	var sets []UnreachedObject
	for _, u := range b.Templated {
		for _, o := range slices.Concat(b.Objects, b.pointers) {
			if o.Origin == u.Origin && o.is(argo, "ApplicationSet") {
				sets = append(sets, UnreachedObject{u, o.Node})
				break
			}
		}
	}
	return sets
}
