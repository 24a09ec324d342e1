package workload

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

// Describe returns what the workload asks a cluster to run, but for its placement and its resources.
func (w Workload) Describe() cluster.Workload {
	spec := w.controllerSpec()
	d := cluster.Workload{
		APIVersion: w.object.APIVersion, Kind: w.object.Kind, Namespace: w.object.Namespace, Name: w.object.Name, Owner: w.object.Owner(),
		Controller: cluster.Controller(w.Controller), Daemon: w.Daemon, RunsApart: w.object.isHook() || yamltree.IsTrue(spec, "suspend"),
		Spec: ReadPodSpec(w.spec()), Parallelism: w.parallelism(),
		Operated: !w.Standard || spec == nil && !w.object.IsNative(),
	}
	d.Replicas, d.Shards, d.ReplicaSource = w.replicas()
	d.Strategy = readStrategy(d.Controller, spec)
	if d.Controller == cluster.Deployment && len(w.items) > 0 { // one of several Deployments that the object holds whole
		d.Kind = "Deployment"
		d.Name = w.items[len(w.items)-1]
	}
	if !d.Operated {
		d.Spec.Unmodelled = append(d.Spec.Unmodelled, slices.DeleteFunc(unknownFields(w.spec()), w.isSuspect)...)
		d.Spec.Security = ReadSecurity(w.At.Parent().In(w.object.Node))
	} else {
		d.Spec.DeviceClaims, d.Spec.DeviceUses = nil, nil // the operator may complete them
	}
	d.RestartedAt = yamltree.Text(spec, "template", "metadata", "annotations", RestartedAtKey)
	d.Selector, _ = yamltree.Decode[*metav1.LabelSelector](yamltree.Get(spec, "selector")) // a selector that cannot be read is not known
	d.ServiceName = yamltree.Text(spec, "serviceName")
	d.IsRecreated = w.object.isRecreated()
	w.describeLabels(&d)
	for _, claim := range yamltree.Items(yamltree.Get(spec, "volumeClaimTemplates")) {
		d.ClaimTemplates = append(d.ClaimTemplates, ReadClaim(claim))
	}
	// A template takes the place of a volume of its name.
	for _, volume := range yamltree.Items(yamltree.Get(w.spec(), "volumes")) {
		if slices.ContainsFunc(d.ClaimTemplates, func(claim cluster.Claim) bool { return claim.Name == yamltree.Text(volume, "name") }) {
			replaced := yamltree.Text(volume, "persistentVolumeClaim", "claimName")
			d.Spec.ClaimNames = slices.DeleteFunc(d.Spec.ClaimNames, func(name string) bool { return name == replaced })
		}
	}
	d.FirstOrdinal, _ = strconv.Atoi(yamltree.Text(spec, "ordinals", "start")) // none is 0
	d.Ordered = d.Controller == cluster.StatefulSet && !d.Operated && yamltree.Text(spec, "podManagementPolicy") != "Parallel"
	return d
}

// describeLabels sets the pods' labels, with the labels that the row says the operator adds.
func (w Workload) describeLabels(d *cluster.Workload) {
	for _, label := range w.addedLabels {
		key, value := w.filled(label.key), w.filled(label.value)
		if value == shardNumber {
			d.ShardLabel = key
		} else {
			d.OperatorLabels = labels.Merge(d.OperatorLabels, labels.Set{key: value})
		}
	}
	d.PodLabels = w.podLabels()
	if len(d.OperatorLabels) > 0 || w.Apart != "" {
		d.PodLabels = labels.Merge(labels.Merge(d.PodLabels, d.OperatorLabels), w.ownLabels())
	}
}

// controllerSpec returns the map that holds the workload's pod template, or nil if it has no template.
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
func (w Workload) replicas() (total, shards int, known cluster.ReplicaSource) {
	count := func(texts ...string) int {
		if n, err := strconv.ParseUint(cmp.Or(texts...), 0, 31); err == nil {
			return int(n)
		}
		if n, _ := strconv.Atoi(cmp.Or(texts...)); n < 0 {
			known = cluster.ReplicasNegative
		} else if cmp.Or(texts...) != "" {
			known = cluster.ReplicasUnreadable
		}
		return 1
	}
	if w.Replicas == "" {
		text := cmp.Or(yamltree.Text(w.spec(), "replicas"), yamltree.Text(w.controllerSpec(), "replicas"))
		if text == "" && slices.Contains([]cluster.Controller{cluster.Deployment, cluster.Rollout, cluster.StatefulSet}, cluster.Controller(w.Controller)) {
			return 1, 1, cluster.ReplicasUnset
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

// ReadResources returns the requests and limits of the workload's pods. An operator may have its own way of writing them,
// so only in Kubernetes' own kinds is a quantity that cannot be read an error.
func (w Workload) ReadResources() (cluster.Resources, error) {
	var quantities QuantityReader
	resources := quantities.Resources(w.spec())
	containers := yamltree.Items(yamltree.Get(w.spec(), "containers"))
	isWhole := len(containers) > 0 && !slices.ContainsFunc(containers, func(c *yaml.Node) bool { return yamltree.Text(c, "image") == "" })
	if w.Resources != "" {
		main := quantities.requirements(w.near(w.Resources))
		resources.Pod = corev1.ResourceRequirements{}
		resources.Containers = append(resources.Containers, cluster.Container{ResourceRequirements: main})
		isWhole = len(main.Requests)+len(main.Limits) > 0
	}
	resources.Unknown = quantities.Placeholder != nil
	isReadable := quantities.Err == nil
	if w.object.IsNative() {
		return resources, quantities.Err
	}
	resources.Unknown = resources.Unknown || !isReadable || !isWhole
	return resources, nil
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
func (o Object) Borrows() (kind, name string, pods cluster.Workload) {
	if o.Group != "argoproj.io" || o.Kind != "Rollout" {
		return "", "", pods
	}
	reference := yamltree.Get(o.Node, "spec", "workloadRef")
	if reference == nil {
		return "", "", pods
	}
	w := Workload{Row: NewRow(RowSpec{Controller: string(cluster.Rollout)}), At: yamltree.Path{}.Join("spec.template.spec"), Standard: true, object: o}
	return yamltree.Text(reference, "kind"), yamltree.Text(reference, "name"), w.Describe()
}
