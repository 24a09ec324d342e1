package cluster

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
)

// RolloutHashLabel is to the pods of an Argo Rollout what pod-template-hash is to those of a Deployment.
const RolloutHashLabel = "rollouts-pod-template-hash"

// RevisionLabel returns the label in which the workload's controller notes a pod's revision, or "".
func (w *Workload) RevisionLabel() string {
	switch {
	case w.Controller == Deployment:
		return appsv1.DefaultDeploymentUniqueLabelKey
	case w.Controller == Rollout:
		return RolloutHashLabel
	case w.Controller == StatefulSet || w.Daemon:
		return appsv1.ControllerRevisionHashLabelKey
	}
	return ""
}

// Owns reports whether a pod of the cluster is one of the workload's.
func (w *Workload) Owns(p *Pod) bool {
	switch {
	case p.Namespace != w.Namespace:
		return false
	case p.MadeBy != nil && p.MadeBy.Key() == w.Key():
		return !w.Operated || p.MadeBy.ID == w.ID // the parts of an operator's resource have one key
	case len(w.OperatorLabels) > 0:
		return p.hasLabels(w.OperatorLabels)
	case w.Kind == "Pod":
		return p.Name == w.Name
	case p.Owner.Kind == w.Kind:
		return p.Owner.Name == w.Name
	}
	// These own their pods by way of an object whose name has one more word.
	name, word := cutLastWord(p.Owner.Name)
	switch {
	case name != w.Name:
		return false
	case w.Kind == "CronJob": // the word is the time of a run
		return p.Owner.Kind == "Job" && isNumber(word)
	case w.Kind == "DeploymentConfig":
		return p.Owner.Kind == "ReplicationController"
	case p.Owner.Kind != "ReplicaSet":
		return false
	case p.Labels[RolloutHashLabel] != "":
		return w.Controller == Rollout
	case p.Labels[appsv1.DefaultDeploymentUniqueLabelKey] != "":
		return w.isDeployment()
	}
	// Neither made the ReplicaSet, but either adopts one that it selects.
	return (w.Controller == Rollout || w.isDeployment()) && p.hasLabels(w.PodLabels)
}

// PossibleOwnerNames returns the names of all the workloads that may own the pod, but for an operator's resources.
func (p *Pod) PossibleOwnerNames() []string {
	withoutLastWord, _ := cutLastWord(p.Owner.Name)
	names := []string{p.Name, p.Owner.Name, withoutLastWord}
	if p.MadeBy != nil {
		names = append(names, p.MadeBy.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func cutLastWord(name string) (rest, word string) {
	i := strings.LastIndexByte(name, '-')
	return name[:max(i, 0)], name[i+1:]
}

func isNumber(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}

func (w *Workload) isDeployment() bool {
	return w.Controller == Deployment || w.Kind == "Deployment"
}

func (p *Pod) hasLabels(labels map[string]string) bool {
	for key, value := range labels {
		if p.Labels[key] != value {
			return false
		}
	}
	return true
}

// Resembles reports whether an operator seems to have made the pod from the workload, whose row names no labels to know
// it by: both the pod's name and one of its labels have the resource's name in them.
func (w *Workload) Resembles(p *Pod) bool {
	if !w.Operated || len(w.OperatorLabels) > 0 || p.Namespace != w.Namespace || w.Daemon != p.IsDaemon() ||
		!strings.Contains("-"+p.Name, "-"+w.Name+"-") {
		return false
	}
	for _, value := range p.Labels {
		if value == w.Name || value == w.Namespace+"."+w.Name {
			return true
		}
	}
	return false
}
