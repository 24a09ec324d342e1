package fit

import (
	"placement.fn/set-placement/internal/cluster"
)

// nameGate lets a pod with a nodeName onto that node alone.
func nameGate(c credentials) gate {
	return func(m *cluster.Machine) *Obstacle {
		if c.nodeName == "" || c.nodeName == m.Name && !m.Grows {
			return nil
		}
		return new(say(ByName, "is", "are", "not "+c.nodeName+", its nodeName"))
	}
}
