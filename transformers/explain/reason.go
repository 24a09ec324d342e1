package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
)

// This file is the one place that puts the scheduler's reasons into English.

// A clause is one reason, in words.
type clause struct {
	verb    verb // it and rest follow a number of nodes, as in "2 lack the label a=b"
	rest    string
	because string // the same said of the pod, if that reads better
	advice  string // starts with a verb, in lower case
}

// A verb has a form for one node, and one for many.
type verb struct{ one, many string }

var (
	is       = verb{"is", "are"}
	has      = verb{"has", "have"}
	lacks    = verb{"lacks", "lack"}
	doesNot  = verb{"does not", "do not"}
	cannot   = verb{"cannot", "cannot"}
	ofNoNode = verb{} // the reason is the same on any node
)

func (c clause) ofNodes(count int) string {
	if c.verb == ofNoNode {
		return fmt.Sprintf("on %d, %s", count, c.because)
	}
	return fmt.Sprintf("%d %s %s", count, english.Plural(count, c.verb.one, c.verb.many), c.rest)
}

// ofCountedNodes writes "2 nodes lack the label a=b".
func (c clause) ofCountedNodes(count int) string {
	return english.Counted(count, "node") + " " + english.Plural(count, c.verb.one, c.verb.many) + " " + c.rest
}

// because says why one more pod does not run. The nodes that never admit it are named only if there are no others.
func because(rejections []scheduler.Rejection) string {
	telling := slices.DeleteFunc(slices.Clone(rejections), scheduler.Rejection.IsMismatch)
	if len(telling) == 0 {
		clauses, counts := countByClause(rejections)
		return strings.Join(lists.Map(clauses, func(c clause) string { return c.ofCountedNodes(counts[c]) }), ", and ")
	}
	texts := lists.Unique(lists.Map(telling, func(r scheduler.Rejection) string {
		c := clauseOf(r.Reason)
		return cmp.Or(c.because, c.ofCountedNodes(len(r.Nodes)))
	}))
	// A node that is closed only for now is worth a word.
	for _, r := range rejections {
		taints, _ := r.Reason.(scheduler.UntoleratedTaints)
		if r.Reason.Cause() == scheduler.CauseCordoned || len(taints.Taints) > 0 && len(cluster.Lasting(taints.Taints)) == 0 {
			texts = append(texts, clauseOf(r.Reason).ofCountedNodes(len(r.Nodes)))
		}
	}
	return strings.Join(texts, ", and ")
}

// countByClause returns the clauses of some rejections, each once and with its number of nodes.
func countByClause(rejections []scheduler.Rejection) (clauses []clause, counts map[clause]int) {
	counts = map[clause]int{}
	for _, r := range rejections {
		c := clauseOf(r.Reason)
		if counts[c] == 0 {
			clauses = append(clauses, c)
		}
		counts[c] += len(r.Nodes)
	}
	return clauses, counts
}

func clauseOf(reason scheduler.Reason) clause {
	switch reason.Cause() {
	case scheduler.CauseNodeName, scheduler.CauseLabel, scheduler.CauseTaint, scheduler.CauseCordoned:
		return nodeClause(reason)
	case scheduler.CauseVolume:
		return storageClause(reason)
	case scheduler.CauseDevice:
		return deviceClause(reason)
	case scheduler.CauseGroup:
		return groupClause(reason)
	default:
		return neighbourClause(reason)
	}
}

func nodeClause(reason scheduler.Reason) clause {
	switch r := reason.(type) {
	case scheduler.OtherNodeName:
		return clause{verb: is, rest: "not " + r.Name + ", its nodeName", advice: "correct its nodeName, or remove it"}
	case scheduler.MissingLabels:
		return labelClause(r)
	case scheduler.UntoleratedTaints:
		return clause{verb: has, rest: theTaints(r.Taints), advice: taintAdvice(r.Taints)}
	case scheduler.FurtherTaints:
		return clause{verb: has, rest: "other taints", advice: "tolerate the taints of the nodes where it belongs"}
	}
	return clause{verb: is, rest: "cordoned", advice: "keep a cordoned node in use (`kubectl uncordon`), or let the pod run on other nodes too"}
}

