package run

import (
	"placement.fn/set-placement/fn/internal/stream"
)

// A functionRunner is the program that sent a ResourceList. It is known only by what it leaves on the items.
// The zero value stands for a shell or Helm, which send plain streams.
type functionRunner struct {
	*stream.ResourceList

	replacesSource bool // it writes the output over the files that it read, as kpt does
}

// runnerOf takes nil for a plain stream. kustomize invents paths, but only for items that it also gives an id of its own.
func runnerOf(list *stream.ResourceList) functionRunner {
	if list == nil {
		return functionRunner{}
	}
	paths := list.CountMentions("config.kubernetes.io/path")
	return functionRunner{list, paths > 0 && paths > list.CountMentions("kustomize.config.k8s.io/id")}
}

func (r functionRunner) sentList() bool {
	return r.ResourceList != nil
}

// showsResults reports whether the runner is kpt, which shows stderr too, so that a finding sent both ways would show
// twice. kustomize never sends an empty list: it puts the config in it.
func (r functionRunner) showsResults() bool {
	return r.replacesSource || r.sentList() && r.CountMentions("") == 0
}
