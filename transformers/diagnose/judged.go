package diagnose

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/rewrite"
)

// A judgedWorkload is one of a bundle or of a running cluster, with what becomes of its pods.
type judgedWorkload struct {
	rewrite.Subject
	results    []result // one for the real cluster, or one for each sample
	isAgent    bool
	isConfined bool // to nodes whose number counts even in a sample, such as its pool
}

func (w judgedWorkload) problems() []Problem {
	return slices.Concat(w.refused(), w.noNode(), w.tooFewNodes(), w.rolloutBlocked(), w.crowded(), w.tight(), w.preempts())
}

func (w judgedWorkload) isOnSamples() bool {
	return w.results[0].Cluster.IsSample
}

// onSamples returns the words that say where something was found, which are none for the real cluster.
func onSamples(clusters ...*cluster.Cluster) string {
	if !clusters[0].IsSample {
		return ""
	}
	return " on " + sampleNames(clusters)
}

func sampleNames(clusters []*cluster.Cluster) string {
	return "the sample " + plural(len(clusters), "cluster ", "clusters ") + enumerate(each(clusters, func(c *cluster.Cluster) string { return c.Name }))
}
