package run

import (
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/policy"
	"placement.fn/set-placement/transformers/rewrite"
)

// A PolicyRequest asks for an admission policy.
type PolicyRequest struct {
	Sources
	Scope       policy.Options
	CommandLine string // for the policy's first comment
}

// Policy returns the policy's YAML, and the findings that hold for all the pods that it will place.
func Policy(env Env, r PolicyRequest) (Result, error) {
	if err := r.guardStdin(); err != nil {
		return Result{}, err
	}
	var s settings
	s.load(env, r.Sources)
	d, err := s.PolicyDestination(r.Scope)
	if err != nil {
		return Result{}, err
	}
	if r.Scope.APIVersion == "" {
		if r.Scope.APIVersion, err = s.policyVersion(env, r.Sources); err != nil {
			return Result{}, err
		}
	}
	r.Scope.Profile = s.Settings.Profile
	text, err := policy.Write(d.Plan, r.Scope)
	if err != nil {
		return Result{}, err
	}
	findings, err := judgePolicy(d, r.Scope)
	return Result{
		Findings: findings, Told: findings, Gate: finding.Gate{Strict: s.Settings.Strict, JudgesPods: true},
		Output: [][]byte{[]byte("# Made by: " + r.CommandLine + "\n" + text)},
	}, err
}

// policyVersion returns the version of the policy's API that the real cluster has.
func (s *settings) policyVersion(env Env, from Sources) (string, error) {
	server, err := s.server(env, from)
	if err != nil {
		return "", err
	}
	return policy.APIVersionFor(server.Version, server.APIs)
}

// judgePolicy tries the policy on made-up workloads, and on the cluster's own pods if they are given.
func judgePolicy(d check.Destination, scope policy.Options) ([]finding.Finding, error) {
	madeUp, err := policy.Trials(d.Plan)
	if err != nil {
		return nil, err
	}
	findings := diagnose.ReviewPolicy(check.Recount(d.With(bundle.New(bundle.Input{Results: []*rewrite.Result{{Moves: madeUp}}}))))
	if d.Real() == nil || len(d.Real().Pods) == 0 {
		return findings, nil
	}
	placed, err := policy.PlaceRunning(d.Plan, scope, d.Real())
	if err != nil {
		return nil, err
	}
	return append(findings, diagnose.ReviewStranding(d.Plan, check.NewlyStranded(d, placed))...), nil
}
