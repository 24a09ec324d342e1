package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/rewrite"
)

// giveSnapshot is the way to have any object of the cluster judged.
const giveSnapshot = "Use --live, or give --nodes the output of `set-placement snapshot`."

// ofWorkloads returns the omission as it is for some of so many workloads.
func (o Unchecked) ofWorkloads(names []string, total int) Unchecked {
	o.Count, o.Workloads = len(names), names
	o.phrase = fmt.Sprintf("%s (%s)", o.What, o.Why)
	if o.Count < total {
		o.phrase = fmt.Sprintf("%s for %s (%s)", o.What, english.Enumerate(english.FirstFew(names, 3)), o.Why)
	}
	return o
}

// uncheckedOfResults returns what was not judged of the workloads on the real cluster.
func uncheckedOfResults(results []simulation.Result) []Unchecked {
	var all []simulation.Unchecked
	names := map[simulation.Unchecked][]string{}
	for _, r := range results {
		for _, u := range r.Unchecked {
			if names[u] == nil {
				all = append(all, u)
			}
			names[u] = append(names[u], r.Workload.ID)
		}
	}
	slices.SortStableFunc(all, func(a, b simulation.Unchecked) int { return cmp.Compare(a.Kind, b.Kind) })
	return lists.Map(all, func(u simulation.Unchecked) Unchecked {
		return describeUnchecked(u).ofWorkloads(names[u], len(results))
	})
}

