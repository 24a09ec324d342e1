package tests

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/tests/internal/manifest"
)

// A handEdit is a change that can be made alike to the author's pod spec and to the placed pod spec.
type handEdit struct {
	name  string
	apply func(*corev1.PodSpec)
}

func nodeAffinityOf(spec *corev1.PodSpec) *corev1.NodeAffinity {
	if spec.Affinity == nil {
		spec.Affinity = &corev1.Affinity{}
	}
	if spec.Affinity.NodeAffinity == nil {
		spec.Affinity.NodeAffinity = &corev1.NodeAffinity{}
	}
	return spec.Affinity.NodeAffinity
}

// Each edit is of an entry with the key team, which no settings touch. withTeam gives the author such entries.
func handEdits() []handEdit {
	isTeam := func(t corev1.Toleration) bool { return t.Key == "team" }
	return []handEdit{
		{"add a toleration", func(s *corev1.PodSpec) {
			s.Tolerations = append(s.Tolerations, corev1.Toleration{Key: "other-team", Operator: corev1.TolerationOpExists})
		}},
		{"change a toleration", func(s *corev1.PodSpec) { s.Tolerations[slices.IndexFunc(s.Tolerations, isTeam)].Value = "b" }},
		{"remove a toleration", func(s *corev1.PodSpec) { s.Tolerations = slices.DeleteFunc(s.Tolerations, isTeam) }},
		{"add a label", func(s *corev1.PodSpec) { s.NodeSelector["other-team"] = "b" }},
		{"change a label", func(s *corev1.PodSpec) { s.NodeSelector["team"] = "b" }},
		{"remove a label", func(s *corev1.PodSpec) { delete(s.NodeSelector, "team") }},
		{"add a preference", func(s *corev1.PodSpec) {
			term := corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{{Key: "team", Operator: corev1.NodeSelectorOpExists}}}
			preferred := &nodeAffinityOf(s).PreferredDuringSchedulingIgnoredDuringExecution
			*preferred = append(*preferred, corev1.PreferredSchedulingTerm{Weight: 7, Preference: term})
		}},
		{"add a spread constraint", func(s *corev1.PodSpec) {
			constraint := corev1.TopologySpreadConstraint{MaxSkew: 1, TopologyKey: "team", WhenUnsatisfiable: corev1.ScheduleAnyway}
			s.TopologySpreadConstraints = append(s.TopologySpreadConstraints, constraint)
		}},
	}
}

func withTeam(spec corev1.PodSpec) corev1.PodSpec {
	spec.Tolerations = append(spec.Tolerations, corev1.Toleration{Key: "team", Value: "a"})
	selector := map[string]string{"team": "a"}
	maps.Copy(selector, spec.NodeSelector)
	spec.NodeSelector = selector
	return spec
}

// editedText returns a pod with an edit made in it.
func editedText(t *rapid.T, text string, apply func(*corev1.PodSpec)) string {
	pod := readPod(t, text)
	apply(&pod.Spec)
	return manifest.JSON(pod)
}

func readPod(t *rapid.T, text string) corev1.Pod {
	pods, err := manifest.Decode[corev1.Pod](text)
	if err != nil {
		t.Fatal(err)
	}
	return pods[0]
}

func podText(spec corev1.PodSpec) string {
	return `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "app"}, "spec": ` + manifest.JSON(spec) + "}"
}

func TestAnEditIsCarriedOverToTheOriginal(t *testing.T) {
	all, dir := profilesWithSamples(t), t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		first := append(drawSettings(t, all, filepath.Join(dir, "first"), allRules...), "--reversible")
		next := append(drawSettings(t, all, filepath.Join(dir, "next"), allRules...), "--reversible")
		next = generate.OneOf(t, first, next)
		edit := generate.OneOf(t, handEdits()...)
		t.Log(first, edit.name, next)
		text := podText(withTeam(generate.Placement(t, "app")))
		edited := editedText(t, output(t, text, first...), edit.apply)
		wanted := editedText(t, text, edit.apply)

		r := run(edited, next...)
		assertSame(t, output(t, r.stdout, next...), r.stdout)
		if r.stdout == edited && (slices.Contains(next, "none") || strings.Contains(r.stderr, "is left alone")) {
			if strings.Contains(r.stderr, "cannot be carried over") {
				t.Fatalf("the edit was not carried over: %s\n%s", r.stderr, edited)
			}
			return
		}
		restored := output(t, r.stdout, "--profile", "original")
		assertSame(t, manifest.JSON(readPod(t, restored)), manifest.JSON(readPod(t, wanted)))
		if !slices.Contains(next, "none") {
			assertSame(t, manifest.JSON(readPod(t, r.stdout).Spec), manifest.JSON(readPod(t, output(t, wanted, next...)).Spec))
		}
	})
}
