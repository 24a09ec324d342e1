package explain

import (
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/internal/shell"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/check"
)

// This file words the waits for plugins. The cause is told once, by the plugin that has it.

func pluginFault(f check.Fault) (w Wording) {
	on := f.On[0]
	switch {
	case f.Kind == check.PluginAbsent:
		w = Wording{Cause: describeRole(on.Absence.Need) + ", and " + describeAbsence(on.Absence) + ".", Advice: adviceOnAbsence(on.Absence)}
		w.Cause += consequence(on.Absence.Wait, on.Waiting)
	case on.Blockage.IsToldElsewhere:
		return waitsForAnother(on.Blockage)
	default:
		w = Wording{Cause: describeChain(on.Blockage) + consequence(simulation.Wait{}, on.Waiting), Advice: adviceOnChain(on.Blockage)}
	}
	w.IsCause = true
	if f.IsFromCold {
		w.Cause = "would keep a new cluster from starting: it " + w.Cause
	}
	return w
}

// waitsForAnother has the same words for all the workloads that wait for one plugin, so that they are one entry.
func waitsForAnother(b *simulation.Blockage) Wording {
	wait := b.Waits[0]
	if wait.IsRisk {
		return Wording{Cause: "may be bound where it never starts, since " + wait.Plugin.ID + " does not provide " + needName(wait.Need) + " there."}
	}
	return Wording{Cause: "waits for " + describeWait(wait) + "."}
}

// describeRole says what a plugin does.
func describeRole(need cluster.Need) string {
	switch need.Kind {
	case cluster.NeedCloud:
		return "initializes nodes"
	case cluster.NeedTaintRemover:
		return "removes the taint " + need.Name
	default:
		return "provides " + needName(need)
	}
}

func needName(need cluster.Need) string {
	switch need.Kind {
	case cluster.NeedNetwork:
		return "the pod network"
	case cluster.NeedCloud:
		return "the initialization of nodes"
	case cluster.NeedVolumes:
		return "the volumes of " + need.Name
	case cluster.NeedProvisioner:
		return "new volumes of " + need.Name
	case cluster.NeedAttacher:
		return "the attaching of volumes of " + need.Name
	case cluster.NeedDevices:
		return "a device plugin"
	case cluster.NeedWebhook:
		return "the webhook behind the Service " + need.Name
	case cluster.NeedDNS:
		return "cluster DNS"
	case cluster.NeedOperator:
		return "the operator of " + need.Name
	case cluster.NeedTaintRemover:
		return "the removal of the taint " + need.Name
	}
	panic(fmt.Sprintf("no words for %v", need))
}

// describeWait follows "waits for".
func describeWait(wait simulation.Wait) string {
	plugin := "no plugin in sight"
	if wait.Plugin != nil {
		plugin = "only " + wait.Plugin.ID
	}
	if wait.Plugin != nil && wait.Waiter != nil && wait.Plugin.ID == wait.Waiter.ID {
		plugin = "only it"
	}
	if wait.Taint != nil {
		return "the taint " + wait.Taint.Key + " to go, which " + plugin + " removes"
	}
	what := needName(wait.Need)
	if wait.Resource != "" {
		what = string(wait.Resource) + " from a device plugin"
	}
	return what + ", which " + plugin + " provides"
}

// describeChain writes who waits for what, up to the cause.
func describeChain(b *simulation.Blockage) string {
	first := b.Waits[0]
	start := "waits"
	if first.Taint == nil && len(first.Nodes) > 0 {
		start = "waits on " + nodeNames(first.Nodes)
	}
	if first.IsRisk {
		start = "may be bound to " + nodeNames(first.Nodes) + ", where it waits"
	}
	sentences := []string{start + " for " + describeWait(first) + "."}
	for _, wait := range b.Waits[1:] {
		sentences = append(sentences, wait.Waiter.ID+" waits for "+describeWait(wait)+".")
	}
	if b.Absence != nil {
		sentences = append(sentences, b.Absence.Plugin.ID+" "+describeAbsence(b.Absence)+".")
	}
	return strings.Join(sentences, " ")
}

