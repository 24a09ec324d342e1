package kubectl

import "testing"

func TestASnapshotKeepsWhoRefusesAPodAndNotWhy(t *testing.T) {
	for message, want := range map[string]any{
		`admission webhook "env.example.com" denied the request: TOKEN=hunter2`:            `admission webhook "env.example.com" denied the request`,
		`pods "web-" is forbidden: exceeded quota: team, requested: pods=1`:                "exceeded quota: team",
		`Pod "web-1" is invalid: spec.containers[0].env[0].name: Invalid value: "hunter2"`: nil,
	} {
		if got := (refusalWords{}).keep(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
