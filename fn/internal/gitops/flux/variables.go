package flux

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

type postBuild struct {
	Substitute         map[string]string
	SubstituteFrom     []gitops.Reference
	SubstituteStrategy string
}

// variables are what Flux substitutes after a build.
type variables struct {
	values    map[string]string
	assumed   map[string]bool // the names of the values that an object which is not in the repository may override
	areAllSet bool            // no variable may come from an object that is not in the repository
	isAlways  bool            // Flux substitutes even if there is no variable
}

var variableName = pattern.Lazy(`^[_[:alpha:]][_[:alpha:][:digit:]]*$`)

// checkVariables fails for an entry of postBuild.substitute that the API server refuses.
func checkVariables(substitute *yaml.Node) error {
	for name, value := range yamltree.Entries(substitute) {
		if !yamltree.IsNull(value) && value.ShortTag() != yaml.NodeTagString {
			return fmt.Errorf("postBuild.substitute.%s: want a string. Quotes make it one, but not quotes around a variable", name)
		}
	}
	return nil
}

func (p postBuild) variables(from manifest.Object, known gitops.Catalog, standIns map[string]string) variables {
	v := variables{values: map[string]string{}, assumed: map[string]bool{}, areAllSet: true, isAlways: p.SubstituteStrategy == "Always"}
	for _, reference := range p.SubstituteFrom {
		source := reference.Find(from, known)
		if reference.Kind == "ConfigMap" && source.Node != nil && !source.IsSealed() {
			v.set(manifest.Decode[configMap](source.Node).Data)
			continue
		}
		v.areAllSet = false
		v.overrideBy(source)
		v.set(standIns)
	}
	v.set(p.Substitute)
	return v
}

func (v variables) set(values map[string]string) {
	for name, value := range values {
		v.values[name] = strings.ReplaceAll(value, "\n", "")
		delete(v.assumed, name)
	}
}

// overrideBy takes in a source whose values are not read. Its keys are known if the repository has it, even if it is sealed.
func (v variables) overrideBy(source manifest.Object) {
	if source.Node == nil {
		for name := range v.values {
			v.assumed[name] = true
		}
		return
	}
	keys := manifest.Decode[struct{ Data, StringData *yaml.Node }](source.Node)
	for _, name := range slices.Concat(yamltree.Keys(keys.Data), yamltree.Keys(keys.StringData)) {
		delete(v.values, name)
		delete(v.assumed, name)
	}
}

var (
	// braces finds each expression, which may have another inside. envsubst reads each expression alone, so that a placeholder can stay.
	braces = pattern.Lazy(`\$?\$\{(?:[^{}]|\{[^{}]*\})*\}`)
	// searches matches an expression that replaces or trims, whose work and result grow with the square of a value.
	searches = pattern.Lazy(`\$\{\w+[/#%]`)
)

// maxSearchWork bounds the expressions of one object that replace or trim.
const maxSearchWork = 1 << 28

// checkNames fails as Flux does for a variable that a shell could not have, such as a key of a ConfigMap with a dash.
func (v variables) checkNames() error {
	for _, name := range slices.Sorted(maps.Keys(v.values)) {
		if !variableName().MatchString(name) && !strings.Contains(name, "${") {
			return fmt.Errorf("postBuild: %q is not a valid name for a variable", name)
		}
	}
	return nil
}

// substitute leaves a variable that may be set elsewhere as a placeholder.
func (v variables) substitute(objects []manifest.Object, budget *limit.Budget) ([]manifest.Object, error) {
	if len(v.values) == 0 && v.areAllSet && !v.isAlways { // Flux then fills in no default either
		return objects, nil
	}
	for i, o := range objects {
		if !mayHaveExpression(o.Node) || isSubstitutionOff(o) {
			continue
		}
		text, err := yaml.NewRNode(o.Node).String()
		if err != nil || !braces().MatchString(text) {
			continue
		}
		s := substitution{variables: v, bytesLeft: budget.BytesLeft(), workLeft: maxSearchWork}
		filled, err := s.fillIn(text, budget)
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: with its variables substituted, %w", o.File, o.Line, err)
		}
		objects[i] = manifest.At(o.Origin, filled)
		objects[i].LacksVariables = s.hasPlaceholder
		objects[i].AssumedVariables = s.usedAssumed
	}
	return objects, nil
}

func mayHaveExpression(n *yaml.Node) bool {
	return strings.Contains(n.Value, "${") || slices.ContainsFunc(n.Content, mayHaveExpression)
}

func isSubstitutionOff(o manifest.Object) bool {
	const key = kustomizeGroup + "/substitute"
	type metadata struct{ Annotations, Labels map[string]string }
	m := manifest.Decode[struct{ Metadata metadata }](o.Node).Metadata
	return m.Annotations[key] == "disabled" || m.Labels[key] == "disabled"
}

// A substitution fills in one object. It stops as soon as it passes a bound: variables that are passed down can multiply at each step.
type substitution struct {
	variables
	bytesLeft      int
	workLeft       float64
	hasPlaceholder bool
	usedAssumed    []string // the names of the assumed variables that the object has
	err            error    // of the first expression that is not valid
}

func (s *substitution) isPastBound() bool {
	return s.bytesLeft < 0 || s.workLeft < 0
}

func (s *substitution) fillIn(text string, budget *limit.Budget) (*yaml.Node, error) {
	filled := []byte(braces().ReplaceAllStringFunc(text, s.evaluate))
	if s.isPastBound() {
		return nil, limit.OfOutput()
	}
	if s.err != nil && (len(s.values) > 0 || s.isAlways) {
		return nil, fmt.Errorf("an expression is not valid: %w. Write $${ for a ${ that Flux is to leave alone", s.err)
	}
	if err := budget.Spend(filled); err != nil {
		return nil, err
	}
	parsed, err := stream.Cut(filled, 1).Objects()
	if err != nil || len(parsed) != 1 {
		return nil, errors.New("the object is not valid YAML")
	}
	return helm.WithYAML11Booleans(parsed[0]), budget.SpendParsed(parsed[0])
}

// evaluate returns the value of an expression, or the expression itself if it is not valid or has a variable that is not known.
func (s *substitution) evaluate(expression string) (value string) {
	if strings.HasPrefix(expression, "$$") {
		return expression[1:]
	}
	defer func() { // envsubst panics on a substring whose end overflows
		if recover() != nil {
			value = expression
		}
	}()
	isKnown, isSearch, work := true, searches().MatchString(expression), float64(len(expression))
	value, err := envsubst.Eval(expression, func(name string) (string, bool) {
		text, isSet := s.values[name]
		isKnown = isKnown && (isSet || s.areAllSet)
		if s.assumed[name] && !slices.Contains(s.usedAssumed, name) {
			s.usedAssumed = append(s.usedAssumed, name)
		}
		s.bytesLeft -= len(text)
		if isSearch {
			work *= float64(len(text)+1) * float64(len(text)+1)
			s.workLeft -= work
		}
		if s.isPastBound() {
			return "", true
		}
		return text, true
	})
	if err != nil || !isKnown {
		s.err = cmp.Or(s.err, err)
		s.hasPlaceholder = s.hasPlaceholder || !isKnown
		return expression
	}
	return value
}
