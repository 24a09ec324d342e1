package tests

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"pgregory.net/rapid"

	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/tests/internal/manifest"
)

// A trial is a workload that was given a stance toward a pool.
type trial struct {
	pool          manifest.Profile
	stance, class string
	before, after corev1.PodSpec
	output        string
}

// try returns false if the workload is left alone.
func try(t *rapid.T, w manifest.Workload, pool manifest.Profile, stance string, args ...string) (trial, bool) {
	r := run(manifest.JSON(w), args...)
	if strings.Contains(r.stderr, "left-alone") {
		return trial{}, false
	}
	var checked struct{ Workloads []struct{ Class string } }
	if err := json.Unmarshal([]byte(run(manifest.JSON(w), append(args, "check", "-o", "json")...).stdout), &checked); err != nil {
		t.Fatal(err, r.stderr)
	}
	return trial{pool, stance, checked.Workloads[0].Class, w.Spec.Template.Spec, readWorkload(t, r.stdout).Spec.Template.Spec, r.stdout}, true
}

func TestTheStanceHoldsOnEverySample(t *testing.T) {
	all := slices.DeleteFunc(profilesWithSamples(t), func(p manifest.Profile) bool { return len(p.Rules) > 0 })
	rapid.Check(t, func(t *rapid.T) {
		p := generate.OneOf(t, all...)
		stance := drawStance(t, p)
		tr, placed := try(t, drawWorkload(t), p, stance,
			"--profile", p.Name, "--pinned", stance, "--pinned-daemons", stance, "--worker-only", stance, "--agents", stance, "--others", stance)
		for _, sample := range p.SampleClusters {
			if placed {
				tr.assertHolds(t, sample)
			}
		}
	})
}

