package plugin

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

//go:embed plugins.yaml
var data []byte

// A table is plugins.yaml, which describes its keys.
type table struct {
	Plugins         []entry  `json:"plugins"`
	Sidecars        patterns `json:"sidecars"`
	DriverFlags     []string `json:"driverFlags"`
	DriverVariables []string `json:"driverVariables"`
}

// known panics on a fault in the embedded data, which the tests read.
var known = sync.OnceValue(func() *table {
	t, err := readTable()
	if err != nil {
		panic(fmt.Sprintf("embedded file plugins.yaml: %v", err))
	}
	return t
})

// Preload reads the embedded data now, and not when it is first needed.
func Preload() {
	known()
}

func readTable() (*table, error) {
	parsed, err := yaml.Parse(string(data))
	if err != nil {
		return nil, err
	}
	root, err := yamltree.Resolved(parsed.YNode())
	if err != nil {
		return nil, err
	}
	return yamltree.Decode[*table](root)
}

type entry struct {
	Provides    []string         `json:"provides"`
	Needs       []string         `json:"needs"`
	Makes       cluster.NeedKind `json:"makes"`
	OwnNodeOnly bool             `json:"ownNodeOnly"`
	When        []*sign          `json:"when"`
	Unless      []*sign          `json:"unless"`
}

func (e entry) matches(t *traits) bool {
	holds := func(s *sign) bool { return s.holdsFor(t) }
	return slices.ContainsFunc(e.When, holds) && !slices.ContainsFunc(e.Unless, holds)
}

func (e entry) addTo(p *cluster.Plugin) {
	p.Makes = cmp.Or(p.Makes, e.Makes)
	for _, text := range e.Provides {
		provide(p, parseNeed(text), e.OwnNodeOnly)
	}
	for _, text := range e.Needs {
		p.Needs = append(p.Needs, parseNeed(text))
	}
}

type sign struct {
	Daemon      bool     `json:"daemon"`
	HostNetwork bool     `json:"hostNetwork"`
	Name        patterns `json:"name"`
	Label       []string `json:"label"`
	Container   patterns `json:"container"`
	Image       patterns `json:"image"`
	Repository  patterns `json:"repository"`
	Command     patterns `json:"command"`
	Flag        patterns `json:"flag"`
	HostPath    patterns `json:"hostPath"`
}

func (s *sign) holdsFor(t *traits) bool {
	return (!s.Daemon || t.isDaemon) &&
		(!s.HostNetwork || t.hostNetwork) &&
		(s.Name == nil || s.Name.match(t.name)) &&
		(s.Label == nil || slices.ContainsFunc(s.Label, t.hasLabel)) &&
		s.Container.admit(t.containers) &&
		s.Image.admit(t.images) &&
		s.Repository.admit(t.repositories) &&
		s.Command.admit(t.commands) &&
		s.Flag.admit(t.flags) &&
		s.HostPath.admit(t.hostPaths)
}

// patterns may each start or end with *, which stands for any text. Every pod of a dump meets them, so they are no regular expressions.
type patterns []string

// admit reports whether there is no pattern, or a text matches.
func (p patterns) admit(texts []string) bool {
	return p == nil || slices.ContainsFunc(texts, p.match)
}

func (p patterns) match(text string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		fixed, isOpenAtStart := strings.CutPrefix(pattern, "*")
		fixed, isOpenAtEnd := strings.CutSuffix(fixed, "*")
		switch {
		case isOpenAtStart && isOpenAtEnd:
			return strings.Contains(text, fixed)
		case isOpenAtStart:
			return strings.HasSuffix(text, fixed)
		case isOpenAtEnd:
			return strings.HasPrefix(text, fixed)
		}
		return text == fixed
	})
}
