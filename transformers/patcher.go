package transformers

import (
	"cmp"
	"errors"
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/transformers/internal/diagnose"
	"placement.fn/set-placement/transformers/internal/patch"
	"placement.fn/set-placement/transformers/internal/workload"
)

// A Patcher gives a Transformer's changes as JSON 6902 patches, for hosts that run no function.
type Patcher struct {
	transformer *Transformer
	carrier     *patch.Carrier
	file        string
}

// Patcher returns one that writes into the only HelmRelease, Flux Kustomization, Argo CD Application or kustomization
// among the objects of a file. With no file, it writes a kustomize Component.
func (t *Transformer) Patcher(file string, objects []*yaml.Node, hasKustomization func(dir string) (has, found bool)) (*Patcher, error) {
	if t.plan.Embedded {
		return nil, errors.New("a patch cannot reach into the text of an embedded manifest; turn embedded off, or rewrite the manifests")
	}
	if file == "" {
		return &Patcher{t, patch.Component(), ""}, nil
	}
	carrier, err := patch.CarrierIn(file, objects, hasKustomization)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return &Patcher{t, carrier, file}, nil
}

// Place is the Transformer's, but returns the object as it is: the change is in the outcome.
func (p *Patcher) Place(object *yaml.Node) (*yaml.Node, Outcome, error) {
	o, err := workload.ReadObject(object)
	if err != nil {
		return nil, Outcome{}, err
	}
	if o.IsHelmTest() { // its name may be random, and no host installs it
		return object, Outcome{}, nil
	}
	var earlier *yaml.Node
	o.Node, earlier = p.carrier.Unpatched(o)
	placed, outcome, err := p.transformer.Place(o.Node)
	if err != nil {
		return nil, Outcome{}, err
	}
	outcome.change = patch.Between(o, placed, outcome.learned().Moves)
	outcome.change.Applied = earlier
	return object, outcome, nil
}

// Write returns the object that carries the patches, derived as Place's results are, and the review of the run.
func (p *Patcher) Write(inputs []Input) (*yaml.Node, Review, error) {
	var changes []*patch.Change
	for _, input := range inputs {
		for _, outcome := range input.Outcomes {
			if outcome.change != nil && input.PassedOver == "" {
				change := *outcome.change
				change.Subject.Input, changes = input.File, append(changes, &change)
			}
		}
	}
	e := p.transformer.examine(inputs)
	if p.file != "" && len(e.Bundle.Moves) == 0 {
		return nil, Review{}, fmt.Errorf("%s: the input has no workload that can be placed, so its patches stay as they are. "+
			"Check the command that renders the input, and for an operator's resources set operators", p.file)
	}
	written, err := p.carrier.Write(changes)
	if err != nil {
		return nil, Review{}, fmt.Errorf("%s: %w", cmp.Or(p.file, "patches"), err)
	}
	removals := diagnose.Removals(p.file, written.Removed)
	review := reviewOf(e, append(diagnose.Snags(written.Snags), removals...))
	review.Notices = findingsOf(removals)
	return written.Object, review, nil
}
