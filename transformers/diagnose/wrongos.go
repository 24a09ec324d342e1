package diagnose

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

var linux = map[string]string{corev1.LabelOSStable: "linux"}

func isWindows(m cluster.Machine) bool {
	return m.Labels[corev1.LabelOSStable] == "windows"
}

// wrongOS takes it that a workload means Linux, unless it says otherwise, or tolerates a Windows node's taint by its name.
// A RuntimeClass that keeps it to Windows says so too.
func wrongOS(p patient) []Problem {
	if !p.isReal() || len(p.rulings) == 0 || p.Template.NodeName != "" || p.Template.OS == string(corev1.Windows) ||
		p.To.NodeRules().Mentions(corev1.LabelOSStable, "beta."+corev1.LabelOSStable, corev1.LabelWindowsBuild) {
		return nil
	}
	isNamed := func(taint corev1.Taint) bool {
		return slices.ContainsFunc(p.To.Tolerations, func(t corev1.Toleration) bool { return t.Key == taint.Key })
	}
	r, windows, others := p.rulings[0], 0, 0
	for i, m := range r.Cluster.Machines {
		switch {
		case !r.Of(i).Admits():
		case !isWindows(m):
			others++
		case !slices.ContainsFunc(m.Taints, isNamed):
			windows++
		}
	}
	if windows == 0 || others == 0 && p.Template.Runtime != "" {
		return nil
	}
	return about(p.Subject, WrongOS, Warning, "names no operating system, and may land on "+counted(windows, "Windows node")+".",
		"Give it a rule with nodeSelector: "+corev1.LabelOSStable+"=linux, or taint those nodes.")
}
