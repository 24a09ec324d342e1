package diagnose

import (
	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
)

// wrongOS fails the check only if no node that admits the workload has the system that its spec.os names.
func wrongOS(m check.Move) []problem.Problem {
	if windows := m.WindowsNodes(); windows > 0 {
		return problem.About(m.Subject, finding.WrongOS, finding.Warning,
			"names no operating system, and may land on "+english.Counted(windows, "Windows node")+".",
			"Give it a rule with `nodeSelector: "+corev1.LabelOSStable+"=linux`, or taint those nodes.")
	}
	taking, refusing := m.NodesByOS()
	if refusing == 0 {
		return nil
	}
	name := m.Workload.Spec.OS
	selector := corev1.LabelOSStable + "=" + name
	advice := "Give it a rule with nodeSelector: " + selector + "."
	if taking == 0 {
		advice = "Add nodes with " + selector + " and select them, or correct its os.name."
	}
	cause := "has os.name: " + name + ", which the scheduler does not read, and may land on " + english.Counted(refusing, "node") + " whose kubelet refuses it."
	problems := problem.About(m.Subject, finding.WrongOS, finding.Warning, cause, advice)
	problems[0].StopsPods = taking == 0 && m.Pods.On[0].Replicas > 0
	return problems
}