func theTaints(taints []corev1.Taint) string {
	return english.Plural(len(taints), "the taint ", "the taints ") + english.Enumerate(cluster.FormatTaints(taints))
}

// taintAdvice never says to tolerate a temporary taint: the pod would be bound to a node that cannot run it.
func taintAdvice(taints []corev1.Taint) string {
	var steps []string
	if lasting := cluster.Lasting(taints); len(lasting) > 0 {
		steps = append(steps, "tolerate "+theTaints(lasting)+" if it belongs on those nodes")
	}
	if startUp := lists.Keep(taints, cluster.IsStartUp); len(startUp) > 0 {
		steps = append(steps, "see that the agent or cloud controller which removes "+theTaints(startUp)+" runs for those nodes")
	}
	if conditions := lists.Keep(taints, func(t corev1.Taint) bool { return cluster.IsPassing(t) && !cluster.IsStartUp(t) }); len(conditions) > 0 {
		steps = append(steps, "bring back the nodes that have "+theTaints(conditions))
	}
	return strings.Join(steps, ", and ")
}

func labelClause(r scheduler.MissingLabels) clause {
	labels := strings.Join(lists.Unique(lists.Map(r.Labels, func(e labelexpr.Expression) string { return labelexpr.Format(e) })), ",")
	switch {
	case len(r.Fields) > 0:
		return clause{verb: doesNot, rest: "have a name that fits its matchFields, " + labelexpr.Format(r.Fields...),
			advice: "correct the node's name in its matchFields"}
	case len(r.Labels) == 0:
		return clause{verb: doesNot, rest: "match any of its terms, which are empty or invalid", advice: "correct its node affinity"}
	case r.AddedBy.Kind != "":
		origin := string(r.AddedBy.Kind) + " " + r.AddedBy.Name
		return clause{verb: lacks, rest: labels + ", which its " + origin + " selects", advice: "add nodes with " + labels + ", or correct the " + origin}
	}
	c := clause{verb: lacks, rest: "the label " + labels, advice: "add nodes that match " + labels + ", or correct its nodeSelector or node affinity"}
	if slices.ContainsFunc(r.Labels, func(e labelexpr.Expression) bool { return !labelexpr.IsLabelRequest(e) }) {
		c.verb, c.rest = doesNot, "match "+labels
	}
	return c
}

func neighbourClause(reason scheduler.Reason) clause {
	switch r := reason.(type) {
	case scheduler.InsufficientResource:
		return roomClause(r)
	case scheduler.PortInUse:
		port := "its host port " + strings.TrimSuffix(r.Port.Number+"/"+r.Port.Protocol, "/TCP")
		return clause{has, port + " held by " + podNames(r.Holders), port + " is held by " + podNames(r.Holders), "add nodes, or change one of the ports"}
	case scheduler.MissingTopologyKey:
		return clause{verb: lacks, rest: "the label " + r.Key + " that its spread needs", advice: "correct the topologyKey, or add nodes that have " + r.Key}
	case scheduler.MaxSkew:
		spread := "its spread over " + r.Key
		return clause{has, "as many of its pods as " + spread + " allows", spread + " allows no more skew", skewAdvice(r)}
	case scheduler.NoPodToJoin:
		where := english.Enumerate(lists.Map(r.Terms, func(t cluster.Term) string { return t.TopologyKey + " with " + describeSelector(t.PodSelector) }))
		return clause{verb: doesNot, rest: "share a " + where + ", as its pod affinity asks",
			advice: "run the pod that it must sit beside on a node that admits both"}
	case scheduler.AntiAffinity:
		return antiAffinityClause(r)
	}
	panic(fmt.Sprintf("no words for %T", reason))
}