func describeUnchecked(u simulation.Unchecked) Unchecked {
	omission := func(what, why, remedy string) Unchecked { return Unchecked{What: what, Why: why, remedy: remedy} }
	switch u.Kind {
	case simulation.UncheckedRoom:
		return omission("room", "no allocatable", "Give --nodes the nodes with their status, or give each entry of `nodes` an `allocatable`.")
	case simulation.UncheckedNodeSize:
		return omission("the size of new nodes", "a NodePool's instance types are not known", "Compare the largest requests with what the NodePool may start.")
	case simulation.UncheckedNodeResource:
		return omission(u.Name+" on new nodes", "a NodePool's instance types are not known", "Make sure that the NodePool may start a machine that has it.")
	case simulation.UncheckedNodeZones:
		return omission("the zones of new nodes", "a NodePool does not list them",
			"Give the NodePool a requirement for each topology key, zone and region that its pods name.")
	case simulation.UncheckedRequests:
		return omission("requests", "an operator or a substitution sets them", "Set the resources in the manifest, or name them in the row of `podSpecs`.")
	case simulation.UncheckedOperatorLabels:
		return omission("neighbours", "an operator may add the pod labels that a rule names",
			"Set those labels in the manifest, or as `addedLabels` in a row of `podSpecs`.")
	case simulation.UncheckedReplicas:
		return omission("replicas", "a placeholder, so taken to be 1", "Run set-placement after the substitution.")
	case simulation.UncheckedFurtherPods:
		return omission("further pods", "an autoscaler's minimum or a Job's parallelism is above the replicas", "Check it with that many replicas.")
	case simulation.UncheckedKeptPods:
		return omission("the new template", "its strategy keeps the pods that run", "Check it with a strategy that replaces them.")
	case simulation.UncheckedTemplate:
		return omission("a change of image, variables or the like", "the template cannot be compared with the cluster's, and a change would not go through",
			"Use --live, or take a new snapshot, and check the manifests after any substitution.")
	case simulation.UncheckedPodUpdate:
		return omission("a change of variables, commands or the like", "the Pod exists, and few of its fields can be updated",
			"Try it with `kubectl apply --dry-run=server`.")
	case simulation.UncheckedPodSecurity:
		return omission("Pod Security", "an older snapshot, an operator or a substitution hides the security contexts",
			"Take a new snapshot, or check the pods once they run.")
	case simulation.UncheckedField:
		return omission(u.Name, "not played out", "Check the pods once they run.")
	case simulation.UncheckedNamesake:
		return omission("crowding", "a later workload has the same name", "If they go to different clusters or namespaces, check each by itself.")
	case simulation.UncheckedNamespaces:
		return omission("namespaceSelector", "no namespaces given", "Also give --nodes the output of `kubectl get namespaces -o json`.")
	case simulation.UncheckedLeader:
		return omission("pod affinity", "the pod to sit beside may be running", giveSnapshot)
	case simulation.UncheckedClaims:
		if u.Name == "" {
			return omission("volumes", "its operator makes the claims", "Check the pods once they run.")
		}
		return omission("volumes", "no "+u.Name+" given", giveSnapshot)
	case simulation.UncheckedStorageCapacity:
		return omission("storage capacity", "no CSIStorageCapacity given", "Also give --nodes the output of `kubectl get csistoragecapacities -A -o json`.")
	case simulation.UncheckedAttachLimits:
		return omission("attach limits", "no CSINode given", "Also give --nodes the output of `kubectl get csinodes -o json`.")
	case simulation.UncheckedProvisioner:
		return omission("new volumes", "the provisioner of the class "+u.Name+" must run", "See that the claims are bound once the pods have nodes.")
	case simulation.UncheckedDeviceSelector:
		selector := omission("the devices that the "+u.Name+" selects", "only their driver and count are judged", "Check the pods once they run.")
		selector.isWarning = true
		return selector
	case simulation.UncheckedDeviceCount:
		return omission("the devices of "+u.Name, "they are shared, tainted, not of one node, or not published yet", "Check the pods once they run.")
	case simulation.UncheckedDeviceKind:
		return omission("device claims", "no "+u.Name+" given", giveSnapshot)
	case simulation.UncheckedNewDevices:
		return omission("devices on new nodes", "they have no ResourceSlice yet", "Make sure that those nodes have the devices, and run their driver.")
	case simulation.UncheckedInterceptor:
		return omission(u.Name, "it may change or refuse pods", "Try the manifests, and a pod like theirs, with `kubectl apply --dry-run=server -o yaml`.")
	case simulation.UncheckedAddedSelector:
		return omission("the nodeSelector "+u.Name, "other pods were given it at admission",
			"If a webhook or the cluster's default selector adds it to these pods too, check them with it in a rule's `nodeSelector`.")
	case simulation.UncheckedPendingPods:
		return omission("Pending pods", u.Name+" may take the room first", "Check again once they have nodes.")
	case simulation.UncheckedMissingNode:
		return omission("pods", "their node is not given", giveSnapshot)
	case simulation.UncheckedRuntimeClass:
		return omission("RuntimeClass", u.Name+" not given", giveSnapshot)
	case simulation.UncheckedPriorityClass:
		return omission("PriorityClass", u.Name+" not given", giveSnapshot)
	}
	panic(fmt.Sprintf("no words for %v", u))
}

// uncheckedOfKinds is for the kinds that could concern any workload, and were not given.
func uncheckedOfKinds(c *cluster.Cluster, names []string, kinds ...cluster.Kind) []Unchecked {
	var all []Unchecked
	if !c.Given.Has(cluster.KindPod) {
		all = append(all, Unchecked{What: "running pods", Why: "none given", remedy: giveSnapshot})
	}
	if c.HidesPlugins {
		all = append(all, Unchecked{What: "plugins and webhooks", Why: "an older snapshot hides them", remedy: "Take a new snapshot."})
	}
	const askForRights = "It takes the right to list nodes, and pods in all namespaces; or give --nodes a snapshot from someone who has it."
	switch {
	case c.LacksNodes():
		all = append(all, Unchecked{What: "where pods fit, and whether they would come back", Why: "nodes not listed", remedy: askForRights})
	case c.IsPartial:
		all = append(all, Unchecked{What: "room and neighbours", Why: "pods of other namespaces not listed", remedy: askForRights})
	}
	for _, kind := range kinds {
		if c.IsListed && !c.Given.Has(kind) {
			all = append(all, Unchecked{What: string(kind) + "s", Why: "not listed",
				remedy: "Give --nodes their list too, which takes the right to list them."})
		}
	}
	return lists.Map(all, func(o Unchecked) Unchecked { return o.ofWorkloads(names, len(names)) })
}

