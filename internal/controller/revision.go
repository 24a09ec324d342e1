package controller

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
)

// A Revision is a workload as it is applied, beside the pods that it has in the cluster. It is not modified by a rollout,
// so it can be rolled out in many forks.
type Revision struct {
	*cluster.Workload
	Replicas int
	Refusal  admission.Refusal
	Pod      scheduler.PodInfo    // the pod that all its pods are like
	Nodes    *scheduler.NodeMatch // the nodes that admit its pods, or that a DaemonSet makes pods for

	Current []*cluster.Pod // they stay where they are
	Old     []*cluster.Pod // they are to be replaced
	Leaving []*cluster.Pod // they are terminating

	MayHaveChanged bool           // some current pods are only known to be the same in what the scheduler reads
	unready        []*cluster.Pod // of an older revision, with or without a node
}

// NewRevision admits a workload's pods. It takes the pods that the workload owns in the cluster, and its live object there, or nil.
func NewRevision(s *scheduler.Scheduler, w *cluster.Workload, own []*cluster.Pod, live *cluster.Workload) *Revision {
	return newRevision(s, w, securityAfterWebhooks(s.Catalog, w, own, live), own, live)
}

// newTemplate returns the revision that a workload of the cluster makes new pods from. It has no pods.
func newTemplate(s *scheduler.Scheduler, w *cluster.RunningWorkload) *Revision {
	return newRevision(s, w.Workload, securityAfterWebhooks(s.Catalog, w.Workload, w.Pods, w.Workload), nil, nil)
}

func newRevision(s *scheduler.Scheduler, w *cluster.Workload, security cluster.Security, own []*cluster.Pod, live *cluster.Workload) *Revision {
	r := &Revision{Workload: w}
	template := w.Spec
	template.Security = security
	if w.Daemon {
		template = asDaemonPod(template)
	}
	spec, refusal := admission.Admit(s.Catalog, w.Namespace, template)
	r.Refusal = refusal
	pod := &cluster.Pod{PodSpec: spec, Namespace: w.Namespace, MadeBy: w, Owner: ownerOfPods(w), Claims: spec.ClaimNames}
	r.Pod = scheduler.PodInfo{Pod: pod, Match: s.Match(spec)}
	r.Nodes = r.Pod.Match
	if w.Daemon { // whose controller picks the nodes before admission has added anything
		r.Nodes = s.Match(&template)
	}
	r.sortPods(s, own, live)
	r.Replicas = r.countReplicas(s, own, live)
	r.label("this revision of " + w.ID)
	return r
}

func ownerOfPods(w *cluster.Workload) cluster.Owner {
	switch {
	case w.Daemon:
		return cluster.Owner{Kind: "DaemonSet", Name: w.Name}
	case w.Controller == cluster.Deployment || w.Controller == cluster.Rollout:
		return cluster.Owner{Kind: "ReplicaSet", Name: w.Name}
	}
	return cluster.Owner{Kind: cmp.Or(string(w.Controller), w.Kind), Name: w.Name}
}

// label gives the pods the labels that their controller adds. They are of the same revision as the current pods, if any.
func (r *Revision) label(revision string) {
	labels := make(map[string]string, len(r.PodLabels)+1)
	maps.Copy(labels, r.PodLabels)
	if key := r.RevisionLabel(); key != "" {
		labels[key] = revision
		if len(r.Current) > 0 && r.Current[0].Labels[key] != "" {
			labels[key] = r.Current[0].Labels[key]
		}
	}
	if r.Kind == "Job" {
		labels["job-name"] = r.Name
		labels[batchv1.JobNameLabel] = r.Name
	}
	pod := *r.Pod.Pod
	pod.Labels = labels
	pod.Terms = cluster.TermsOf(pod.Affinity, pod.Namespace, labels)
	r.Pod.Pod = &pod
}

// WithoutAffinity returns the revision with pods that need no other beside them.
func (r Revision) WithoutAffinity() *Revision {
	if spec := *r.Pod.PodSpec; spec.Affinity != nil && spec.Affinity.PodAffinity != nil {
		spec.Affinity = new(*spec.Affinity)
		spec.Affinity.PodAffinity = nil
		pod := *r.Pod.Pod
		pod.PodSpec = &spec
		pod.Terms = cluster.TermsOf(spec.Affinity, pod.Namespace, pod.Labels)
		r.Pod.Pod = &pod
	}
	return &r
}

// Recreating returns the revision with all its old pods gone before the first new one is made.
func (r Revision) Recreating() *Revision {
	r.Leaving = slices.Concat(r.Leaving, r.Old)
	r.Old = nil
	return &r
}

// sortPods tells the pods that stay from those that are replaced.
func (r *Revision) sortPods(s *scheduler.Scheduler, own []*cluster.Pod, live *cluster.Workload) {
	compare := r.currentTest(s.Catalog, own, live)
	for _, pod := range own {
		like := compare(pod)
		if like == different && !pod.Terminating && (pod.Unready || pod.Node == "") {
			r.unready = append(r.unready, pod)
		}
		switch {
		case !s.HasPod(pod):
		case pod.Terminating || r.Controller == cluster.CronJob:
			r.Leaving = append(r.Leaving, pod)
		case r.Strategy.KeepsOld || like != different:
			r.MayHaveChanged = r.MayHaveChanged || like == seemsSame && !r.Strategy.KeepsOld
			r.Current = append(r.Current, pod)
		default:
			r.Old = append(r.Old, pod)
		}
	}
}

