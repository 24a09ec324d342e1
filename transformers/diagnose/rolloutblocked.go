package diagnose

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
)

func (w judgedWorkload) rolloutBlocked() []Problem {
	r := w.results[0]
	advice := "Let the update stop a pod first, with a rollingUpdate.maxUnavailable of 1 or more, or make room for one more pod."
	if r.Workload.Controller == cluster.Rollout {
		advice = "Give it a canary strategy with maxUnavailable: 1 and no trafficRouting, or make room for one more pod."
	}
	switch {
	case r.Blocked:
		problems := about(w.Subject, RolloutBlocked, Warning,
			"starts a rolling update that never ends: no more old pods may stop until a new one runs, and "+causeOf(r.Failure)+".", advice)
		problems[0].Fails = true
		return problems
	case r.NextUpdate != nil:
		return about(w.Subject, RolloutBlocked, Warning,
			"will run, but never finish a rolling update: no old pod may stop until a new one runs, and "+causeOf(r.NextUpdate)+".", advice)
	}
	return nil
}

// causeOf says why a pod does not run, as a clause.
func causeOf(failure *controller.Failure) string {
	switch {
	case failure == nil:
		return "none can"
	case failure.Refusal != nil:
		return describeRefusal(failure.Refusal).cause
	}
	return because(failure.Rejections)
}
