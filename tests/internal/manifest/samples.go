package manifest

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

// A Profile is what `set-placement profiles NAME` prints.
type Profile struct {
	Name, Summary, Note, Source, PoolSelector, Spread    string
	Aliases, PoolAlternatives, PoolTaints, Distributions []string
	Stances                                              map[string]string
	Rules                                                []Rule
	SampleClusters                                       []Sample
}

// A Rule gives some classes a pool of their own.
type Rule struct {
	Classes, PoolTaints []string
	PoolSelector        string
}

// A Sample is a sample cluster of a profile.
type Sample struct {
	Name   string
	Groups []struct {
		Name   string
		Count  int
		Labels map[string]string
		Taints []string
	} `json:"nodes"`
}

// Profiles asks the program for every profile, without the aliases.
func Profiles(tb testing.TB, run func(args ...string) string) []Profile {
	tb.Helper()
	var profiles []Profile
	for line := range strings.Lines(run("profiles")) {
		name, _, _ := strings.Cut(line, " ")
		if p := Read[Profile](tb, run("profiles", name))[0]; p.Name == name {
			profiles = append(profiles, p)
		}
	}
	return profiles
}

// InPool reports whether the profile's selector, a key or key=value, picks the node. With alternatives, the pool is the
// control plane.
func (p Profile) InPool(node corev1.Node) bool {
	if len(p.PoolAlternatives) > 0 {
		return IsControlPlane(node)
	}
	key, want, exact := strings.Cut(p.PoolSelector, "=")
	value, present := node.Labels[key]
	return present && (!exact || value == want)
}

// IsControlPlane reports whether the node belongs to a sample's control plane.
func IsControlPlane(node corev1.Node) bool {
	_, usual := node.Labels["node-role.kubernetes.io/control-plane"]
	_, microk8s := node.Labels["node.kubernetes.io/microk8s-controlplane"]
	return usual || microk8s
}

// Nodes returns the sample's nodes.
func (s Sample) Nodes() []corev1.Node {
	var nodes []corev1.Node
	for _, group := range s.Groups {
		for i := range group.Count {
			var node corev1.Node
			node.Name = fmt.Sprintf("%s-%d", group.Name, i+1)
			node.Labels = map[string]string{corev1.LabelHostname: node.Name, corev1.LabelOSStable: "linux"}
			maps.Copy(node.Labels, group.Labels)
			for _, taint := range group.Taints {
				rest, effect, _ := strings.Cut(taint, ":")
				key, value, _ := strings.Cut(rest, "=")
				node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)})
			}
			nodes = append(nodes, node)
		}
	}
	return nodes
}
