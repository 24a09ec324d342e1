package values

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/workload"
)

// includeUpgrade has every render from now on also hold the workloads that only an upgrade renders, or that an upgrade
// places otherwise. A chart that has none is still rendered once for each trial.
func (s *solver) includeUpgrade() error {
	isInValues := func(values *yaml.Node) bool { return values != nil && upgradeFlag().MatchString(workload.Text(values)) }
	if s.RenderUpgrade == nil || !s.Chart.mayTellUpgrades() && !isInValues(s.lower) && !isInValues(s.Own) {
		return nil
	}
	upgrade, err := s.RenderUpgrade(s.Own)
	if err != nil {
		s.upgradeError = err
		return fatal(err)
	}
	installed, upgraded := s.placementsIn(s.first.objects), s.placementsIn(upgrade)
	isSameInBoth := map[string]bool{}
	for id, placements := range upgraded {
		isSameInBoth[id] = slices.EqualFunc(placements, installed[id], isSame)
	}
	if !slices.ContainsFunc(upgrade, func(object *yaml.Node) bool { return upgraded[idOf(object)] != nil && !isSameInBoth[idOf(object)] }) {
		return nil
	}
	renderInstall := s.Render
	s.Render = func(own *yaml.Node) ([]*yaml.Node, error) {
		objects, err := renderInstall(own)
		if err != nil {
			return nil, err
		}
		upgrade, err := s.RenderUpgrade(own)
		workloads := s.placementsIn(upgrade)
		for _, object := range upgrade {
			if id := idOf(object); workloads[id] != nil && !isSameInBoth[id] {
				objects = append(objects, object)
			}
		}
		return objects, err
	}
	s.first = nil
	s.first, err = s.render(s.Own)
	return err
}

// placementsIn returns the placements of each object that has pods. A placement that is out of reach is empty.
func (s *solver) placementsIn(objects []*yaml.Node) map[string][]placement.Placement {
	byID := map[string][]placement.Placement{}
	stage := s.Stage.Beside(objects)
	for _, object := range objects {
		_, result, _ := stage.Object(object) // the render that holds the object reports its error
		if result == nil || len(result.Moves)+len(result.Gaps) == 0 {
			continue
		}
		placements := make([]placement.Placement, len(result.Moves)+len(result.Gaps))
		for i, m := range result.Moves {
			placements[i] = m.Current
		}
		byID[idOf(object)] = placements
	}
	return byID
}

func idOf(object *yaml.Node) string {
	return yamltree.Text(object, "kind") + "/" + yamltree.Text(object, "metadata", "namespace") + "/" + yamltree.Text(object, "metadata", "name")
}

var upgradeFlag = pattern.Lazy(`IsUpgrade|IsInstall`)

// mayTellUpgrades reports whether a template names Helm's flags for an upgrade, or may take a template from another file.
func (c *Chart) mayTellUpgrades() bool {
	for _, text := range c.Templates {
		if upgradeFlag().MatchString(text) || strings.Contains(text, "tpl") && strings.Contains(text, ".Files") {
			return true
		}
	}
	for _, subchart := range c.Subcharts {
		if subchart.mayTellUpgrades() {
			return true
		}
	}
	return false
}