// ofClusters returns what was not judged of the workloads, for want of facts about their clusters.
func (r *review) ofClusters() []Unchecked {
	var (
		settled                     []simulation.Result
		onSamples, unnamed, waiting []string
		ofKinds                     []Unchecked
	)
	byCluster := map[*cluster.Cluster][]string{}
	for _, result := range r.results {
		c := result.Real()
		if c == nil {
			if len(result.Clusters) > 0 {
				onSamples = append(onSamples, lists.Map(result.Bundle.Workloads, (*rewrite.Move).String)...)
			}
			continue
		}
		settled = append(settled, result.Settled[0].Results...)
		isNamespaced := len(c.Pods) > 0 || c.Given.Has(cluster.KindClaim)
		for i, m := range result.Bundle.Workloads {
			byCluster[c] = append(byCluster[c], m.String())
			if isNamespaced && m.Namespace == "" {
				unnamed = append(unnamed, m.String())
			}
			if !runsWhole(result.Now[0].Results[i]) && runsWhole(result.Settled[0].Results[i]) {
				waiting = append(waiting, m.String())
			}
		}
	}
	for _, c := range check.RealClusters(r.results) {
		ofKinds = append(ofKinds, uncheckedOfKinds(c, byCluster[c], cluster.KindNamespace, cluster.KindLimitRange, cluster.KindQuota)...)
	}
	total := len(r.Bundle.Workloads)
	whyNoRoom := "no --nodes"
	if r.takesNoCluster {
		whyNoRoom = "samples have none"
	}
	return slices.Concat(uncheckedOfResults(settled), byReason(ofKinds, len(settled)), r.ofPeaks(), []Unchecked{
		Unchecked{What: "room, running pods and volumes", Why: whyNoRoom}.ofWorkloads(onSamples, total),
		Unchecked{What: "namespace", Why: "none named, so taken to be " + cmp.Or(r.Plan.ContextNamespace, metav1.NamespaceDefault),
			remedy: "Set namespace to where the bundle goes."}.ofWorkloads(unnamed, total),
		unjudgedNodes(r.Plan.UnjudgedNodes),
		Unchecked{What: "temporary taints", Why: "pods stay Pending until they are gone",
			remedy: "Check again when every node is ready."}.ofWorkloads(waiting, total),
	})
}

// unjudgedNodes is for the entries of the setting nodes, when a real cluster is given as well.
func unjudgedNodes(names []string) Unchecked {
	u := Unchecked{What: "the nodes in the settings", Count: len(names), Why: "the real cluster takes their place"}
	u.phrase = fmt.Sprintf("%s (%s: %s)", u.What, english.Enumerate(english.FirstFew(names, 3)), u.Why)
	u.remedy = "To add a node or a NodePool to the real cluster, give it to --nodes as an object."
	return u
}

func runsWhole(r simulation.Result) bool {
	return !r.IsShort() && r.Crowded == nil
}

// byReason makes one entry of the entries that differ only in their workloads.
func byReason(all []Unchecked, total int) []Unchecked {
	var merged []Unchecked
	for _, u := range all {
		if i := slices.IndexFunc(merged, func(other Unchecked) bool { return other.What == u.What && other.Why == u.Why }); i >= 0 {
			merged[i].Workloads = slices.Concat(merged[i].Workloads, u.Workloads)
		} else {
			merged = append(merged, u)
		}
	}
	return lists.Map(merged, func(u Unchecked) Unchecked { return u.ofWorkloads(u.Workloads, total) })
}
