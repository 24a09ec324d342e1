package run

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers"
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
	oldNodes, oldNames := only.Settings.Nodes, only.Settings.NodeNames()
	only.Settings.Nodes = nil
	s := only.withCluster()
	d, err := s.Destination()
	if err != nil {
		return nil, err
	}
	if d.Real() == nil {
		return nil, errors.New("--config: there is no cluster to take the nodes from; give --live or --nodes")
	}
	text, nodes, err := s.Refresh(stream.Cut(file.text, 1), d)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.name, err)
	}
	var scaledNoMore []string
	for i, old := range oldNodes {
		isSame := func(node transformers.Node) bool { return node.Scales && node.Name == old.Name }
		if old.Scales && !slices.ContainsFunc(nodes, isSame) {
			scaledNoMore = append(scaledNoMore, oldNames[i])
		}
	}
	if len(scaledNoMore) > 0 {
		fmt.Fprintf(env.Stderr, "The cluster has no NodePool named %s. If another autoscaler grows these nodes, write `scales: true` again.\n",
			strings.Join(lists.Map(scaledNoMore, func(name string) string { return fmt.Sprintf("%q", name) }), ", "))
	}
	return text, nil
}
