package edit

import (
	"slices"
	"sync"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/transformers/values"
)

// A chartSurvey tells the charts that may deploy more, so that a variant renders no other chart. It is safe for concurrent use.
type chartSurvey struct {
	answers     *sync.Map // each func() bool, by the chart's helm.Reference
	onlyFolders bool      // it opens only the charts in the repository, and knows of others what an earlier survey has found
}

func newChartSurvey() chartSurvey {
	return chartSurvey{answers: &sync.Map{}}
}

// withoutPulling returns the survey for the releases that a run was not given.
func (s chartSurvey) withoutPulling() chartSurvey {
	s.onlyFolders = true
	return s
}

// mayDeployMore reports whether a release's chart has a template for a deployer's object.
func (s chartSurvey) mayDeployMore(e *gitops.Expansion, release *gitops.Release) bool {
	_, isKnown := s.answers.Load(release.ChartReference)
	if release.Obstacle != nil || s.onlyFolders && !isKnown && release.ChartReference.Path == "" {
		return false
	}
	answer, _ := s.answers.LoadOrStore(release.ChartReference, sync.OnceValue(func() bool {
		probe := gitops.Release{ChartReference: release.ChartReference}
		err := e.OpenChart(&probe) // opening the release's chart tells of an error
		return err == nil && probe.Chart != nil && hasTemplateFor(e.DeployingKinds(), probe.Chart)
	}))
	return answer.(func() bool)()
}

// kindInTemplate matches a kind that a template spells out.
var kindInTemplate = pattern.Lazy(`(?m)^\s*kind:\s*["']?(\w+)["']?\s*$`)

func hasTemplateFor(kinds []string, chart *values.Chart) bool {
	for _, template := range chart.Templates {
		for _, match := range kindInTemplate().FindAllStringSubmatch(template, -1) {
			if slices.Contains(kinds, match[1]) {
				return true
			}
		}
	}
	for _, subchart := range chart.Subcharts {
		if hasTemplateFor(kinds, subchart) {
			return true
		}
	}
	return false
}
