package config

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"placement.fn/set-placement/transformers"
)

// Flags holds the settings that are given on the command line.
type Flags struct {
	values transformers.Settings
	set    *pflag.FlagSet
	taken  []string
}

// AddFlags defines a flag for each setting that has one, unless the command has given that name another meaning. Given
// names, it does so only for those settings.
func AddFlags(set *pflag.FlagSet, only ...string) *Flags {
	f := &Flags{set: set}
	for _, s := range settingsOf(&f.values) {
		switch {
		case set.Lookup(s.flag()) != nil, len(only) > 0 && !slices.Contains(only, s.name):
			f.taken = append(f.taken, s.flag())
		case s.text != nil:
			set.StringVarP(s.text, s.flag(), s.shorthand, "", s.usage)
		case s.list != nil:
			set.StringArrayVar(s.list, s.flag(), nil, s.usage)
		default:
			set.BoolVar(s.on, s.flag(), false, s.usage)
		}
	}
	return f
}

// Names returns the name of the setting for each flag.
func (f *Flags) Names() map[string]string {
	names := map[string]string{}
	for _, s := range settingsOf(&f.values) {
		names[s.flag()] = s.name
	}
	return names
}

// Flags takes the settings that were given as flags.
func (l *Loader) Flags(f *Flags) {
	targets := settingsOf(&l.Settings)
	for i, s := range settingsOf(&f.values) {
		if !f.set.Changed(s.flag()) || slices.Contains(f.taken, s.flag()) {
			continue
		}
		l.note(s.name, "--"+s.flag())
		switch {
		case s.text != nil:
			*targets[i].text = *s.text
		case s.list != nil:
			*targets[i].list = splitList(strings.Join(*s.list, ","))
		default:
			*targets[i].on = *s.on
		}
	}
}