func skewAdvice(r scheduler.MaxSkew) string {
	var policies []string
	if r.NeedsTaintsPolicy {
		policies = append(policies, "nodeTaintsPolicy: Honor")
	}
	if r.NeedsAffinityPolicy {
		policies = append(policies, "nodeAffinityPolicy: Honor")
	}
	switch {
	case len(policies) > 0:
		return "give its spread constraints " + english.Enumerate(policies) + ", so that they do not count the nodes that it cannot use"
	case r.LacksDomains:
		return "add nodes with more values of " + r.Key + ", or remove minDomains from that spread"
	case r.HasMinDomains: // which the API server refuses in a preference
		return "add nodes where it has the fewest pods, or remove minDomains and make that spread a preference"
	}
	return "add nodes where it has the fewest pods, or make that spread a preference"
}

func antiAffinityClause(r scheduler.AntiAffinity) clause {
	const advice = "add nodes to spread it over, or make that anti-affinity a preference"
	if r.AreOwn {
		return clause{has, "one of its pods in the same " + r.Key + ", against its anti-affinity", "its anti-affinity allows one pod for each " + r.Key, advice}
	}
	whose, pods := "its anti-affinity", podNames(r.Pods)
	if r.Theirs {
		whose = "their anti-affinity"
	}
	return clause{has, pods + " in the same " + r.Key + ", against " + whose, fmt.Sprintf("it may not share a %s with %s, by %s", r.Key, pods, whose), advice}
}

func roomClause(r scheduler.InsufficientResource) clause {
	if r.Resource == corev1.ResourcePods {
		return clause{has, "no free pod slot", "no pod slot is left", "add nodes"}
	}
	figures := fmt.Sprintf("needs %s of %s; the most any node has free is %s",
		cluster.FormatAmount(r.Resource, r.Requested), r.Resource, cluster.FormatAmount(r.Resource, max(r.MostFree, 0)))
	advice := "lower its request for " + string(r.Resource) + ", or add room"
	if isOnSomeNodesOnly(r.Resource) {
		advice = "add nodes that have " + string(r.Resource) + " free"
	}
	return clause{has, "too little room (it " + figures + ")", "the next pod " + figures, advice}
}

