package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	pinnedPod = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {nodeSelector: {node-role.kubernetes.io/master: ''}, containers: [{name: c}]}}\n"
	oneNode   = "{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 4, pods: 110}}}\n"
)

// The scripts of tests/ go through every command. This table holds what all commands share: the status, and what a run
// that fails leaves behind.
func TestTheExitStatusAndWhatIsDelivered(t *testing.T) {
	for _, c := range []struct {
		args             string
		status           int
		prints, isEdited bool
		says             string
	}{
		{"--profile=kubeadm pod.yaml", 0, true, false, ""},
		{"--profile=kubeadm --in-place pod.yaml", 0, false, true, ""},
		{"--profile=kubeadm --diff pod.yaml", 0, true, false, ""},
		{"--profile=kubeadm --diff --exit-code pod.yaml", 1, true, false, ""},
		{"--profile=eks pod.yaml", 0, true, false, "warning released"},
		{"--profile=eks --strict pod.yaml", 1, false, false, "released"},
		{"--profile=eks --strict --in-place pod.yaml", 1, false, false, "released"},
		{"--profile=eks --exit-code pod.yaml", 2, false, false, "--exit-code needs --diff"},
		{"--profile=eks --profile=k0s pod.yaml", 2, false, false, "--profile"},
		{"--profile=eks missing.yaml", 2, false, false, "missing.yaml"},
		{"--profil=eks", 2, false, false, "--help"},
		{"check --nodes=nodes.yaml pod.yaml", 1, true, false, ""},
		{"check --nodes=nodes.yaml --accept=no-node pod.yaml", 0, true, false, ""},
		{"check --nodes=nodes.yaml --output=xml pod.yaml", 2, false, false, "sarif"},
		{"matrix --on=eks pod.yaml", 1, true, false, ""},
		{"matrix --on=eks --profile=portable pod.yaml", 0, true, false, ""},
		{"what-if --nodes=nodes.yaml", 2, false, false, "--drain"},
		{"check --nodes=nodes.yaml --fix --diff --output=json pod.yaml", 2, false, false, "--diff prints a diff"},
		{"check --nodes=nodes.yaml --pinned=allow pod.yaml", 2, false, false, "`set-placement profiles`"},
		{"check --nodes=nodes.yaml --tolerate=gpu pod.yaml", 2, false, false, "`none`"},
		{"matrix --profile=auto pod.yaml", 2, false, false, "matrix reads no cluster"},
		{"check -R -f .", 2, false, false, "always read"},
		{"check -k .", 2, false, false, "with -f"},
		{"audit nodes.yaml", 2, false, false, "--nodes FILE"},
		{"profiles", 0, true, false, ""},
	} {
		t.Run(c.args, func(t *testing.T) {
			dir := t.TempDir()
			t.Chdir(dir)
			for name, text := range map[string]string{"pod.yaml": pinnedPod, "nodes.yaml": oneNode} {
				if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			var stdout, stderr strings.Builder
			status := Run("set-placement", "dev", strings.Fields(c.args), strings.NewReader(""), &stdout, &stderr)
			after, err := os.ReadFile(filepath.Join(dir, "pod.yaml"))
			isEdited := err != nil || string(after) != pinnedPod
			if status != c.status || stdout.Len() > 0 != c.prints || isEdited != c.isEdited || !strings.Contains(stderr.String(), c.says) {
				t.Errorf("status %d, edited: %v\nstdout: %s\nstderr: %s", status, isEdited, &stdout, &stderr)
			}
		})
	}
}
