package rewrite

import (
	"errors"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/workload"
)

// An objectError comes from an embedded object that was parsed, as against text that could not be.
type objectError struct {
	error
}

// podKey is the sign that a text that can't be parsed, such as a template, was meant to hold a pod.
var podKey = pattern.Lazy(`(?m)\bcontainers"?:`)

// onlyManifests passes over the object's own workloads. A cluster template's objects go to one cluster and its embedded
// manifests to another, so one run never places both.
func (s *Stage) onlyManifests(o matchedObject, found workload.Search, manifests []workload.Manifest) (*yaml.Node, Result, error) {
	root, result, err := s.placeManifests(o, o.Node, manifests)
	if len(found.Workloads) > 0 {
		result.Gaps = append(result.Gaps, o.gap(NotEmbedded))
	}
	return root, result, err
}

// placeManifests places the workloads in the values of a ConfigMap or Secret, which is root so far.
func (s *Stage) placeManifests(o matchedObject, root *yaml.Node, manifests []workload.Manifest) (*yaml.Node, Result, error) {
	var all Result
	for _, m := range manifests {
		all.Rules = append(all.Rules, s.skipOrAcceptRules(o.match)...)
		if o.match.Skip {
			all.Gaps = append(all.Gaps, o.gap(Skipped))
			continue
		}
		text, results, err := s.Edit([]byte(m.Text), m.FirstLine(), func(n *yaml.Node) (*yaml.Node, Result, error) {
			n, result, err := s.object(n, &Holder{o.subject, m.Path.String()})
			if err != nil {
				err = objectError{err}
			}
			return n, result, err
		})
		if _, inObject := errors.AsType[objectError](err); inObject {
			return nil, Result{}, m.Locate(err)
		}
		if err != nil { // its message goes no further: it may quote a Secret
			if podKey().MatchString(m.Text) {
				gap := o.gap(Unparsed)
				gap.Path = m.Path.String()
				all.Gaps = append(all.Gaps, gap)
			}
			continue
		}
		for _, result := range results {
			all.Add(result)
		}
		if root, err = m.Write(root, string(text)); err != nil {
			return nil, Result{}, err
		}
	}
	return root, all, nil
}

// reportManifests finds the embedded workloads that the user did not ask to have placed.
func (s *Stage) reportManifests(o matchedObject, manifests []workload.Manifest) []*Gap {
	var holdings []Holding
	for _, m := range manifests {
		if s.Plan.Mode == plan.Restore && !strings.Contains(m.Text, workload.RecordKey) {
			continue
		}
		_, results, err := s.Edit([]byte(m.Text), 1, s.reportPods)
		holding := Holding{Path: m.Path.String()}
		for _, result := range results {
			for _, held := range result.Gaps {
				holding.Workloads = append(holding.Workloads, held.Source)
			}
		}
		if len(holding.Workloads) > 0 || err != nil && podKey().MatchString(m.Text) {
			holdings = append(holdings, holding)
		}
	}
	if len(holdings) == 0 {
		return nil
	}
	gap := o.gap(Embedded)
	gap.Holdings = holdings
	return []*Gap{gap}
}

// reportPods makes a gap of an object that has pods, and changes nothing.
func (s *Stage) reportPods(n *yaml.Node) (*yaml.Node, Result, error) {
	object, err := workload.ReadObject(n)
	if err != nil || object.IsLocal() || object.IsSkipped() || !s.hasPods(object) {
		return n, Result{}, err
	}
	return n, Result{Gaps: []*Gap{{Subject: Subject{Source: s.source(object)}}}}, nil
}