func describeAbsence(a *simulation.Absence) string {
	where := ""
	if a.IsOfAgent() {
		where = " on " + nodeNames(a.Nodes)
	}
	switch {
	case a.Unready != nil:
		return "has a pod that is not ready, on " + a.Unready.Node
	case a.Refusal != nil || len(a.Rejections) > 0:
		return "gets no pod" + where + ": " + causeOf(&a.PodFailure)
	}
	return "has no pod" + where
}

// consequence says what follows from a plugin that does not start.
func consequence(wait simulation.Wait, waiting int) string {
	var effects []string
	if wait.Taint != nil && wait.Waiter == nil {
		effects = append(effects, english.Counted(len(wait.Nodes), "node")+" never "+english.Plural(len(wait.Nodes), "becomes", "become")+" ready")
	}
	if users := len(wait.Users); users > 0 {
		effects = append(effects, english.Counted(users, "pod")+" that "+english.Plural(users, "runs", "run")+" there would not start again")
	} else if wait.IsLost {
		effects = append(effects, "no new pod would start there")
	}
	if waiting > 0 {
		effects = append(effects, english.Counted(waiting, "workload")+" "+english.Plural(waiting, "waits", "wait"))
	}
	if len(effects) == 0 {
		return ""
	}
	return " And so " + english.Enumerate(effects) + "."
}

func adviceOnAbsence(a *simulation.Absence) string {
	if a.Unready != nil {
		return "See why with `kubectl describe pod " + shell.Join(a.Unready.Name, "-n", a.Unready.Namespace) + "`."
	}
	if a.Refusal != nil {
		return describeRefusal(a.Refusal).advice
	}
	if taints := a.UntoleratedTaints(); len(taints) > 0 {
		return "Let " + a.Plugin.ID + " tolerate " + english.Enumerate(cluster.FormatTaints(taints)) + "."
	}
	if slices.ContainsFunc(a.Rejections, scheduler.Rejection.IsMismatch) {
		return "Correct the nodeSelector or node affinity of " + a.Plugin.ID + ", so that it runs there."
	}
	return "Get " + a.Plugin.ID + " running there."
}

// adviceOnChain breaks a deadlock where that is safest: at a cloud controller or a webhook.
func adviceOnChain(b *simulation.Blockage) string {
	if b.Absence != nil {
		return adviceOnAbsence(b.Absence)
	}
	last := b.Waits[len(b.Waits)-1]
	if last.Plugin == nil {
		return "Install the plugin that provides " + needName(last.Need) + " on " + nodeNames(last.Nodes) + ", or keep the pods off there."
	}
	if last.Need.Kind == cluster.NeedWebhook {
		return "Leave the namespace " + last.Plugin.Namespace + " out of the webhook's namespaceSelector, or run several replicas on different nodes."
	}
	isOfCloud := func(wait simulation.Wait) bool {
		return wait.Waiter != nil && wait.Waiter.Spec.Plugin.Meets(cluster.Need{Kind: cluster.NeedCloud})
	}
	if i := slices.IndexFunc(b.Waits, isOfCloud); i >= 0 {
		last = b.Waits[i]
	}
	var steps []string
	if !last.Waiter.Spec.HostNetwork && (isOfCloud(last) || last.Need.Kind == cluster.NeedNetwork) {
		steps = append(steps, "use the host's network")
	}
	if taints := cluster.TaintsToPassFirst(last.Waiter, last.Taints); len(taints) > 0 {
		steps = append(steps, "tolerate "+english.Enumerate(cluster.FormatTaints(taints)))
	}
	if last.Need.Kind == cluster.NeedDNS {
		steps = append(steps, "have the dnsPolicy Default")
	}
	if len(steps) == 0 {
		return "Let " + last.Waiter.ID + " start without " + needName(last.Need) + "."
	}
	return "Let " + last.Waiter.ID + " " + english.Enumerate(steps) + "."
}

func nodeNames(nodes []*cluster.NodeInfo) string {
	return english.Enumerate(english.FirstFew(lists.Unique(lists.Map(nodes, func(node *cluster.NodeInfo) string {
		if node.Group != nil {
			return "the new nodes of " + node.Group.Name
		}
		return node.Name
	})), 3))
}
