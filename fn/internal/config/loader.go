package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/check"
)

// A Loader reads settings from one source after another. A later source beats an earlier one, setting by setting.
// Mistakes are collected, and all come out of Destination.
type Loader struct {
	Settings transformers.Settings
	Name     string // of the SetPlacement
	Line     int    // likewise
	Target   Target

	KubectlFlags []string // that reach the cluster, if it was read live

	origins    map[string]string // by the path of a setting or of a part of one, where it was given
	dumps      []string          // where the cluster was read from
	errors     []error
	incomplete bool // a whole source could not be read, so there is no telling what is missing
}

// Clone returns a Loader that can read more sources without changing this Loader.
func (l *Loader) Clone() Loader {
	other := *l
	other.origins = maps.Clone(l.origins)
	other.dumps = slices.Clip(l.dumps)
	other.errors = slices.Clip(l.errors)
	return other
}

// Err joins the mistakes that were found in reading, without the mistakes that only compiling finds.
func (l *Loader) Err() error {
	return errors.Join(l.errors...)
}

// Given reports whether any source has set a setting.
func (l *Loader) Given(name string) bool {
	return l.origins[name] != ""
}

// Changes returns the names of the given settings that ask for placement to change.
func (l *Loader) Changes() []string {
	var names []string
	for _, s := range settingsOf(&l.Settings) {
		switch s.name {
		case "strict", "accept", "reversible", "embedded", "operators", "namespace":
		default:
			if l.Given(s.name) {
				names = append(names, s.name)
			}
		}
	}
	for i, rule := range l.Settings.Rules {
		if rule.Place != "" || rule.NodeSelector != "" || rule.PoolSelector != "" || rule.Narrow ||
			len(rule.Tolerate)+len(rule.DropLabels)+len(rule.RenameLabels) > 0 {
			names = append(names, fmt.Sprintf("rules[%d]", i))
		}
	}
	return names
}

// note remembers where the value at path comes from, and forgets what an earlier source said of its parts.
func (l *Loader) note(path, origin string) {
	if l.origins == nil {
		l.origins = map[string]string{}
	}
	if l.Given(path) {
		for part := range l.origins {
			if strings.HasPrefix(part, path+"[") {
				delete(l.origins, part)
			}
		}
	}
	l.origins[path] = origin
}

// Fail notes that a source could not be read at all.
func (l *Loader) Fail(source string, err error) {
	l.errors = append(l.errors, fmt.Errorf("%s: %w", source, err))
	l.incomplete = true
}

// Destination compiles the settings, or returns an error that joins every mistake, each with where it was made.
func (l *Loader) Destination() (check.Destination, error) {
	return l.compile(nil)
}

// compile also reports the mistakes that a command has found in the settings.
func (l *Loader) compile(mistakes []error) (check.Destination, error) {
	d, err := l.Settings.Compile()
	d.KubectlFlags = l.KubectlFlags
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		mistakes = append(mistakes, joined.Unwrap()...)
	}
	errs := slices.Clip(l.errors)
	for _, err := range mistakes {
		mistake, _ := errors.AsType[*field.Error](err)
		if l.incomplete && mistake.Type == field.ErrorTypeRequired {
			continue
		}
		if origin := l.OriginOf(mistake.Field); origin != "" {
			err = fmt.Errorf("%s: %w", origin, err)
		}
		errs = append(errs, err)
	}
	return d, errors.Join(errs...)
}

// OriginOf returns where a setting, or a part of a setting, was given.
func (l *Loader) OriginOf(path string) string {
	for path != "" && !l.Given(path) {
		path = path[:max(strings.LastIndexAny(path, ".["), 0)]
	}
	return l.origins[path]
}
