package run

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/profile"
)

// This file says which settings go with which destination.

// A fleet is the SetPlacements of a run. There is at least one, even if the run has no config.
type fleet struct {
	members []*member
	config  configFile
}

// A member is one SetPlacement under the run's flags. Its cluster is read only if a destination needs it.
type member struct {
	settings // without the real cluster; they may be changed until withCluster or compile is first called
	// withCluster returns the settings with the real cluster.
	withCluster func() *settings
	server      func() (helm.Server, error)
	compile     func() (check.Destination, error)
}

// loadFleet reads the config over the base. Each mistake comes out of validate, or of a member's compile.
func loadFleet(env Env, from Sources, base settings, file configFile) *fleet {
	f := &fleet{config: file}
	if from.dumpsRead == nil {
		from.dumpsRead = &sync.Map{}
	}
	dumps := &dumpReader{env: env, from: from, config: file}
	for _, loader := range file.loadOver(base.Loader) {
		loader.Flags(from.Flags)
		loader.Settings.PlaceByNodes = from.placeByNodes
		m := &member{settings: settings{Loader: loader}}
		m.withCluster = sync.OnceValue(func() *settings { return dumps.addTo(m.settings) })
		m.server = sync.OnceValues(func() (helm.Server, error) { return m.withCluster().server(env, from) })
		f.members = append(f.members, m)
	}
	f.compileWith(func(*settings) {})
	return f
}

// fleetOf returns the fleet of some settings that have their cluster already, and that are for every destination.
func fleetOf(env Env, from Sources, s *settings, file configFile) *fleet {
	m := &member{settings: *s, withCluster: func() *settings { return s }}
	m.Target.Match = nil
	m.server = sync.OnceValues(func() (helm.Server, error) { return s.server(env, from) })
	f := &fleet{members: []*member{m}, config: file}
	f.compileWith(func(*settings) {})
	return f
}

// compileWith has each member compile its settings after a change.
func (f *fleet) compileWith(change func(*settings)) {
	for _, m := range f.members {
		m.compile = sync.OnceValues(func() (check.Destination, error) {
			s := *m.withCluster()
			change(&s)
			d, err := s.Destination()
			d.IsStrict = s.Settings.Strict
			if len(f.members) > 1 {
				d.SettingsName = s.Name
			}
			return d, err
		})
	}
}

// atPeak has each member's cluster judged at its peak.
func (f *fleet) atPeak() {
	for _, m := range f.members {
		compile := m.compile
		m.compile = sync.OnceValues(func() (check.Destination, error) {
			d, err := compile()
			if err == nil {
				d = d.AtPeak()
			}
			return d, err
		})
	}
}

// withProfile returns the fleet with one profile for all its members.
func (f *fleet) withProfile(name string) *fleet {
	other := &fleet{config: f.config, members: lists.Map(f.members, func(m *member) *member { return new(*m) })}
	other.compileWith(func(s *settings) { s.Settings.Profile = name })
	return other
}

// restoreTheRest has the flags' own settings take the destinations that no member is for, if their profile is original.
// That profile needs nothing of a SetPlacement, and is to leave no mark behind.
func (f *fleet) restoreTheRest(ofFlags *member) {
	if ofFlags.Settings.Profile == profile.Original && f.memberFor(nil) == nil {
		f.members = append(f.members, ofFlags)
	}
}

// defaultToNone is settings.defaultToNone for each member.
func (f *fleet) defaultToNone(command string) error {
	return errors.Join(lists.Map(f.members, func(m *member) error { return m.defaultToNone(command) })...)
}

// isUniform reports whether one SetPlacement is for every destination.
func (f *fleet) isUniform() bool {
	return len(f.members) == 1 && len(f.members[0].Target.Match) == 0
}

// validate returns the mistakes in the settings. It reads a cluster only if that is the cluster of every destination.
func (f *fleet) validate() error {
	if f.isUniform() {
		_, err := f.members[0].compile()
		return err
	}
	var errs []error
	for _, m := range f.members {
		if m.Settings.Profile == profile.Auto { // which does not compile without the cluster
			errs = append(errs, m.Err())
		} else {
			_, err := m.Destination()
			errs = append(errs, err)
		}
	}
	return joinDistinct(errs)
}

// joinDistinct has each mistake once, although a flag's mistake is in the settings of every member.
func joinDistinct(errs []error) error {
	var distinct []error
	isSeen := map[string]bool{}
	for len(errs) > 0 {
		err := errs[0]
		errs = errs[1:]
		if joined, isJoined := err.(interface{ Unwrap() []error }); isJoined {
			errs = slices.Concat(joined.Unwrap(), errs)
		} else if err != nil && !isSeen[err.Error()] {
			isSeen[err.Error()] = true
			distinct = append(distinct, err)
		}
	}
	return errors.Join(distinct...)
}