func TestTheStanceHoldsTowardARulesPool(t *testing.T) {
	config := filepath.Join(t.TempDir(), "config")
	sample := manifest.Read[manifest.Sample](t, `
name: a pool
nodes:
- {name: control-plane, count: 1, labels: {node-role.kubernetes.io/control-plane: ""}, taints: ["node-role.kubernetes.io/control-plane:NoSchedule"]}
- {name: data, count: 1, labels: {pool: data, disk: ssd}, taints: ["data=true:NoSchedule"]}
- {name: worker, count: 1, labels: {disk: ssd}}`)[0]
	rapid.Check(t, func(t *rapid.T) {
		stance := generate.OneOf(t, stances[:5]...)
		text := fmt.Sprintf("{apiVersion: placement.fn/v1, kind: SetPlacement, profile: k0s, rules: [{classes: [pinned, others], place: %s, "+
			"poolSelector: pool=data, poolTaints: ['data=true:NoSchedule']}]}", stance)
		if err := os.WriteFile(config, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		w := manifest.NewWorkload("Deployment", "app", 1, generate.Placement(t, "app"))
		if tr, placed := try(t, w, manifest.Profile{PoolSelector: "pool=data"}, stance, "--config", config); placed && tr.class != "workerOnly" {
			tr.assertHolds(t, sample)
		}
	})
}

// meaning returns what keep stands for, or "" where it leaves a workload to its own rules.
func (tr trial) meaning() string {
	switch {
	case tr.stance != "keep":
		return tr.stance
	case tr.class == "workerOnly":
		return "forbid"
	case strings.HasPrefix(tr.class, "pinned"):
		return "require"
	}
	return ""
}

func (tr trial) assertHolds(t *rapid.T, sample manifest.Sample) {
	own, hadRoles := withoutRoles(tr.before)
	stance, respelled := tr.meaning(), hadRoles && slices.Contains(classes[3:], tr.class)
	for _, node := range sample.Nodes() {
		where := fmt.Sprintf("%s under %s, on %s of %s:\n%s", tr.stance, tr.pool.Name, node.Name, sample.Name, tr.output)
		if tr.stance == "keep" && stance == "require" && tr.pool.PoolSelector == "" { // with no pool, a pin stays as it is
			if matches(tr.after, node) != matches(tr.before, node) {
				t.Fatalf("the pin has changed, for %s", where)
			}
			continue
		}
		inPool := tr.pool.InPool(node)
		wanted := (stance != "require" || inPool) && (stance != "forbid" || !inPool && !manifest.IsControlPlane(node))
		if got, want := matches(tr.after, node), wanted && matches(own, node); got && !want || want && !got && !respelled {
			t.Fatalf("matches: %t, for %s", got, where)
		}
		if !inPool {
			continue
		}
		wantsIn := slices.Contains(stances[:3], stance) || stance != "forbid" && toleratesARole(tr.before)
		if got := tolerates(tr.after, node); wantsIn && !got || !wantsIn && got && !tolerates(tr.before, node) && !prefersARole(tr.before) {
			t.Fatalf("tolerates: %t, for %s", got, where)
		}
		tr.assertLeans(t, node, sample, where)
	}
}

// assertLeans compares a node of the pool with each outside it. The author's own preferences may outweigh the stance.
func (tr trial) assertLeans(t *rapid.T, inside corev1.Node, sample manifest.Sample, where string) {
	for _, outside := range sample.Nodes() {
		if tr.pool.InPool(outside) || manifest.IsControlPlane(outside) || len(preferences(tr.before)) > 0 {
			continue
		}
		want := map[string]int64{"prefer": 100, "avoid": -100}[tr.stance]
		got := score(tr.after, inside) - score(tr.after, outside)
		if len(tr.pool.PoolAlternatives) > 0 { // a node scores for each spelling that it has
			got = min(got, 100)
		}
		if got != want {
			t.Fatalf("it scores %d more than %s, and not %d, for %s", got, outside.Name, want, where)
		}
	}
}

func preferences(spec corev1.PodSpec) []corev1.PreferredSchedulingTerm {
	if spec.Affinity == nil || spec.Affinity.NodeAffinity == nil {
		return nil
	}
	return spec.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution
}

func score(spec corev1.PodSpec, node corev1.Node) int64 {
	terms, _ := nodeaffinity.NewPreferredSchedulingTerms(preferences(spec))
	return terms.Score(&node)
}

func prefersARole(spec corev1.PodSpec) bool {
	return strings.Contains(manifest.JSON(preferences(spec)), "node-role")
}

func toleratesARole(spec corev1.PodSpec) bool {
	return slices.ContainsFunc(spec.Tolerations, func(t corev1.Toleration) bool {
		return (t.Key == "" || generate.IsRoleKey(t.Key)) && (t.Effect == "" || t.Effect == corev1.TaintEffectNoSchedule)
	})
}

func tolerates(spec corev1.PodSpec, node corev1.Node) bool {
	_, untolerated := corev1helpers.FindMatchingUntoleratedTaint(logr.Discard(), node.Spec.Taints, spec.Tolerations, nil, false)
	return !untolerated
}

func matches(spec corev1.PodSpec, node corev1.Node) bool {
	ok, _ := nodeaffinity.NewRequiredNodeAffinity(spec.NodeSelector, spec.Affinity).Match(&node)
	return ok
}

// withoutRoles returns the author's other required rules.
func withoutRoles(spec corev1.PodSpec) (own corev1.PodSpec, hadRoles bool) {
	own = *spec.DeepCopy()
	maps.DeleteFunc(own.NodeSelector, func(key, _ string) bool { return generate.IsRoleKey(key) })
	if own.Affinity != nil && own.Affinity.NodeAffinity != nil && own.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		terms := own.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
		for i := range terms {
			terms[i].MatchExpressions = slices.DeleteFunc(terms[i].MatchExpressions, func(e corev1.NodeSelectorRequirement) bool {
				return generate.IsRoleKey(e.Key)
			})
			if len(terms[i].MatchExpressions) == 0 {
				own.Affinity = nil
			}
		}
	}
	return own, manifest.JSON(own) != manifest.JSON(spec)
}
