package run

import (
	"sync"

	"placement.fn/set-placement/fn/internal/fetch"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/tree"
)

// tools keep the work of a run, so that a second state of its repository repeats nothing that is the same.
type tools struct {
	remotes     *fetch.Store
	workers     *kustomize.Pool
	charts      *helm.Cache
	config      configFile // of --config, which may be a pipe
	workingTree tree.Tree  // is set once the run has a copy of its repository
}

// withTools returns the manifests with the tools of their run.
func (m Manifests) withTools(env Env) Manifests {
	if m.tools != nil {
		return m
	}
	m.dumpsRead = &sync.Map{}
	m.tools = &tools{
		remotes: &fetch.Store{Scope: env.scope(), Pull: m.Pull}, workers: kustomize.NewPool(env.scope()), charts: &helm.Cache{},
		config: namedConfig(env, m.Config),
	}
	return m
}
