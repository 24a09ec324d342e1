// Package fix finds settings and commands that let a workload's pods run. It guesses from the scheduler's reasons, and
// keeps a guess only after the run was repeated with it.
//
// No guess sets or drops a label that tells of hardware, or that a cloud or the kubelet owns. A toleration is not safe if its rule
// would open the nodes to another part of the same resource. On a sample cluster, only a pin is mended.
package fix

import (
	"reflect"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
)

// A guess is a fix that is yet to be tried.
type guess struct {
	finding.Fix
	// What its command does.
	change simulation.NodeEdit
	nodes  []string
	added  []cluster.Node // the nodes that it adds

	isForPlugin bool // it lets a plugin past taints
}

func withSettings(safe bool, settings finding.Addition) *guess {
	return &guess{Fix: finding.Fix{Safe: safe, Settings: &settings}}
}

func (g *guess) equals(other *guess) bool {
	return reflect.DeepEqual(g.Fix, other.Fix)
}

// softens reports whether the guess loosens the spread of every workload.
func (g *guess) softens() bool {
	return g.Settings != nil && g.Settings.Spread != ""
}

// offered returns the fix for the user, or nil for no guess. A command gets kubectl's context, if the cluster was read from one.
func (g *guess) offered(d check.Destination) *finding.Fix {
	if g == nil {
		return nil
	}
	fix := g.Fix
	if fix.Command != nil {
		fix.Command = slices.Concat(fix.Command, d.KubectlFlags)
	}
	fix.FollowsRules = d.Plan.HasOwnRules()
	return &fix
}

func settingsOf(guesses []*guess) finding.Addition {
	return finding.Combine(lists.Map(guesses, func(g *guess) *finding.Fix { return &g.Fix })...)
}

// afterCommands returns the cluster as the guesses' commands leave it, with the nodes that they add.
func afterCommands(c *cluster.Cluster, guesses []*guess) *cluster.Cluster {
	for _, g := range guesses {
		if len(g.nodes) > 0 {
			c = g.change.ApplyTo(c, g.nodes)
		}
		if len(g.added) > 0 {
			c = c.WithPlanned(g.added)
		}
	}
	return c
}
