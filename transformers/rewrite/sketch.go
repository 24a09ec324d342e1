package rewrite

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/workload"
)

// PlaceSketch returns the placement that a rewrite gives a workload of a cluster.
func (s *Stage) PlaceSketch(sketch workload.Sketch) (cluster.PodPlacement, error) {
	object, err := sketch.Object()
	if err != nil {
		return sketch.Placement, err
	}
	_, result, err := s.Object(object)
	if err != nil || result == nil || len(result.Moves) != 1 {
		return sketch.Placement, err
	}
	return cluster.PodPlacement(result.Moves[0].To), nil
}
