package explain

import (
	"fmt"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/shell"
	"placement.fn/set-placement/transformers/check"
)

func rolloutBlocked(on check.OnCluster, start string, failure *controller.PodFailure) Wording {
	return Wording{Cause: start + " until a new one runs, and " + causeOf(failure) + ".", Advice: rolloutAdvice(on, failure)}
}

// rolloutAdvice advises to stop a pod first only where that was tried, and the update ended.
func rolloutAdvice(on check.OnCluster, failure *controller.PodFailure) string {
	const orMakeRoom = ", or make room for one more pod."
	switch {
	case !on.MayStopFirst:
		return strings.TrimSpace(adviceOnFailure(on, failure) + " Do not let the update stop a pod first: the pod that replaces it would not start.")
	case on.Workload.Controller == cluster.Rollout:
		return "Give it a canary strategy with maxUnavailable: 1 and no trafficRouting" + orMakeRoom
	case on.Workload.Daemon:
		return "Let the update stop a pod first, with a rollingUpdate.maxUnavailable of 1 and a maxSurge of 0" + orMakeRoom
	}
	return "Let the update stop a pod first, with a rollingUpdate.maxUnavailable of 1 or more" + orMakeRoom
}

func adviceOnFailure(on check.OnCluster, failure *controller.PodFailure) string {
	switch {
	case failure == nil:
		return ""
	case failure.Refusal != nil:
		return describeRefusal(failure.Refusal).advice
	}
	return advice(on, failure.Rejections)
}

func awaitsOldPods(pods []*cluster.Pod) Wording {
	names := lists.Map(pods, func(pod *cluster.Pod) string { return pod.Name })
	state := "not ready"
	if pods[0].Node == "" {
		state = "Pending"
	}
	return Wording{
		Cause: fmt.Sprintf("does not get its new template: a StatefulSet in order replaces no pod while %s is %s.", names[0], state),
		Advice: fmt.Sprintf("After the apply, delete %s: `%s`.", english.Plural(len(pods), "that pod", "the pods that are not ready"),
			deleteCommand("pod", pods[0].Namespace, names...)),
	}
}

func deleteCommand(kind, namespace string, names ...string) string {
	return fmt.Sprintf("kubectl delete %s %s -n %s", strings.ToLower(kind), strings.Join(lists.Map(names, shell.Word), " "), shell.Word(namespace))
}
