package kustomize

import (
	"cmp"
	"runtime"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"placement.fn/set-placement/internal/parallel"
)

// kustomizationsPerWorker take about as long to look through as a worker takes to warm up.
const kustomizationsPerWorker = 40

// WarmUp starts the workers for a repository while its roots are looked for. Each applies a merge patch, for which kustomize loads the
// schemas of Kubernetes. That would otherwise hold up the first builds, for which all other builds wait.
func (p *Pool) WarmUp(kustomizations int) error {
	workers := min(kustomizations/kustomizationsPerWorker, runtime.GOMAXPROCS(0))
	return cmp.Or(parallel.Map(make([]struct{}, workers), func(struct{}) error { return p.patchAPod() })...)
}

// patchAPod does not ask the cache, which would have only one worker build.
func (p *Pool) patchAPod() error {
	files := filesys.MakeFsInMemory()
	podErr := files.WriteFile("/pod.yaml", []byte("{apiVersion: v1, kind: Pod, metadata: {name: a}}"))
	kustomizationErr := files.WriteFile("/kustomization.yaml", []byte("{resources: [pod.yaml], patches: [{path: pod.yaml}]}"))
	built, _, err := p.run(order{Dir: "/"}, job{files: files, root: "/", dir: "/"})
	if built.BuildError != "" {
		return built.BuildError
	}
	return cmp.Or(podErr, kustomizationErr, err)
}
