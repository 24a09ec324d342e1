package build

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
)

// variables are those that Flux substitutes after a build.
type variables struct {
	values    map[string]string
	areAllSet bool // none may come from an object that is not in the repository
}

func variablesOf(postBuild *yaml.Node, from Object, known []Object) variables {
	v := variables{map[string]string{}, true}
	for _, reference := range yamltree.Items(yamltree.Get(postBuild, "substituteFrom")) {
		source := referredTo(reference, from, known)
		if yamltree.Text(reference, "kind") != "ConfigMap" || source == nil || yamltree.Get(source, "sops") != nil {
			v.areAllSet = false
			continue
		}
		maps.Copy(v.values, yamltree.Texts(yamltree.Get(source, "data")))
	}
	maps.Copy(v.values, yamltree.Texts(yamltree.Get(postBuild, "substitute")))
	return v
}

var variable = regexp.MustCompile(`\$?\$\{([A-Za-z_]\w*)(?::?[=-]([^}]*))?\}`)

// substitute leaves a variable that may be set elsewhere as a placeholder.
func (v variables) substitute(objects []Object, budget *limit.Budget) ([]Object, error) {
	for i, o := range objects {
		const switchKey = fluxKustomize + "/substitute"
		text, err := yaml.NewRNode(o.Node).String()
		isOff := yamltree.Text(o.Node, "metadata", "annotations", switchKey) == "disabled" || yamltree.Text(o.Node, "metadata", "labels", switchKey) == "disabled"
		if err != nil || isOff || !variable.MatchString(text) {
			continue
		}
		filled, err := v.fillIn(text, budget)
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: with its variables substituted, %w", o.File, o.Line, err)
		}
		objects[i] = at(o.Origin, filled)
		objects[i].lacksVariables = slices.ContainsFunc(variable.FindAllString(text, -1), func(reference string) bool { return v.valueOf(reference) == reference })
	}
	return objects, nil
}

// fillIn returns the object of a text with its variables. It stops as soon as the values pass the budget.
// Variables that are passed down can multiply at each step.
func (v variables) fillIn(text string, budget *limit.Budget) (*yaml.Node, error) {
	bytesLeft := budget.BytesLeft()
	filled := []byte(variable.ReplaceAllStringFunc(text, func(reference string) string {
		value := v.valueOf(reference)
		if bytesLeft -= len(value); bytesLeft < 0 {
			return ""
		}
		return value
	}))
	if bytesLeft < 0 {
		return nil, limit.OfOutput()
	}
	if err := budget.Spend(filled); err != nil {
		return nil, err
	}
	parsed, err := stream.Cut(filled, 1).Objects()
	if err != nil || len(parsed) != 1 {
		return nil, errors.New("the object is not valid YAML")
	}
	return parsed[0], budget.SpendParsed(parsed[0])
}

func (v variables) valueOf(reference string) string {
	match := variable.FindStringSubmatch(reference)
	value, isSet := v.values[match[1]]
	switch {
	case strings.HasPrefix(reference, "$$"):
		return reference[1:]
	case !isSet && !v.areAllSet:
		return reference
	}
	return cmp.Or(value, match[2])
}
