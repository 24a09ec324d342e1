package tests

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"

	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/tests/internal/manifest"
)

var (
	classes = []string{"pinned", "pinnedDaemons", "workerOnly", "agents", "others"}
	stances = []string{"require", "prefer", "allow", "avoid", "forbid", "keep"}
)

func profiles(t *testing.T) []manifest.Profile {
	t.Helper()
	return manifest.Profiles(t, func(args ...string) string { return output(t, "", args...) })
}

func profilesWithSamples(t *testing.T) []manifest.Profile {
	t.Helper()
	return slices.DeleteFunc(profiles(t), func(p manifest.Profile) bool { return len(p.SampleClusters) == 0 })
}

func drawWorkload(t *rapid.T) manifest.Workload {
	return manifest.NewWorkload(generate.OneOf(t, "Deployment", "DaemonSet"), "app", 2, generate.Placement(t, "app"))
}

// drawText writes a workload in one of the ways that people and tools do.
func drawText(t *rapid.T, w manifest.Workload) string {
	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(manifest.JSON(w)), "", "  ")
	compact, _ := yaml.Marshal(w)
	var wide strings.Builder
	encoder := kyaml.NewEncoderWithOptions(&wide, &kyaml.EncoderOptions{SeqIndent: kyaml.WideSequenceStyle})
	encoder.SetIndent(4)
	_ = encoder.Encode(kyaml.MustParse(string(compact)).Document())
	return generate.OneOf(t,
		string(compact), wide.String(), strings.ReplaceAll(string(compact), "\n", "\r\n"),
		strings.ReplaceAll(string(compact), "\n", "\n# a comment\n\n"), manifest.JSON(w), indented.String(), "# flow\n"+manifest.JSON(w))
}

func drawStance(t *rapid.T, p manifest.Profile) string {
	if p.PoolSelector == "" {
		return generate.OneOf(t, stances[2:]...)
	}
	return generate.OneOf(t, stances...)
}

// Rules that name a pool, and rules that edit what is otherwise the author's own.
var (
	poolRules = []string{
		"{poolSelector: pool=data, poolTaints: ['data=true:NoSchedule']}", "{poolSelector: 'disk in (ssd,nvme)', poolTaints: [gpu], place: prefer}",
		"{classes: [pinnedDaemons, agents], poolSelector: edge, poolTaints: ['edge:NoExecute']}", "{classes: [workerOnly], place: allow}",
	}
	editingRules = []string{
		"{dropLabels: [disk, topology.kubernetes.io/zone]}", "{renameLabels: {cores: example.com/cores, topology.kubernetes.io/zone: rack}}",
		"{renameLabels: {dedicated: team}}", "{narrow: true}",
	}
	allRules = slices.Concat(poolRules, editingRules)
)

// drawSettings returns the arguments for any valid settings. It writes their rules to config, with some of the extra rules.
func drawSettings(t *rapid.T, profiles []manifest.Profile, config string, extra ...string) []string {
	p := generate.OneOf(t, append(slices.Clip(profiles), manifest.Profile{Name: "none"})...)
	args := []string{"--profile", p.Name, "--config", config}
	options := []string{"--spread=soften", "--tolerate=gpu,spot:PreferNoSchedule", "--tolerate=" + generate.Master, "--pool-taints=infra=true"}
	if p.PoolSelector != generate.Master {
		options = append(options, "--drop-master")
	}
	for _, class := range []string{"pinned", "pinned-daemons", "worker-only", "agents", "others"} {
		options = append(options, "--"+class+"="+drawStance(t, p))
	}
	for _, option := range append(options, "--pool-selector=disk in (ssd,nvme)") {
		if generate.OneOf(t, true, false, false, false) {
			args = append(args, option)
		}
	}
	rule := generate.OneOf(t, "{}", "{}", "{place: "+drawStance(t, p)+"}", "{nodeSelector: 'disk=ssd,zone notin (a)'}",
		"{nodeSelector: "+generate.Master+"}", "{place: "+drawStance(t, p)+", nodeSelector: '!"+generate.ControlPlane+"'}")
	for range generate.OneOf(t, 0, 1, 2) {
		rule += ", " + generate.OneOf(t, extra...)
	}
	if err := os.WriteFile(config, []byte("{apiVersion: placement.fn/v1, kind: SetPlacement, rules: ["+rule+"]}"), 0o644); err != nil {
		t.Fatal(err)
	}
	return args
}

