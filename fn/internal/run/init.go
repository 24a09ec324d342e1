package run

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/profile"
)

// An InitRequest asks for a config.
type InitRequest struct {
	Sources
	Dirs            []string // of a repository whose destinations are to be listed; may be empty
	NamesExecutable bool     // and not the image
}

// Init returns the config of a repository if the request names directories, or if the current directory is in a Git repository that
// deploys to several destinations. Else it returns the config of a function.
func Init(env Env, r InitRequest) ([]byte, error) {
	isForFunction := r.NamesExecutable || r.Config != "" || r.Live || len(r.dumps()) > 0
	if len(r.Dirs) > 0 && isForFunction {
		return nil, errors.New("--exec, --config, --live and --nodes are for the config of one cluster; give them without a directory")
	}
	if len(r.Dirs) > 0 {
		found, err := findDestinations(env, r.Flags, r.Dirs)
		if err != nil {
			return nil, err
		}
		return found.config(env, r.Sources)
	}
	if root := tree.GitRoot("."); root != "" && !isForFunction {
		if found, err := findDestinations(env, r.Flags, []string{root}); err == nil && len(found.deployed) > 1 { // a function's config needs no repository
			return found.config(env, r.Sources)
		}
	}
	return functionConfig(env, r.Sources, r.NamesExecutable)
}

// functionConfig has the given settings, and the cluster's nodes if they are given.
func functionConfig(env Env, from Sources, namesExecutable bool) ([]byte, error) {
	if err := from.guardStdin(); err != nil {
		return nil, err
	}
	var s settings
	s.Settings.Operators = true
	if from.Live || len(from.dumps()) > 0 {
		s.Settings.Profile = profile.Auto
	}
	s.load(env, from)
	d, err := s.Destination()
	if err != nil {
		return nil, err
	}
	executable := ""
	if namesExecutable {
		if executable, err = ownPath(); err != nil {
			return nil, fmt.Errorf("--exec: %w", err)
		}
	}
	return []byte(s.Write(d, executable)), nil
}

// foundDestinations are the names that a repository's settings have to match.
type foundDestinations struct {
	deployed []string // by a deployer
	others   []string // have workloads, and no deployer
	broken   error    // of the builds and renders that fail

	hasUnbuiltSources bool // what they deploy may look like destinations of its own
}

// findDestinations goes by no settings: the shell may just have emptied their file.
func findDestinations(env Env, flags *config.Flags, dirs []string) (found foundDestinations, err error) {
	for _, dir := range dirs {
		if err := tree.CheckFolder(dir); err != nil {
			return found, fmt.Errorf("%s: %w", dir, err)
		}
	}
	in, err := readRepository(env, Manifests{Paths: dirs, Sources: Sources{Flags: flags}})
	if err != nil {
		return found, err
	}
	var lookOnly settings
	lookOnly.Settings = transformers.Settings{Profile: profile.None, Operators: true}
	in.fleet = fleetOf(env, Sources{}, &lookOnly, configFile{})
	var all deployments
	if all, found.broken = in.expand(env); all == nil {
		return found, found.broken
	}
	assigned, err := in.fleet.assign(all)
	for _, a := range assigned {
		found.hasUnbuiltSources = found.hasUnbuiltSources || len(a.WithUnbuiltSources()) > 0
		switch name := cmp.Or(a.Names...); {
		case a.deploysWorkloads() || a.DeploysFolders && name != "":
			found.deployed = append(found.deployed, name)
		case hasWorkloads(a.Destination, a.settings.Stage()):
			found.others = append(found.others, name)
		}
	}
	found.deployed = lists.Unique(found.deployed)
	return found, err
}

// config leaves out what nothing deploys, if the repository has a deployer.
func (found foundDestinations) config(env Env, from Sources) ([]byte, error) {
	var s settings
	s.Settings = transformers.Settings{Profile: profile.None, Operators: true}
	s.load(env, from)
	if _, err := s.Destination(); err != nil && s.Settings.Profile != profile.Auto { // which needs the snapshots
		return nil, err
	}
	names := found.deployed
	if len(names) == 0 {
		names = lists.Unique(found.others)
	}
	if len(names) == 0 {
		return nil, errors.Join(errors.New("found no destination: nothing here deploys a workload"), found.broken)
	}
	if found.broken != nil {
		fmt.Fprintln(env.Stderr, "A destination may be missing, since some builds fail. `set-placement check` shows why.")
	} else if found.hasUnbuiltSources {
		fmt.Fprintln(env.Stderr, "A destination may be missing or split, since some sources were not followed. "+
			"If this is a copy of their repository, add its address as a git remote.")
	}
	return []byte(s.WriteFleet(names)), nil
}

// ownPath returns how a function runner can start this program. The bare name also holds on other machines, so it comes first.
func ownPath() (string, error) {
	const name = "set-placement"
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	if found, err := exec.LookPath(name); err == nil && tree.IsSameFile(found, path) {
		return name, nil
	}
	return path, nil
}