// memberFor returns the member for a destination's names, or nil. A name in full beats a glob, and else the first member counts.
func (f *fleet) memberFor(names []string) *member {
	for _, isFor := range []func(*member) bool{
		func(m *member) bool { return slices.ContainsFunc(names, m.Names) },
		func(m *member) bool { return slices.ContainsFunc(names, m.Matches) },
		func(m *member) bool { return len(m.Target.Match) == 0 && !m.IsCluster() },
		func(m *member) bool { return len(m.Target.Match) == 0 },
	} {
		if i := slices.IndexFunc(f.members, isFor); i >= 0 {
			return f.members[i]
		}
	}
	return nil
}

// only returns the settings of a run that has no destinations to tell apart. folders are the run's directories, as `match` would name them.
func (f *fleet) only(folders []string) settings {
	isForAll := len(f.members) == 1 && (f.config.isNamed || f.isUniform())
	if isForAll {
		return *f.members[0].withCluster()
	}
	isForFolders := func(m *member) bool {
		return len(folders) > 0 && !slices.ContainsFunc(folders, func(folder string) bool { return !m.Names(folder) && !m.Matches(folder) })
	}
	if i := slices.IndexFunc(f.members, isForFolders); i >= 0 {
		return *f.members[i].withCluster()
	}
	var s settings
	if err := f.validate(); err != nil {
		s.Fail(f.config.name, err)
		return s
	}
	s.Fail(f.config.name, errors.New("its settings are for the destinations of a repository, and this run takes one SetPlacement for all its input. "+
		"Use `check`, `matrix`, `place` or `values` on the repository, or give --config a file with one SetPlacement"))
	return s
}

// settingsOf returns the compiled settings of a destination. isMatched is false if no SetPlacement is for that destination.
func (f *fleet) settingsOf(b *gitops.Destination) (d check.Destination, isMatched bool, err error) {
	m := f.memberFor(b.Names)
	if m == nil {
		return d, false, nil
	}
	if d, err = m.compile(); err == nil && len(b.Releases) > 0 {
		_, err = m.server()
	}
	return d, true, err
}

// errUnmatched is the error for a deployer's destination that has workloads and no settings.
func (f *fleet) errUnmatched(b *gitops.Destination) error {
	return fmt.Errorf("%s: no SetPlacement matches the destination %s. Add it to a `destination.match`, or add a SetPlacement with no `match`, for all others",
		f.config.name, strings.Join(b.Names, ", also known as "))
}

func (f *fleet) errNoneMatched() error {
	return fmt.Errorf("%s: no SetPlacement matches a destination in the input. Give the folder of a cluster, or the whole repository", f.config.name)
}

// clusters returns the members that ApplicationSets are to see.
func (f *fleet) clusters() []gitops.KnownCluster {
	return lists.Map(lists.Keep(f.members, (*member).IsCluster), func(m *member) gitops.KnownCluster {
		return gitops.KnownCluster{Name: m.Name, Server: m.Server(), Labels: m.Target.Labels, Annotations: m.Target.Annotations}
	})
}

// Names implements gitops.Fleet.
func (f *fleet) Names(folder string) bool {
	return slices.ContainsFunc(f.members, func(m *member) bool { return m.Matches(folder) })
}

// HasMatchFor implements edit.Fleet.
func (f *fleet) HasMatchFor(names []string) bool {
	m := f.memberFor(names)
	return m != nil && len(m.Target.Match) > 0
}

// HasSameSettings implements edit.Fleet.
func (f *fleet) HasSameSettings(names, others []string) bool {
	m := f.memberFor(names)
	return m != nil && m == f.memberFor(others)
}

// Server implements gitops.Fleet. settingsOf tells of an error.
func (f *fleet) Server(names []string) (server helm.Server) {
	if m := f.memberFor(names); m != nil {
		server, _ = m.server()
	}
	return server
}

// Variables implements gitops.Fleet.
func (f *fleet) Variables(names []string) map[string]string {
	if m := f.memberFor(names); m != nil {
		return m.Target.Variables
	}
	return nil
}

// loadOver returns a loader for each SetPlacement of the file.
func (file configFile) loadOver(base config.Loader) []config.Loader {
	switch {
	case file.err != nil:
		base.Fail(file.name, file.err)
	case file.name != "":
		return base.File(file.name, file.text)
	}
	return []config.Loader{base}
}
