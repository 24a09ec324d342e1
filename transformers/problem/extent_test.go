package problem

import "testing"

func TestWhenAProblemHasGrown(t *testing.T) {
	pods := func(cluster string, fit, replicas int) Extent {
		return Extent{Pods: []PodCount{{cluster, fit, replicas}}}
	}
	for name, c := range map[string]struct {
		before, now Extent
		want        bool
	}{
		"the same":               {pods("a", 2, 5), pods("a", 2, 5), false},
		"more pods fit":          {pods("a", 2, 5), pods("a", 3, 5), false},
		"fewer pods fit":         {pods("a", 2, 5), pods("a", 1, 5), true},
		"a smaller share fits":   {pods("a", 2, 5), pods("a", 2, 6), true},
		"fewer pods, and all":    {pods("a", 2, 5), pods("a", 1, 1), false},
		"on another cluster":     {pods("a", 0, 1), pods("b", 0, 1), true},
		"it counts more objects": {Extent{Count: 1}, Extent{Count: 2}, true},
	} {
		if got := c.now.Exceeds(c.before); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
