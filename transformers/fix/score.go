package fix

import (
	"cmp"

	"placement.fn/set-placement/transformers/check"
)

// A score is how one workload fares in a run.
type score struct {
	alone, together int // its pods that get a node
	victims         int
	uncoveredNodes  int  // that lack its pod, if it is a DaemonSet
	fails           bool // it has a fault that stops pods
	isCrowded       bool
	pluginGuess     *guess // what to try next, if it is a plugin that fails
}

// scoreOf counts the pods that a running workload gains or loses, so that a trial which leaves it out and a trial which
// leaves it be are alike.
func scoreOf(pods check.Pods) score {
	s := score{fails: pods.StopsPodsInModel()}
	for _, on := range pods.On {
		s.add(score{
			alone:     on.Fit - on.Running - len(on.Narrowed),
			together:  on.AmongOthers().Fit - on.Running,
			victims:   len(on.Victims),
			isCrowded: on.Crowded != nil,
		})
		if on.Workload.Daemon {
			s.uncoveredNodes += on.AmongOthers().Replicas - on.AmongOthers().Fit
		}
	}
	return s
}

func (s *score) add(other score) {
	s.alone += other.alone
	s.together += other.together
	s.victims += other.victims
	s.uncoveredNodes += other.uncoveredNodes
	s.fails = s.fails || other.fails
	s.isCrowded = s.isCrowded || other.isCrowded
	s.pluginGuess = cmp.Or(s.pluginGuess, other.pluginGuess)
}

func (s score) isWorseThan(before score) bool {
	hasFewerPods := s.alone < before.alone || s.together < before.together || s.uncoveredNodes > before.uncoveredNodes
	return hasFewerPods || s.victims > before.victims || s.fails && !before.fails
}
