package diagnose

import (
	"placement.fn/set-placement/internal/cluster"
)

func rolloutBlocked(p patient) []Problem {
	if len(p.rulings) == 0 || len(p.rulings[0].Stuck) == 0 {
		return nil
	}
	stuck, mend := p.rulings[0].Stuck, "Set its rollingUpdate.maxUnavailable to 1"
	if p.Template.Controller == cluster.Rollout {
		mend = "Give it a canary strategy with maxUnavailable: 1 and no trafficRouting"
	}
	return about(p.Subject, RolloutBlocked, Warning,
		"will install but never finish a rolling update: "+because(stuck)+", every node that fits is taken, and the update may stop no pod.",
		mend+", or "+p.ways(stuck)+".")
}
