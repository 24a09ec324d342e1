package run

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/kubectl"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/inventory"
	"placement.fn/set-placement/transformers/profile"
)

// Sources say where the settings and the real cluster come from.
type Sources struct {
	Config string // a file; may be empty
	Flags  *config.Flags
	Nodes  []string // files or folders
	Peak   bool     // judge the cluster at its peak
	Live   bool
	Access kubectl.Access // of --live

	dumpsRead         *sync.Map // each func() dump by its dumpKey, so that a source is read once
	fallbackNamespace string    // where --live reads what it may not list across the cluster; may be empty
	placeByNodes      bool      // the config's nodes decide the placement, even if a real cluster is given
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
	access kubectl.Access // of the cluster that was read live
}

// load reads the sources over what the settings have so far, for a command that takes one SetPlacement. Each mistake comes out of Destination.
func (s *settings) load(env Env, from Sources) {
	*s = loadFleet(env, from, *s, namedConfig(env, from.Config)).only(nil)
}

// defaultToNone is for a command that judges manifests as they are unless it is given a profile.
func (s *settings) defaultToNone(command string) error {
	if s.Given("profile") {
		return nil
	}
	if changes := s.Changes(); len(changes) > 0 {
		remedy := "give one, such as `none`"
		if len(lists.Keep(changes, actsUnderNone)) < len(changes) {
			remedy = "give one that `set-placement profiles` lists for your cluster"
		}
		return fmt.Errorf("%s: without a profile, %s changes nothing; %s", strings.Join(changes, ", "), command, remedy)
	}
	s.Settings.Profile = profile.None
	return nil
}

// actsUnderNone reports whether a setting has an effect under the profile none.
func actsUnderNone(setting string) bool {
	return setting == "tolerate" || setting == "spread" || strings.HasPrefix(setting, "rules")
}

// server returns what is known of the real cluster's API server.
func (s *settings) server(env Env, from Sources) (helm.Server, error) {
	if from.Live {
		server, err := kubectl.Kubectl{Scope: env.scope(), Access: s.access}.Server(env.Context)
		return helm.Server(server), err
	}
	return helm.Server{Version: inventory.Version(s.Settings.Cluster)}, nil
}