// countReplicas leaves a workload that names no replicas with as many as it has, and at least its autoscaler's minimum.
func (r *Revision) countReplicas(s *scheduler.Scheduler, own []*cluster.Pod, live *cluster.Workload) int {
	if r.ReplicaSource != cluster.ReplicasUnset {
		return r.Workload.Replicas
	}
	count := 0
	for _, pod := range own {
		if !pod.Terminating {
			count++
		}
	}
	if live != nil {
		count = live.Replicas
	}
	return max(r.Workload.Replicas, count, MinReplicas(s.Catalog, r.Workload))
}

// MinReplicas returns the least that the workload's autoscaler allows, or 0.
func MinReplicas(c *cluster.Catalog, w *cluster.Workload) int {
	for _, autoscaler := range c.Autoscalers[w.Namespace] {
		if autoscaler.Kind == w.Kind && autoscaler.Name == w.Name {
			return autoscaler.MinReplicas
		}
	}
	return 0
}

// hasIdentities reports whether each pod replaces one certain other, and may differ from the rest.
func (r *Revision) hasIdentities() bool {
	return r.Daemon || r.Controller == cluster.StatefulSet || r.isSharded()
}

func (r *Revision) isSharded() bool {
	return r.ShardLabel != "" && r.Shards > 0 && r.Replicas >= r.Shards
}

// podFor returns the pod for a slot, which replaces old if that is not nil, and the claims that are made for it.
func (r *Revision) podFor(slot int, old *cluster.Pod) (scheduler.PodInfo, []cluster.Claim) {
	isOrdinal := r.Controller == cluster.StatefulSet && !r.Operated && !r.Daemon
	if !isOrdinal && !r.isSharded() && len(r.Spec.Ephemeral) == 0 && (old == nil || !r.Operated) {
		return r.Pod, nil
	}
	pod := *r.Pod.Pod
	pod.Labels = maps.Clone(pod.Labels)
	pod.Name = r.Name + " (new pod " + strconv.Itoa(slot+1) + ")"
	var claims []cluster.Claim
	switch {
	case isOrdinal:
		ordinal := strconv.Itoa(r.FirstOrdinal + slot)
		pod.Name = r.Name + "-" + ordinal
		pod.Labels[appsv1.StatefulSetPodNameLabel] = pod.Name
		pod.Labels[appsv1.PodIndexLabel] = ordinal
		for _, claim := range r.ClaimTemplates {
			claim.NamespacedName = pod.ClaimName(claim.Name + "-" + pod.Name)
			claim.State = cluster.ClaimToCreate
			claims = append(claims, claim)
		}
	case old != nil && r.Operated && r.Controller == cluster.StatefulSet && r.Owns(old): // one that only resembles its own may be another part's
		pod.Claims = old.Claims
	}
	if r.isSharded() {
		shard := strconv.Itoa(slot / (r.Replicas / r.Shards))
		pod.Labels[r.ShardLabel] = shard
		pod.Labels[appsv1.ControllerRevisionHashLabelKey] += shard
	}
	claims = append(claims, ephemeralClaims(&pod, isOrdinal)...)
	pod.Claims = slices.Clip(pod.Claims)
	for _, claim := range claims {
		pod.Claims = append(pod.Claims, claim.Name)
	}
	pod.Terms = cluster.TermsOf(pod.Affinity, pod.Namespace, pod.Labels)
	return scheduler.PodInfo{Pod: &pod, Match: r.Pod.Match}, claims
}

// ephemeralClaims names the claims as their controller does if the pod's name is known, and else by their volumes.
func ephemeralClaims(pod *cluster.Pod, knowsName bool) []cluster.Claim {
	claims := slices.Clone(pod.Ephemeral)
	for i := range claims {
		name := "for the volume " + claims[i].Name + " of " + pod.Name
		if knowsName {
			name = pod.Name + "-" + claims[i].Name
		}
		claims[i].NamespacedName = pod.ClaimName(name)
		claims[i].State = cluster.ClaimEphemeral
	}
	return claims
}

// slotsOf returns the slot of each of some pods of the cluster: the index of its node for a daemon, its ordinal for a
// StatefulSet, and else the next of its shard. It is -1 for a pod that is one too many.
func (r *Revision) slotsOf(s *scheduler.Scheduler, pods []*cluster.Pod) []int {
	slots, taken := make([]int, len(pods)), map[int]int{}
	size := r.Replicas
	if r.isSharded() {
		size /= r.Shards
	}
	for i, pod := range pods {
		slots[i] = -1
		if r.Daemon {
			slots[i] = s.Node(pod.Node).Index
			continue
		}
		if r.Controller == cluster.StatefulSet && !r.Operated {
			if ordinal, err := strconv.Atoi(strings.TrimPrefix(pod.Name, r.Name+"-")); err == nil && ordinal-r.FirstOrdinal < r.Replicas {
				slots[i] = max(ordinal-r.FirstOrdinal, -1)
			}
			continue
		}
		shard, _ := strconv.ParseUint(pod.Labels[r.ShardLabel], 10, 16) // none is 0
		if slot := int(shard)*size + taken[int(shard)]; taken[int(shard)] < size && slot < r.Replicas {
			slots[i] = slot
			taken[int(shard)]++
		}
	}
	return slots
}
