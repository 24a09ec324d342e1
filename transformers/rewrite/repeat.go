package rewrite

import (
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/transformers/plan"
)

// A Repeat rewrites one of an input's objects again, with another plan. It is safe for concurrent use.
type Repeat func(p *plan.Plan, object int) (*Result, error)

// RepeatOf returns the Repeat for some objects. They are read when it is first called, which most runs never do.
func (s *Stage) RepeatOf(read func() ([]*yaml.Node, error)) Repeat {
	read = sync.OnceValues(read)
	return func(p *plan.Plan, object int) (*Result, error) {
		objects, err := read()
		if err != nil {
			return nil, err
		}
		other := *s
		other.Plan = p
		_, result, err := other.Object(objects[object])
		return result, err
	}
}
