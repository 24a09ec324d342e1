package workload

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

// Template returns what the workload asks a cluster to run, but for its placement and its demand.
func (w Workload) Template() cluster.Template {
	t := cluster.Template{
		Pod: ReadPod(w.spec()), Kind: w.object.Kind, Part: w.Name, Controller: cluster.Controller(w.Controller), Daemon: w.Daemon,
	}
	t.Replicas, t.Shards, t.Count = w.replicas()
	t.Namespace, t.Name = w.object.Namespace, w.object.Name
	if t.Controller == cluster.Deployment && len(w.items) > 0 { // one of several that the object holds whole
		t.Kind, t.Name = "Deployment", w.items[len(w.items)-1]
	}
	for _, label := range w.addedLabels {
		key, value := w.filled(label.key), w.filled(label.value)
		if value == shardNumber {
			t.ShardLabel = key
			continue
		}
		if t.Marks == nil {
			t.Marks = map[string]string{}
		}
		t.Marks[key] = value
	}
	t.Labels = w.podLabels()
	if len(t.Marks) > 0 || w.Apart != "" {
		t.Labels = labels.Merge(labels.Merge(t.Labels, t.Marks), w.ownLabels())
	}
	for _, claim := range yamltree.Items(yamltree.Get(w.controllerSpec(), "volumeClaimTemplates")) {
		t.ClaimTemplates = append(t.ClaimTemplates, yamltree.Text(claim, "metadata", "name"))
	}
	t.FirstOrdinal, _ = strconv.Atoi(yamltree.Text(w.controllerSpec(), "ordinals", "start")) // none is 0
	t.Operated = !w.Standard || w.controllerSpec() == nil && !w.object.IsNative()
	t.Peak = w.parallelism()
	t.SurgeOnly = w.surgesOnly(t.Replicas)
	return t
}

// controllerSpec returns the map that holds the workload's pod template, if it has one.
func (w Workload) controllerSpec() *yaml.Node {
	if w.At.Last() != "spec" || w.At.Parent().Last() != "template" {
		return nil
	}
	return w.At.Parent().Parent().In(w.object.Node)
}

func (w Workload) podLabels() map[string]string {
	switch {
	case w.Labels != "":
		return yamltree.Texts(w.near(w.Labels))
	case w.At.Last() == "spec" && (len(w.At) > 1 || w.object.IsNative()):
		return yamltree.Texts(yamltree.Get(w.At.Parent().In(w.object.Node), "metadata", "labels"))
	}
	return nil
}

// replicas counts 1 for what is not given, or is a placeholder. The shards are the last factor of a product.
func (w Workload) replicas() (total, shards int, known cluster.Count) {
	count := func(texts ...string) int {
		if n, err := strconv.ParseUint(cmp.Or(texts...), 0, 31); err == nil {
			return int(n)
		}
		if cmp.Or(texts...) != "" {
			known = cluster.Unreadable
		}
		return 1
	}
	if w.Replicas == "" {
		text := cmp.Or(yamltree.Text(w.spec(), "replicas"), yamltree.Text(w.controllerSpec(), "replicas"))
		if text == "" && slices.Contains([]cluster.Controller{cluster.Deployment, cluster.Rollout, cluster.StatefulSet}, cluster.Controller(w.Controller)) {
			return 1, 1, cluster.Unset
		}
		total = count(text)
		return total, 1, known
	}
	total = 1
	for _, factor := range w.replicaFactors {
		shards = count(w.firstValue(factor))
		total = int(min(int64(total)*int64(shards), math.MaxInt32))
	}
	return total, shards, known
}

// parallelism returns how many pods a Job runs at once, or 0 if it does not say.
func (w Workload) parallelism() int {
	most, _ := strconv.Atoi(yamltree.Text(w.controllerSpec(), "parallelism"))
	if completions, err := strconv.Atoi(yamltree.Text(w.controllerSpec(), "completions")); err == nil {
		return min(most, completions)
	}
	return most
}

