package fit

import (
	"maps"
	"slices"
	"strconv"
	"sync"

	appsv1 "k8s.io/api/apps/v1"

	"placement.fn/set-placement/internal/cluster"
)

// An applicant is a candidate, with the pods that its controller would make.
type applicant struct {
	*Candidate
	Blind   Blindness
	access  *Access
	batches []batch
	leaders []*applicant // those that it must sit beside
}

// A batch is some pods that are alike.
type batch struct {
	*pod
	count int
	homes []int // the nodes of the running pods that these replace
}

// maxSingles is how many of a StatefulSet's pods, or of a workload's shards, are judged one by one.
const maxSingles = 1000

func (s *Scene) newApplicant(c *Candidate, replaced []*cluster.Pod, byName bool) *applicant {
	a := &applicant{Candidate: c, access: s.AccessOf(&c.Template)}
	for shard, replaced := range c.shards(replaced) {
		singles := s.singles(shard, replaced, byName)
		for _, single := range singles {
			a.batches = append(a.batches, batch{s.podOf(shard, single, firstRevision), 1, single.homes})
		}
		if rest := shard.Replicas - len(singles); rest > 0 || len(singles) == 0 {
			a.batches = append(a.batches, batch{s.podOf(shard, identity{}, firstRevision), rest, s.homes(replaced...)})
			a.Blind.Volumes = len(c.ClaimTemplates) > 0 || c.Operated && c.Controller == cluster.StatefulSet
		}
	}
	s.noteBlindness(a)
	return a
}

// An identity is what tells one pod of a StatefulSet from the others.
type identity struct {
	labels map[string]string
	claims []string
	homes  []int
}

// singles returns the pods that have an identity which matters. An operator's keep the claims of those that run now.
func (s *Scene) singles(c *Candidate, replaced []*cluster.Pod, byName bool) []identity {
	var singles []identity
	switch {
	case c.Controller != cluster.StatefulSet || c.Daemon:
	case c.Operated:
		for _, p := range replaced[:min(len(replaced), c.Replicas, maxSingles)] {
			if c.Replaces(p) { // one that only resembles its own may be another part's
				singles = append(singles, identity{claims: p.Claims, homes: s.homes(p)})
			}
		}
	case byName || len(c.ClaimTemplates) > 0 && len(s.volumes) > 0:
		matter, homes := 0, map[string][]int{}
		for _, p := range replaced {
			homes[p.Name] = s.homes(p)
		}
		for i := range min(c.Replicas, maxSingles) {
			ordinal := strconv.Itoa(c.FirstOrdinal + i)
			single := identity{labels: map[string]string{appsv1.StatefulSetPodNameLabel: c.Name + "-" + ordinal, appsv1.PodIndexLabel: ordinal}}
			single.homes = homes[c.Name+"-"+ordinal]
			for _, template := range c.ClaimTemplates {
				single.claims = append(single.claims, template+"-"+c.Name+"-"+ordinal)
			}
			singles = append(singles, single)
			if byName || slices.ContainsFunc(single.claims, func(name string) bool { return s.isBound(c.Namespace, name) }) {
				matter = len(singles)
			}
		}
		return singles[:matter]
	}
	return singles
}

// The revision that the bundle brings, and the one of a later update.
const (
	firstRevision = "this revision of "
	nextRevision  = "the next revision of "
)

// podOf adds the labels that the controller does. No running pod has those of a new revision.
func (s *Scene) podOf(c *Candidate, single identity, revision string) *pod {
	given := c.Pod
	given.Labels, given.Claims = map[string]string{}, slices.Concat(c.Claims, single.claims)
	maps.Copy(given.Labels, c.Labels)
	maps.Copy(given.Labels, single.labels)
	switch {
	case c.Controller == cluster.Deployment:
		given.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = revision + c.Label
	case c.Controller == cluster.Rollout:
		given.Labels[cluster.RolloutHashLabel] = revision + c.Label
	case c.Controller == cluster.StatefulSet || c.Daemon:
		given.Labels[appsv1.ControllerRevisionHashLabelKey] = revision + c.Label + c.Labels[c.ShardLabel]
	case c.Kind == "Job":
		given.Labels["job-name"], given.Labels["batch.kubernetes.io/job-name"] = c.Name, c.Name
	}
	var requests cluster.Amounts
	if s.knowsRoom {
		demand := c.Demand
		demand.Overhead = cluster.FirstOf(s.runtimes[c.Runtime].Overhead, demand.Overhead)
		requests = withSlot(demand.Requests(s.defaults[c.Namespace]))
	}
	p := s.admit(c.Label, &given, requests)
	p.applying, p.daemon = true, c.Daemon
	return p
}

// introduce finds, for each applicant with pod affinity, those in the bundle that it follows.
func (s *Scene) introduce() {
	latest := map[string]*applicant{}
	for _, a := range s.applicants {
		if earlier := latest[a.Label]; earlier != nil {
			earlier.Blind.Namesake = true
		}
		latest[a.Label] = a
	}
	everyone := sync.OnceValue(func() *occupancy {
		all := (&occupancy{}).above()
		for _, a := range s.applicants {
			for _, b := range a.batches {
				if !a.Blind.Namesake && (b.count > 0 || a.Daemon) {
					all.add(&tenant{pod: b.pod})
				}
			}
		}
		return all
	})
	for _, a := range s.applicants {
		p := a.batches[0].pod
		if len(p.affinity) == 0 {
			continue
		}
		for t := range everyone().selectedBy(p.affinity[0]) {
			if leader := latest[t.name]; leader.Label != a.Label && p.follows(t.pod) && !slices.Contains(a.leaders, leader) {
				a.leaders = append(a.leaders, leader)
			}
		}
		a.Blind.Neighbours = len(a.leaders) == 0 && !p.follows(p) && !s.Cluster.KnowsPods
	}
}
