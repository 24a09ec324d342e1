package config

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// FileName is the config that a run on a directory reads, at the root of its repository.
const FileName = ".set-placement.yaml"

// A Target is a SetPlacement's `destination`: which clusters of a repository the settings are for, and what is known of them.
type Target struct {
	Match       []string          `json:"match"` // globs of names and servers; empty for all that no other SetPlacement matches
	Snapshot    string            `json:"snapshot"`
	Context     string            `json:"context"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
	Variables   map[string]string `json:"variables"`
}

func (d decoder) target(t *Target) reader {
	return d.fields(
		key{"match", d.globs(&t.Match)}, key{"snapshot", d.text(&t.Snapshot)}, key{"context", d.text(&t.Context)},
		key{"labels", d.textMap(&t.Labels)}, key{"annotations", d.textMap(&t.Annotations)}, key{"variables", d.textMap(&t.Variables)},
	)
}

func (d decoder) globs(list *[]string) reader {
	read := listOf(d, list, d.glob)
	return func(n *yaml.Node, path string) {
		if yaml.IsYNodeEmptySeq(n) {
			d.mistake(n, path, "want at least one name; or leave it out, for all that no other SetPlacement matches")
		}
		read(n, path)
	}
}

func (d decoder) glob(glob *string) reader {
	return func(n *yaml.Node, at string) {
		d.text(glob)(n, at)
		switch {
		case n.Kind != yaml.ScalarNode:
		case *glob == "" || !doublestar.ValidatePattern(*glob):
			d.mistake(n, at, "want the name or the server of a destination, or a glob")
		case isURL(*glob):
			*glob = strings.TrimSuffix(strings.TrimRight(*glob, "/"), ":443")
		default:
			*glob = path.Clean(*glob)
		}
	}
}

func isURL(text string) bool {
	return strings.Contains(text, "://")
}

// IsCluster reports whether ApplicationSets are to see the SetPlacement as a cluster.
func (l *Loader) IsCluster() bool {
	return l.Target.Labels != nil || l.Target.Annotations != nil
}

// Server returns the address of the cluster that ApplicationSets see.
func (l *Loader) Server() string {
	isAddress := func(glob string) bool { return isURL(glob) && !strings.ContainsAny(glob, "*?{") }
	if i := slices.IndexFunc(l.Target.Match, isAddress); i >= 0 {
		return l.Target.Match[i]
	}
	return "https://" + l.Name
}

// Names reports whether the settings name a destination in full.
func (l *Loader) Names(name string) bool {
	return slices.Contains(l.Target.Match, name) || l.IsCluster() && (name == l.Name || name == l.Server())
}

// Matches reports whether a glob of the settings matches a destination's name.
func (l *Loader) Matches(name string) bool {
	return slices.ContainsFunc(l.Target.Match, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}
