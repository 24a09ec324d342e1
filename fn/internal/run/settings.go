package run

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/kubectl"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/inventory"
	"placement.fn/set-placement/transformers/profile"
)

// Sources say where the settings and the real cluster come from.
type Sources struct {
	Config  string // a file; may be empty
	Flags   *config.Flags
	Nodes   []string // files or folders
	Peak    bool     // judge the cluster at its peak
	Live    bool
	Context string // kubectl's

	fallbackNamespace string // where --live reads what it may not list across the cluster; may be empty
	placeByNodes      bool   // the config's nodes decide the placement, even if a real cluster is given
}

// dumps leaves out an empty --nodes, which a script gives for a variable that is not set.
func (s Sources) dumps() []string {
	return lists.Keep(s.Nodes, func(path string) bool { return path != "" })
}

// guardStdin fails if stdin is to be read twice. The paths are the run's other inputs.
func (s Sources) guardStdin(paths ...string) error {
	all := slices.Concat(paths, []string{s.Config}, s.Nodes)
	if lists.Count(all, func(path string) bool { return path == tree.Stdin }) > 1 {
		return errors.New("stdin can carry only one of the manifests, --config and --nodes; give the others as files")
	}
	return nil
}

// settings are the settings of a run as they were read.
type settings struct {
	config.Loader
	configText []byte
}

// load reads the sources over what the settings have so far. Each mistake comes out of Destination.
func (s *settings) load(env Env, from Sources) {
	if from.Config != "" {
		if text, err := tree.ReadText(from.Config, env.Stdin, stream.MaxInput); err != nil {
			s.Fail(tree.Name(from.Config), err)
		} else {
			s.configText = text
			s.File(tree.Name(from.Config), text)
		}
	}
	if from.Live {
		if err := s.loadLive(env, from); err != nil {
			s.Fail("--live", err)
		}
	} else if from.Context != "" {
		s.Fail("--context", errors.New("it names the cluster that --live reads; give that too"))
	}
	for _, path := range from.dumps() {
		if err := s.loadDump(env, path); err != nil {
			s.Fail(tree.Name(path), err)
		}
	}
	s.Flags(from.Flags)
	s.Settings.PlaceByNodes = from.placeByNodes
	if names := s.Settings.NodeNames(); len(names) > 0 && s.Settings.Cluster != nil && !from.placeByNodes {
		fmt.Fprintf(env.Stderr, "Not used, since the real cluster takes their place: the nodes in the settings (%s).\n", strings.Join(names, ", "))
	}
}

func (s *settings) loadLive(env Env, from Sources) error {
	snapshot, err := takeSnapshot(env, from.Context, from.fallbackNamespace)
	if err != nil {
		return err
	}
	s.Context = from.Context
	s.Settings.IsClusterPartial = snapshot.IsPartial()
	s.Settings.ContextNamespace = snapshot.ContextNamespace
	return s.Cluster("--live", snapshot.Reader())
}

func (s *settings) loadDump(env Env, path string) error {
	if folder, isFolder := tree.Folder(path); isFolder {
		return s.ClusterFolder(path, folder)
	}
	return tree.Use(path, env.Stdin, func(dump io.Reader) error { return s.Cluster(tree.Name(path), dump) })
}

// defaultToNone is for a command that judges manifests as they are unless it is given a profile. none is how its error
// spells that profile.
func (s *settings) defaultToNone(command, none string) error {
	if s.Given("profile") {
		return nil
	}
	if changes := s.Changes(); len(changes) > 0 {
		return fmt.Errorf("%s: without a profile, %s changes nothing; give one, such as %s", strings.Join(changes, ", "), command, none)
	}
	s.Settings.Profile = profile.None
	return nil
}

// server returns what is known of the real cluster's API server.
func (s *settings) server(env Env, from Sources) (helm.Server, error) {
	if from.Live {
		server, err := kubectl.Kubectl{Scope: env.scope(), Context: from.Context}.Server(env.Context)
		return helm.Server(server), err
	}
	return helm.Server{Version: inventory.Version(s.Settings.Cluster)}, nil
}
