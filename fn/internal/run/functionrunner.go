package run

import (
	"placement.fn/set-placement/fn/internal/stream"
)

// A functionRunner is the program that sent a ResourceList. It is known only by what it leaves on the items.
// The zero value stands for a shell or Helm, which send plain streams.
type functionRunner struct {
	*stream.ResourceList
}

func (r functionRunner) sentList() bool {
	return r.ResourceList != nil
}

// replacesSource reports whether the runner writes the output over the files that it read, as kpt does.
// kustomize invents paths, but only for items that it also gives an id of its own.
func (r functionRunner) replacesSource() bool {
	if !r.sentList() {
		return false
	}
	paths, _ := r.Mention("config.kubernetes.io/path")
	ids, _ := r.Mention("kustomize.config.k8s.io/id")
	return paths > ids
}

// showsResults reports whether the runner is kpt, which shows stderr too, so that a finding sent both ways would show
// twice. kustomize never sends an empty list: it puts the config in it.
func (r functionRunner) showsResults() bool {
	if !r.sentList() {
		return false
	}
	_, items := r.Mention("")
	return items == 0 || r.replacesSource()
}