// surgesOnly reports whether a rolling update may stop no pod before its successor runs.
func (w Workload) surgesOnly(replicas int) bool {
	strategy, surge, unavailable := yamltree.Get(w.controllerSpec(), "strategy"), "25%", "25%"
	limits := yamltree.Get(strategy, "rollingUpdate")
	switch cluster.Controller(w.Controller) {
	case cluster.Deployment:
	case cluster.DaemonSet:
		strategy, surge, unavailable = yamltree.Get(w.controllerSpec(), "updateStrategy"), "0", "1"
		limits = yamltree.Get(strategy, "rollingUpdate")
	case cluster.Rollout:
		// With two full sets of pods, for a switch or for a traffic router, no old pod stops before the new ones run.
		limits = yamltree.Get(strategy, "canary")
		if yamltree.Get(strategy, "blueGreen") != nil || yamltree.Get(limits, "trafficRouting") != nil {
			return true
		}
	default:
		return false
	}
	count := func(key, fallback string, roundUp bool) int {
		amount := intstr.Parse(cmp.Or(yamltree.Text(limits, key), fallback))
		n, err := intstr.GetScaledValueFromIntOrPercent(&amount, replicas, roundUp)
		if err != nil {
			return -1
		}
		return n
	}
	return cmp.Or(yamltree.Text(strategy, "type"), "RollingUpdate") == "RollingUpdate" &&
		count("maxUnavailable", unavailable, w.Daemon) == 0 && count("maxSurge", surge, true) > 0
}

// Demand returns the resources of the workload's pods. An operator may have its own way of writing them, so only in
// Kubernetes' own kinds is a quantity that cannot be read an error.
func (w Workload) Demand() (cluster.Demand, error) {
	var scale Scale
	demand := scale.Demand(w.spec())
	containers := yamltree.Items(yamltree.Get(w.spec(), "containers"))
	isWhole := len(containers) > 0 && !slices.ContainsFunc(containers, func(c *yaml.Node) bool { return yamltree.Text(c, "image") == "" })
	if w.Resources != "" {
		main := scale.requirements(w.near(w.Resources))
		demand.Whole, demand.Containers = corev1.ResourceRequirements{}, append(demand.Containers, cluster.Container{ResourceRequirements: main})
		isWhole = len(main.Requests)+len(main.Limits) > 0
	}
	if !w.object.IsNative() {
		demand.Unknown, scale.Err = scale.Err != nil || !isWhole, nil
	}
	demand.Unknown = demand.Unknown || scale.Placeholder != nil
	return demand, scale.Err
}

// Secrets returns the names of the Secrets that the workload's containers read.
func (w Workload) Secrets() []string {
	var names []string
	for _, name := range yamltree.Items(yamltree.Get(w.spec(), "secrets")) { // as the Prometheus operator lists them
		names = append(names, yamltree.Text(name))
	}
	var collect func(n *yaml.Node)
	collect = func(n *yaml.Node) {
		for key, value := range yamltree.Entries(n) {
			if slices.Contains([]string{"secret", "secretRef", "secretKeyRef", "nodePublishSecretRef"}, key) {
				names = append(names, cmp.Or(yamltree.Text(value, "secretName"), yamltree.Text(value, "name")))
			}
			collect(value)
		}
		for _, item := range yamltree.Items(n) {
			collect(item)
		}
	}
	collect(w.spec())
	return sortedSet(names)
}

// HostPaths returns the paths of its node that the workload mounts.
func (w Workload) HostPaths() []string {
	var paths []string
	for _, volume := range yamltree.Items(yamltree.Get(w.spec(), "volumes")) {
		paths = append(paths, yamltree.Text(volume, "hostPath", "path"))
	}
	return sortedSet(paths)
}

func sortedSet(list []string) []string {
	slices.Sort(list)
	return slices.DeleteFunc(slices.Compact(list), func(text string) bool { return text == "" })
}

// Borrows returns the workload whose pod template an Argo Rollout uses, if it has none, and what it makes of that.
func (o Object) Borrows() (kind, name string, pods cluster.Template) {
	if o.Group != "argoproj.io" || o.Kind != "Rollout" {
		return "", "", pods
	}
	reference := yamltree.Get(o.Node, "spec", "workloadRef")
	if reference == nil {
		return "", "", pods
	}
	w := Workload{Row: NewRow(RowSpec{Controller: string(cluster.Rollout)}), At: yamltree.Path{}.Join("spec.template.spec"), Standard: true, object: o}
	return yamltree.Text(reference, "kind"), yamltree.Text(reference, "name"), w.Template()
}