func readWorkload(t *rapid.T, text string) manifest.Workload {
	found, err := manifest.Decode[manifest.Workload](text)
	if err != nil {
		t.Fatal(err)
	}
	return found[0]
}

func TestTwiceEqualsOnce(t *testing.T) {
	all, config := profilesWithSamples(t), filepath.Join(t.TempDir(), "config")
	rapid.Check(t, func(t *rapid.T) {
		args := append(drawSettings(t, all, config, allRules...), "--reversible="+generate.OneOf(t, "true", "false"))
		t.Log(args)
		once := output(t, drawText(t, drawWorkload(t)), args...)
		assertSame(t, output(t, once, args...), once)
	})
}

func TestTheRecordLeadsToAnyProfileAndBack(t *testing.T) {
	all, config := profilesWithSamples(t), filepath.Join(t.TempDir(), "config")
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorkload(t)
		text, next := drawText(t, w), generate.OneOf(t, all...).Name
		placed := output(t, text, append(drawSettings(t, all, config, allRules...), "--reversible")...)
		switched, direct := output(t, placed, "--reversible", "--profile", next), output(t, text, "--reversible", "--profile", next)
		assertSame(t, manifest.JSON(readWorkload(t, switched).Spec), manifest.JSON(readWorkload(t, direct).Spec))
		assertSame(t, manifest.JSON(readWorkload(t, output(t, switched, "--profile", "original"))), manifest.JSON(w))
	})
}

func TestOtherRulesAndOtherBytesSurvive(t *testing.T) {
	const head = "# head\napiVersion: v1\nkind:   Pod\nmetadata:\n  name: '${NAME:=x}' # why\n  annotations: {a: yes}\n\nspec:\n"
	const tail = "  containers:\n    - name: c\n      args:\n        - >\n          one\n            two\n\n---\n# tail\nkind: Service"
	all, config := profilesWithSamples(t), filepath.Join(t.TempDir(), "config")
	rapid.Check(t, func(t *rapid.T) {
		spec := generate.Placement(t, "app")
		block, _ := yaml.Marshal(spec)
		fields := ""
		for line := range strings.Lines(strings.Replace(string(block), "containers: null\n", "", 1)) {
			fields += "  " + line
		}
		args := drawSettings(t, all, config, poolRules...)
		out := output(t, head+fields+tail, args...)

		rest, inField := "", false
		for line := range strings.Lines(out) {
			if key, _, _ := strings.Cut(strings.TrimPrefix(line, "  "), ":"); !strings.HasPrefix(key, " ") && !strings.HasPrefix(key, "-") || key == "---\n" {
				inField = slices.Contains([]string{"affinity", "nodeSelector", "tolerations", "topologySpreadConstraints"}, key)
			}
			if before, _, recorded := strings.Cut(line, ", placement.fn/original: "); recorded {
				line = before + "}\n"
			}
			if !inField {
				rest += line
			}
		}
		assertSame(t, rest, head+tail)

		pods, err := manifest.Decode[corev1.Pod](strings.Replace(out, "a: yes", "a: b", 1))
		if err != nil {
			t.Fatal(err)
		}
		for _, old := range spec.Tolerations {
			if !slices.Contains(pods[0].Spec.Tolerations, old) && (old.Key != generate.Master || !slices.Contains(args, "--drop-master")) {
				t.Fatalf("%v is gone from\n%s", old, out)
			}
		}
		for _, now := range pods[0].Spec.Tolerations {
			if now.Key == "" && !slices.Contains(spec.Tolerations, now) {
				t.Fatalf("it tolerates everything:\n%s", out)
			}
		}
		for key, value := range spec.NodeSelector {
			if !generate.IsRoleKey(key) && pods[0].Spec.NodeSelector[key] != value {
				t.Fatalf("%s is gone from\n%s", key, out)
			}
		}
	})
}
