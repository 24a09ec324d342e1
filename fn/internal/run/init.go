package run

import (
	"fmt"
	"os"
	"os/exec"

	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/transformers/profile"
)

// Init returns a config with the given settings, and with the cluster's nodes if they are given. It names the image, or
// else this executable.
func Init(env Env, from Sources, namesExecutable bool) ([]byte, error) {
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