// isOnSomeNodesOnly reports whether a node has a resource only if it was set up for it, so that asking for less is no help.
func isOnSomeNodesOnly(name corev1.ResourceName) bool {
	return cluster.IsExtended(name) || strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

func describeSelector(s cluster.PodSelector) string {
	if len(s.Labels) == 0 {
		return "another pod"
	}
	return "a pod that has " + labelexpr.Format(s.Labels...)
}

func storageClause(reason scheduler.Reason) clause {
	size := func(bytes int64) string { return cluster.FormatAmount(corev1.ResourceStorage, bytes) }
	switch r := reason.(type) {
	case scheduler.UnusableClaim:
		return claimClause(r)
	case scheduler.VolumeOutOfReach:
		volume := "the volume of its claim " + r.Claim + ", which is on nodes with " + describeTerms(r.Reach)
		return clause{is, "out of reach of " + volume, "a pod must be within reach of " + volume,
			"let it run where its volume is, or move the data to a new volume"}
	case scheduler.NoFreeVolume:
		volume := fmt.Sprintf("no free volume of the class %s with %s for its claim %s", r.Class, size(r.Size), r.Claim)
		return clause{has, volume, "there is " + volume, "add such a volume: that class provisions none"}
	case scheduler.TopologyNotAllowed:
		return clause{
			verb: is, rest: fmt.Sprintf("outside the allowedTopologies of the class %s, which its claim %s has: %s", r.Class, r.Claim,
				describeTerms(r.Allowed)),
			advice: "let it run where that class makes volumes, or use a new claim of another class",
		}
	case scheduler.NoStorageCapacity:
		return clause{
			verb: has, rest: fmt.Sprintf("no storage capacity of the class %s for the %s of its claim %s", r.Class, size(r.Size), r.Claim),
			advice: "add storage, or use a new claim that asks for less",
		}
	case scheduler.ClaimInUse:
		return clause{because: fmt.Sprintf("its claim %s is ReadWriteOncePod, and %s has it", r.Claim, r.User), advice: "give each pod a claim of its own"}
	case scheduler.MultiAttach:
		return clause{
			because: fmt.Sprintf("its claim %s is ReadWriteOnce, and the scheduler picks another node than that of %s, which has it", r.Claim, r.User),
			advice:  "give each pod a claim of its own, or keep the pods that share it on one node",
		}
	case scheduler.DiskInUse:
		return clause{verb: has, rest: fmt.Sprintf("a pod that uses its %s disk %s", r.Disk.Type, r.Disk.ID), advice: "give each pod a disk of its own"}
	case scheduler.AttachLimit:
		return clause{verb: cannot, rest: fmt.Sprintf("attach more than %s of %s", english.Counted(r.Limit, "volume"), r.Driver), advice: "add nodes"}
	case scheduler.MissingDriver:
		return clause{verb: lacks, rest: "the CSI driver " + r.Driver + " for its volume", advice: "run that driver's node agent on them"}
	}
	panic(fmt.Sprintf("no words for %T", reason))
}

// claimClause never says to edit a claim, since the API server refuses most changes to its spec.
func claimClause(r scheduler.UnusableClaim) clause {
	state, advice := "", ""
	switch r.State {
	case scheduler.ClaimMissing:
		state, advice = "does not exist", "create the claim, or correct its name"
	case scheduler.ClaimDeleting:
		state, advice = "is being deleted", "create it again once it is gone"
	case scheduler.ClaimLost:
		state, advice = "has lost its volume "+r.Volume, "restore the volume, or create the claim again"
	case scheduler.ClaimVolumeMissing:
		state, advice = "names the volume "+r.Volume+", which does not exist", "create the volume, or create the claim again with the right volumeName"
	case scheduler.ClaimVolumeMismatch:
		state = fmt.Sprintf("names the volume %s, whose %s does not suit it", r.Volume, r.Mismatch)
		advice = "create the claim or the volume again so that they agree"
	case scheduler.ClaimNoDefaultClass:
		state, advice = "names no storage class, and the cluster has no default one", "give the claim a storageClassName, or mark a class as the default"
	case scheduler.ClaimClassMissing:
		state, advice = "names the storage class "+r.Class+", which does not exist", "create the class, or create the claim again with another"
	case scheduler.ClaimNoVolume:
		state = "matches no free volume, and none is provisioned for it"
		advice = "add such a volume, or create the claim again with a class that provisions one"
	}
	return clause{because: "its claim " + r.Claim + " " + state, advice: advice}
}

func groupClause(reason scheduler.Reason) clause {
	start := func(cause, advice string) clause {
		return clause{cannot, "grow: " + cause, cause, advice}
	}
	switch r := reason.(type) {
	case scheduler.GroupLimit:
		kind, limit := "group", cluster.FormatAmount(r.Resource, r.Group.Limits[r.Resource])
		if r.Group.IsNodePool {
			kind = "NodePool"
		}
		if r.Group.IsStatic {
			return start(fmt.Sprintf("the NodePool %s is static, with replicas: %s", r.Group.Name, limit), "raise that NodePool's replicas")
		}
		return start(fmt.Sprintf("the %s %s would pass its limit of %s for %s", kind, r.Group.Name, limit, r.Resource), "raise that limit")
	case scheduler.GroupNotReady:
		return start("the NodePool "+r.Group+" is not ready", "see the conditions in that NodePool's status")
	case scheduler.IgnoredByAutoscaler:
		if r.RestrictedLabel != "" {
			return start("Karpenter starts no node for a pod that names its restricted label "+r.RestrictedLabel, "pick its nodes by another label")
		}
		if r.LowPriority {
			return start("the autoscaler starts no node for a pod of so low a priority", "raise its priority, or add nodes")
		}
		return start("the autoscaler starts no node for a pod that picks nodes by name", "pick its nodes by a label")
	}
	panic(fmt.Sprintf("no words for %T", reason))
}

func describeTerms(terms []corev1.NodeSelectorTerm) string {
	return strings.Join(lists.Map(terms, func(term corev1.NodeSelectorTerm) string {
		return labelexpr.Format(slices.Concat(term.MatchExpressions, term.MatchFields)...)
	}), " or ")
}

// podNames names the first few pods, or their workloads if they are yet to be made.
func podNames(pods []*cluster.Pod) string {
	return english.Enumerate(english.FirstFew(lists.Unique(lists.Map(pods, (*cluster.Pod).String)), 5))
}
