package cluster

import (
	"strings"

	appsv1 "k8s.io/api/apps/v1"
)

// RolloutHashLabel is to the pods of an Argo Rollout what pod-template-hash is to those of a Deployment.
const RolloutHashLabel = "rollouts-pod-template-hash"

// Replaces reports whether the running pod is one of the workload's, so that it will make way for the new ones.
func (t *Template) Replaces(p *Pod) bool {
	switch {
	case p.Namespace != t.Namespace:
		return false
	case len(t.Marks) > 0:
		return p.hasLabels(t.Marks)
	case t.Kind == "Pod":
		return p.Name == t.Name
	case p.OwnerKind == t.Kind:
		return p.OwnerName == t.Name
	}
	// These own their pods by way of an object whose name has one more word.
	word, named := strings.CutPrefix(p.OwnerName, t.Name+"-")
	switch {
	case !named || strings.Contains(word, "-"):
		return false
	case t.Kind == "CronJob": // the word is the time of a run
		return p.OwnerKind == "Job" && strings.Trim(word, "0123456789") == ""
	case t.Kind == "DeploymentConfig":
		return p.OwnerKind == "ReplicationController"
	case p.OwnerKind != "ReplicaSet":
		return false
	case p.Labels[RolloutHashLabel] != "":
		return t.Controller == Rollout
	case p.Labels[appsv1.DefaultDeploymentUniqueLabelKey] != "":
		return t.isDeployment()
	}
	// Neither made the ReplicaSet, but either adopts one that it selects.
	return (t.Controller == Rollout || t.isDeployment()) && p.hasLabels(t.Labels)
}

func (t *Template) isDeployment() bool {
	return t.Controller == Deployment || t.Kind == "Deployment"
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
func (t *Template) Resembles(p *Pod) bool {
	if !t.Operated || len(t.Marks) > 0 || p.Namespace != t.Namespace || t.Daemon != (p.OwnerKind == "DaemonSet") ||
		!strings.Contains("-"+p.Name, "-"+t.Name+"-") {
		return false
	}
	for _, value := range p.Labels {
		if value == t.Name || value == t.Namespace+"."+t.Name {
			return true
		}
	}
	return false
}
