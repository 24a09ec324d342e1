package argocd

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gotemplate"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// This file makes the Applications of an ApplicationSet, from the parameters that its generators give.

type applicationSetSpec struct {
	GoTemplate        bool
	GoTemplateOptions []string
	Generators        []*yaml.Node
	Template          *yaml.Node
	TemplatePatch     string
}

// An applicationSet is an ApplicationSet while it is expanded.
type applicationSet struct {
	manifest.Object
	spec      applicationSetSpec
	env       gitops.Env
	deployer  Deployer
	paths     map[string][]string // of the files and folders below each root
	renderGo  gotemplate.Render   // nil without goTemplate
	budget    limit.Budget
	generated gitops.Generated
}

func (d Deployer) generate(o manifest.Object, env gitops.Env) (gitops.Generated, error) {
	set := &applicationSet{Object: o, spec: manifest.Decode[struct{ Spec applicationSetSpec }](o.Node).Spec, env: env, deployer: d}
	set.paths = map[string][]string{}
	set.generated.TemplateAt = yamltree.Path{}.Join("spec.template")
	var err error
	if set.spec.GoTemplate {
		err = gotemplate.With(env.Scope, func(render gotemplate.Render) error {
			set.renderGo = render
			return set.expand()
		})
	} else {
		err = set.expand()
	}
	return set.generated, err
}

func (set *applicationSet) expand() error {
	names := map[string]bool{}
	for _, generator := range set.spec.Generators {
		template := set.spec.Template
		for _, options := range yamltree.Entries(generator) {
			template = withOverrides(template, yamltree.Get(options, "template"))
		}
		leftOut := len(set.generated.Unreached)
		all, err := set.parametersOf(generator, 0)
		if unreached, is := errors.AsType[unreachedGenerator](err); is {
			set.leaveOut(unreached)
		} else if err != nil {
			return err
		}
		if len(set.generated.Unreached) > leftOut {
			set.noteUnmade(template, generator)
		}
		for _, p := range all {
			application, err := set.application(template, p)
			if err != nil {
				return err
			}
			if name := application.Name(); name == "" || names[name] {
				return fmt.Errorf("it gives an Application the empty or repeated name %q", name)
			}
			names[application.Name()] = true
			set.generated.Objects = append(set.generated.Objects, application)
		}
	}
	return nil
}

func (set *applicationSet) leaveOut(u unreachedGenerator) {
	what := "what the ApplicationSet " + set.Name() + " makes from " + u.what
	set.generated.Unreached = append(set.generated.Unreached, manifest.Unreached{Origin: set.Origin, What: what, Remedy: u.remedy})
}

// withOverrides returns a template with the fields that a generator's own template sets.
func withOverrides(template, own *yaml.Node) *yaml.Node {
	if !yamltree.IsMap(own) {
		if isZero(own) {
			return template
		}
		return own
	}
	for key, value := range yamltree.Entries(own) {
		template = yamltree.With(template, key, withOverrides(yamltree.Get(template, key), value))
	}
	return template
}

func (set *applicationSet) application(template *yaml.Node, p parameters) (manifest.Object, error) {
	node, err := set.render(template, p)
	if err != nil {
		return manifest.Object{}, err
	}
	if set.spec.TemplatePatch != "" {
		text, err := set.render(yamltree.String(set.spec.TemplatePatch), p)
		if err != nil {
			return manifest.Object{}, err
		}
		patches, err := stream.Cut([]byte(text.Value), 1).Objects()
		if err != nil {
			return manifest.Object{}, errors.New("its templatePatch does not give valid YAML")
		}
		if patch := cmp.Or(patches...); yamltree.IsMap(patch) {
			node = mergePatch(node, patch)
		}
	}
	node = yamltree.With(node, "apiVersion", yamltree.String(group+"/v1alpha1"))
	node = yamltree.With(node, "kind", yamltree.String("Application"))
	node = yamltree.Path{}.Join("metadata.namespace").Set(node, yamltree.String(set.Namespace()))
	return manifest.At(set.Origin, node), set.budget.SpendParsed(node)
}

// render returns a copy of a node, with each string and each key rendered by itself. The node may be nil.
func (set *applicationSet) render(n *yaml.Node, p parameters) (*yaml.Node, error) {
	if n == nil || len(p) == 0 {
		return n, nil
	}
	var templates []*yaml.Node
	var clone func(*yaml.Node) *yaml.Node
	clone = func(n *yaml.Node) *yaml.Node {
		copied := *n
		copied.Content = lists.Map(n.Content, clone)
		if isTemplate(n.Value) {
			templates = append(templates, &copied)
		}
		return &copied
	}
	rendered := clone(n)
	texts, err := set.renderTexts(lists.Map(templates, func(n *yaml.Node) string { return n.Value }), p)
	for i, text := range texts {
		templates[i].Value = text
		templates[i].Style = yaml.DoubleQuotedStyle // it stays a string
		err = cmp.Or(err, set.budget.Spend([]byte(text)))
	}
	return rendered, err
}

var placeholder = pattern.Lazy(`\{\{(.*?)\}\}`)

func (set *applicationSet) renderTexts(texts []string, p parameters) ([]string, error) {
	if set.spec.GoTemplate {
		return set.renderGo(gotemplate.Request{Texts: texts, Data: p, Options: set.spec.GoTemplateOptions})
	}
	bytesLeft := set.budget.BytesLeft()
	fill := func(written string) string {
		value, isString := p[strings.TrimSpace(written[2:len(written)-2])].(string)
		if bytesLeft -= len(value); !isString || bytesLeft < 0 {
			return written
		}
		return value
	}
	texts = lists.Map(texts, func(text string) string { return placeholder().ReplaceAllStringFunc(text, fill) })
	if bytesLeft < 0 {
		return nil, limit.OfOutput()
	}
	return texts, nil
}
