package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/simulation"
)

// giveSnapshot is the way to have any object of the cluster judged.
const giveSnapshot = "Use --live, or give --nodes the output of `set-placement snapshot`."

// ofWorkloads returns the omission as it is for some of so many workloads.
func (o Omission) ofWorkloads(names []string, total int) Omission {
	o.Count, o.Workloads = len(names), names
	o.phrase = fmt.Sprintf("%s (%s)", o.What, o.Why)
	if o.Count < total {
		o.phrase = fmt.Sprintf("%s for %s (%s)", o.What, enumerate(firstFew(names, 3)), o.Why)
	}
	return o
}

// omissionsOf returns what was not judged of the workloads on the real cluster.
func omissionsOf(results []simulation.Result) []Omission {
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
	return each(all, func(u simulation.Unchecked) Omission { return describeUnchecked(u).ofWorkloads(names[u], len(results)) })
}

func describeUnchecked(u simulation.Unchecked) Omission {
	omission := func(what, why, remedy string) Omission { return Omission{What: what, Why: why, remedy: remedy} }
	switch u.Kind {
	case simulation.UncheckedRoom:
		return omission("room", "no allocatable", "Give --nodes the nodes with their status, or give each entry of `nodes` an `allocatable`.")
	case simulation.UncheckedNodeSize:
		return omission("the size of new nodes", "a NodePool's instance types are not known", "Compare the largest requests with what the NodePool may start.")
	case simulation.UncheckedNodeResource:
		return omission(u.Name+" on new nodes", "a NodePool's instance types are not known", "Make sure that the NodePool may start a machine that has it.")
	case simulation.UncheckedNodeZones:
		return omission("the zones of new nodes", "a NodePool does not list them", "Give the NodePool a requirement for each topology key, zone and region that its pods name.")
	case simulation.UncheckedRequests:
		return omission("requests", "an operator or a substitution sets them", "Set the resources in the manifest, or name them in the row of `podSpecs`.")
	case simulation.UncheckedOperatorLabels:
		return omission("neighbours", "an operator may add the pod labels that a rule names", "Set those labels in the manifest, or as `addedLabels` in a row of `podSpecs`.")
	case simulation.UncheckedReplicas:
		return omission("replicas", "a placeholder, so taken to be 1", "Run set-placement after the substitution.")
	case simulation.UncheckedFurtherPods:
		return omission("further pods", "an autoscaler's minimum or a Job's parallelism is above the replicas", "Check it with that many replicas.")
	case simulation.UncheckedKeptPods:
		return omission("the new template", "its strategy keeps the pods that run", "Check it with a strategy that replaces them.")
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
	case simulation.UncheckedMissingNode:
		return omission("pods", "their node is not given", giveSnapshot)
	case simulation.UncheckedRuntimeClass:
		return omission("RuntimeClass", u.Name+" not given", giveSnapshot)
	case simulation.UncheckedPriorityClass:
		return omission("PriorityClass", u.Name+" not given", giveSnapshot)
	}
	panic(fmt.Sprintf("no words for %v", u))
}

// omissionsOfKinds is for the kinds that could concern any workload, and were not given.
func omissionsOfKinds(c *cluster.Cluster, names []string, kinds ...cluster.Kind) []Omission {
	var omissions []Omission
	if !c.Given.Has(cluster.KindPod) {
		omissions = append(omissions, Omission{What: "running pods", Why: "none given", remedy: giveSnapshot})
	}
	for _, kind := range kinds {
		if c.IsListed && !c.Given.Has(kind) {
			omissions = append(omissions, Omission{What: string(kind) + "s", Why: "not listed", remedy: "Give --nodes their list too, which takes the right to list them."})
		}
	}
	return each(omissions, func(o Omission) Omission { return o.ofWorkloads(names, len(names)) })
}

// ofCluster returns the omissions that count workloads.
func (r *review) ofCluster() []Omission {
	workloads := r.Bundle.Workloads
	namesOf := func(holds func(i int) bool) []string {
		var names []string
		for i, m := range workloads {
			if holds(i) {
				names = append(names, m.String())
			}
		}
		return names
	}
	all := namesOf(func(int) bool { return true })
	if !r.isReal() {
		return []Omission{Omission{What: "room, running pods and volumes", Why: "no --nodes"}.ofWorkloads(all, len(all))}
	}
	c, now, settled := r.Plan.Real, r.now[0].Results, r.settled[0].Results
	isNamespaced := len(c.Pods) > 0 || c.Given.Has(cluster.KindClaim)
	unnamed := namesOf(func(i int) bool { return isNamespaced && workloads[i].Namespace == "" })
	waiting := namesOf(func(i int) bool {
		return (now[i].IsShort() || now[i].Crowded != nil) && !settled[i].IsShort() && settled[i].Crowded == nil
	})
	return slices.Concat(omissionsOf(settled), omissionsOfKinds(c, all, cluster.KindNamespace, cluster.KindLimitRange, cluster.KindQuota), []Omission{
		Omission{What: "namespace", Why: "none named, so taken to be default", remedy: "Set namespace to where the bundle goes."}.ofWorkloads(unnamed, len(all)),
		Omission{What: "temporary taints", Why: "pods stay Pending until they are gone", remedy: "Check again when every node is ready."}.ofWorkloads(waiting, len(all)),
	})
}
