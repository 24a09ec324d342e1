package run

import (
	"errors"
	"fmt"

	"placement.fn/set-placement/fn/internal/stream"
)

// RefreshConfig returns the text of the config, with the nodes that the real cluster has now and the settings that flags give.
func RefreshConfig(env Env, from Sources) ([]byte, error) {
	if err := from.guardStdin(); err != nil {
		return nil, err
	}
	file := namedConfig(env, from.Config)
	all := loadFleet(env, from, settings{}, file)
	if len(all.members) > 1 {
		return nil, fmt.Errorf("%s: it has several SetPlacements; give each a `destination.snapshot`, "+
			"and refresh that file with `set-placement snapshot`", file.name)
	}
	only := all.members[0]
	old := only.Settings
	only.Settings.Nodes = nil
	s := only.withCluster()
	d, err := s.Destination()
	if s.Err() == nil && s.Settings.Cluster == nil {
		return nil, errors.New("--config: there is no cluster to take the nodes from; give --live or --nodes")
	}
	if err != nil {
		return nil, err
	}
	text, nodes, err := s.Refresh(stream.Cut(file.text, 1), old, d)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.name, err)
	}
	for _, name := range nodes.Kept {
		fmt.Fprintf(env.Stderr, "The group %q is kept with `count: 0`, so its limits count only new nodes. Delete it if no autoscaler grows it.\n", name)
	}
	for _, name := range nodes.Dropped {
		fmt.Fprintf(env.Stderr, "The group of the NodePool %q no longer scales, since the cluster that was given has no such NodePool.\n", name)
	}
	return text, nil
}
