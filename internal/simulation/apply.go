package simulation

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
)

// Apply is the step that applies a bundle: its workloads in order, with its other objects.
type Apply struct {
	Workloads []*cluster.Workload
	Objects   []cluster.Object
	// Competes reports whether a workload counts when all are judged together on a sample, of which little is typical.
	Competes func(workload int) bool

	validation sync.Once           // for all the clusters that the step is played on
	invalid    []admission.Refusal // by workload
	onSamples  sampleWorkloads
}

// An application is a bundle that was applied to one cluster.
type application struct {
	*Apply
	*round
	before    *controller.Manager // with none of the bundle's workloads in sight
	cluster   *cluster.Cluster
	revisions []*controller.Revision // by workload
	unchecked [][]Unchecked          // by workload: what is known before any rollout
	stranded  []*Stranding           // by workload: its pods run, and Pod Security would refuse their successors
	order     []int                  // the workload of each task of the round
	leaders   leaderIndex
}

// play reads the cluster anew, before and after the rollouts, since a bundle can change any class, quota, budget or template.
// The pods that the bundle has preempted then look for a node.
func (step *Apply) play(t turn) *State {
	step.validation.Do(func() { step.invalid = parallel.Map(step.Workloads, validate) })
	a := newApplication(step, controller.NewManager(t.from.cluster().With(step.Objects)))
	history := newRecord(t.from.history)
	history.hasApply = true
	next := newState(func() *controller.Manager {
		d := newDisturbance(controller.NewManager(a.settled.Dump()).Fork(), history)
		return d.commit(run(d.Manager, d.tasks()))
	}, history)
	next.application = a
	return next
}

// validate passes over the rules about neighbours in an operator's resource, which the operator may complete.
func validate(w *cluster.Workload) admission.Refusal {
	p := w.Spec.PodPlacement
	if w.Operated {
		p = cluster.PodPlacement{NodeSelector: p.NodeSelector, Tolerations: p.Tolerations}
	}
	return cmp.Or(admission.ValidateReplicas(w), admission.Validate(p))
}

func newApplication(step *Apply, m *controller.Manager) *application {
	c := m.AsRead()
	a := &application{Apply: step, round: &round{start: m}, before: m, cluster: c, unchecked: make([][]Unchecked, len(step.Workloads))}
	own, controllers := ownPods(step.Workloads, c.Pods), liveObjects(c)
	counter := admission.NewObjectCounter(m.Catalog)
	counted := map[cluster.WorkloadKey]bool{}
	adapted := step.onSamples.on(c, step.Workloads)
	for i, w := range step.Workloads {
		revision := controller.NewRevision(m.Scheduler, adapted[i], own[i], controllers[w.Key()])
		revision.Refusal = cmp.Or(step.invalid[i], a.validateUpdate(i, revision, own[i], controllers[w.Key()]), revision.Refusal)
		a.stranded = append(a.stranded, deferRefusal(m, revision))
		if revision.Refusal == nil && !counted[w.Key()] {
			revision.Refusal = createObjects(counter, revision, controllers[w.Key()] == nil && len(own[i]) == 0)
		}
		counted[w.Key()] = true
		a.revisions = append(a.revisions, revision)
	}
	a.noteNamesakes()
	a.leaders = newLeaderIndex(a)
	for i := range a.revisions {
		a.assumeUnknownLeaders(i)
		if a.comesNow(i) {
			a.order = append(a.order, i)
		}
	}
	a.round = newRound(a.withPluginsStarted(m), a.tasksOf(a.order))
	return a
}

// withPluginsStarted returns a manager whose nodes are as the plugins leave them, with the cluster's own agents on those nodes.
func (a *application) withPluginsStarted(m *controller.Manager) *controller.Manager {
	revisions := lists.Map(a.order, func(i int) *controller.Revision { return a.revisions[i] })
	m = m.Expecting(revisions)
	if started := bringUp(m, revisions); started != m {
		return run(started, waitingAgents(started)).Commit()
	}
	return m
}

func (a *application) tasksOf(order []int) []controller.Task {
	tasks := make([]controller.Task, len(order))
	for task, i := range order {
		tasks[task] = a.revisions[i]
	}
	return tasks
}

// createObjects counts a new workload's own object, and the ReplicaSet that a new or changed Deployment gets.
func createObjects(counter *admission.ObjectCounter, r *controller.Revision, isNew bool) admission.Refusal {
	group, _, _ := strings.Cut(r.APIVersion, "/")
	if group != "apps" && group != "batch" {
		return nil
	}
	if isNew {
		if refusal := counter.Create(r.Namespace, group, r.Kind); refusal != nil {
			return refusal
		}
	}
	if r.Kind == "Deployment" && (isNew || len(r.Old) > 0 && len(r.Current) == 0) {
		return counter.Create(r.Namespace, group, "ReplicaSet")
	}
	return nil
}

// ownPods returns the pods of the cluster that each workload has. A pod that only resembles a workload's is taken for
// one of them until it has all its replicas.
func ownPods(workloads []*cluster.Workload, pods []*cluster.Pod) [][]*cluster.Pod {
	own, byName, operated := make([][]*cluster.Pod, len(workloads)), map[types.NamespacedName][]int{}, map[string][]int{}
	for i, w := range workloads {
		if name := (types.NamespacedName{Namespace: w.Namespace, Name: w.Name}); w.Operated || len(w.OperatorLabels) > 0 {
			operated[w.Namespace] = append(operated[w.Namespace], i)
		} else {
			byName[name] = append(byName[name], i)
		}
	}
	for _, pod := range pods {
		found, candidates := false, slices.Clip(operated[pod.Namespace])
		for _, name := range pod.PossibleOwnerNames() {
			candidates = append(candidates, byName[types.NamespacedName{Namespace: pod.Namespace, Name: name}]...)
		}
		for _, i := range candidates {
			if workloads[i].Owns(pod) {
				own[i] = append(own[i], pod)
				found = true
			}
		}
		for _, i := range operated[pod.Namespace] {
			if w := workloads[i]; !found && (w.Daemon || len(own[i]) < w.Replicas) && w.Resembles(pod) {
				own[i] = append(own[i], pod)
				found = true
			}
		}
	}
	return own
}

// noteNamesakes finds the workloads that a later workload replaces.
func (a *application) noteNamesakes() {
	later := map[string]bool{}
	for i, w := range slices.Backward(a.Workloads) {
		if later[w.ID] {
			a.note(i, UncheckedNamesake)
		}
		later[w.ID] = true
	}
}

// comesNow reports whether a workload makes its pods together with the others.
func (a *application) comesNow(i int) bool {
	w := a.Workloads[i]
	return w.Controller != cluster.CronJob && !w.RunsApart && !slices.Contains(a.unchecked[i], Unchecked{Kind: UncheckedNamesake})
}
