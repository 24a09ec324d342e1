package run

import (
	"fmt"
	"io"
	"strings"

	"placement.fn/set-placement/fn/internal/kubectl"
)

// Snapshot reads a cluster with kubectl, and names on stderr what it has left out.
func Snapshot(env Env, access kubectl.Access) (io.Reader, error) {
	snapshot, err := takeSnapshot(env, access, "")
	if err != nil {
		return nil, err
	}
	if len(snapshot.Absent) > 0 {
		fmt.Fprintf(env.Stderr, "Left out, since the cluster has no such kind: %s.\n", strings.Join(snapshot.Absent, ", "))
	}
	return snapshot.Reader(), nil
}

// takeSnapshot names on stderr what the cluster has, and the user may not read.
func takeSnapshot(env Env, access kubectl.Access, fallbackNamespace string) (*kubectl.Snapshot, error) {
	client := kubectl.Kubectl{Scope: env.scope(), Access: access, Stdin: env.Keyboard, Stderr: env.Screen}
	progress := env.progress()
	snapshot, err := kubectl.Take(env.Context, client, fallbackNamespace, func(p kubectl.Progress) {
		progress.show(fmt.Sprintf("Reading the cluster: kinds %d/%d, objects %d", p.Kinds, p.AllKinds, p.Objects))
	})
	progress.erase()
	if err != nil {
		return nil, err
	}
	if len(snapshot.InNamespace) > 0 {
		fmt.Fprintf(env.Stderr, "Read only in the namespace %s: %s.\n", fallbackNamespace, strings.Join(snapshot.InNamespace, ", "))
	}
	if len(snapshot.Forbidden) > 0 {
		fmt.Fprintf(env.Stderr, "Left out, since you may not list them across the cluster: %s.\n", strings.Join(snapshot.Forbidden, ", "))
	}
	return snapshot, nil
}
