package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
	"placement.fn/set-placement/transformers/workload"
)

// A Source is something that a destination is deployed from, and that an edit may change: a manifest, a release, or the
// values that a release has in a file.
type Source struct {
	manifest.Object
	Destination *gitops.Destination
	Release     *gitops.Release // nil for a manifest

	key    string     // the same for the source in another variant
	node   *yaml.Node // what its layers come to
	layers []*layer   // the weakest first

	valuesFile  gitops.ValuesFile // that it stands for; empty for any other source
	isMissing   bool              // that file is not there
	valuesFiles []*Source         // of a release, the weakest first
	isInflation bool              // it is an entry of helmCharts
	inflatedBy  *Source           // the entry of helmCharts that renders the manifest; may be nil

	isDeployed         bool // by a deployer, which has only what is committed
	hasUnknownClusters bool // it may also be deployed to clusters that are not known
}

// sourcesOf returns the releases of a destination, and then its manifests.
func sourcesOf(d *gitops.Destination, e *gitops.Expansion, deployers gitops.Deployers) []*Source {
	var releases, manifests []*Source
	counts := map[string]int{}
	newSource := func(o manifest.Object, layers []*kustomize.Layer) *Source {
		counts[o.ID()]++
		key := fmt.Sprintln(d.Root, d.Name, o.ID(), counts[o.ID()])
		return &Source{Object: o, Destination: d, key: key, node: o.Node, layers: lists.Map(layers, asLayer)}
	}
	addRelease := func(release *gitops.Release) *Source {
		s := newSource(release.Object, release.Layers)
		s.Release = release
		s.readValuesFiles(e.Builder)
		releases = append(releases, s)
		return s
	}
	for _, release := range d.Releases {
		s := addRelease(release)
		s.isDeployed, s.hasUnknownClusters = release.IsDeployed(), release.HasUnknownClusters()
	}
	entries := map[*kustomize.Inflation]*Source{}
	for _, o := range slices.Concat(d.Manifests(), objectsIn(d.Files)) {
		if kind, _ := deployers.KindOf(o); kind.Deploys() || o.Kind() == "" || !kustomize.MayBePlaced(o) {
			continue
		}
		layers := e.Builder.LayersOf(o)
		plain := o
		plain.Node = kustomize.WithoutOrigin(o.Node)
		s := newSource(plain, layers)
		s.isDeployed, s.hasUnknownClusters = d.IsDeployed(o), d.HasUnknownClusters(o)
		if in := layers[0].Inflation; in != nil && entries[in] == nil {
			entries[in] = addRelease(d.ReleaseOf(in))
			entries[in].isInflation = true
			entries[in].isDeployed, entries[in].hasUnknownClusters = s.isDeployed, s.hasUnknownClusters
		}
		s.inflatedBy = entries[layers[0].Inflation]
		manifests = append(manifests, s)
	}
	return append(releases, manifests...)
}

// objectsIn passes over a file that does not parse.
func objectsIn(files []*tree.File) []manifest.Object {
	var objects []manifest.Object
	for _, f := range files {
		if f.Kind != "" || f.IsInListedChart() {
			continue
		}
		nodes, _ := f.VisitedObjects()
		for _, node := range nodes {
			objects = append(objects, manifest.Object{Node: node, Origin: manifest.Origin{File: f.Path, Line: node.Line}, IsLoose: true})
		}
	}
	return objects
}

// readValuesFiles passes over a file that cannot be read, or is no single map of values. A missing file has no values.
func (s *Source) readValuesFiles(builder *kustomize.Builder) {
	for _, f := range s.Release.ValuesFiles() {
		text, err := builder.ReadText(f.Path)
		isMissing := errors.Is(err, fs.ErrNotExist)
		if err != nil && !isMissing {
			continue
		}
		if file, err := ParseValues(f.Path, text); err == nil {
			s.valuesFiles = append(s.valuesFiles, &Source{
				Object: s.Object, Destination: s.Destination, Release: s.Release.WithValuesIn(f, file.Values), valuesFile: f,
				key: s.key + f.Path, node: file.Values, isMissing: isMissing,
				layers: []*layer{{Location: kustomize.Location{File: f.Path}, Kind: kustomize.Values, Node: file.Values}},
			})
		}
	}
}

// withValuesFiles returns the source, and then the sources of its files of values.
func (s *Source) withValuesFiles() []*Source {
	return append([]*Source{s}, s.valuesFiles...)
}

// files returns the real paths of the files that the source is built from. The first is its manifest's, and may be "".
func (s *Source) files() []string {
	return lists.Map(s.layers, func(l *layer) string { return l.File })
}

// manifestID is the same for all that is built from one manifest, in any variant.
func (s *Source) manifestID() string {
	return s.layers[0].manifestID()
}

// changesTo returns the changes that turn one build of the source into another. Of a release, only the values and the
// post-renderers count.
func (s *Source) changesTo(wanted, object *yaml.Node) []fieldChange {
	r := s.Release
	switch {
	case r == nil:
		return lists.Keep(changesIn(object, wanted, yamltree.Path{}), s.isOfConsequence)
	case r.ValuesAt == nil: // it is sealed
		return nil
	}
	changes := changesIn(object, wanted, r.ValuesAt)
	for i := range changes {
		changes[i].isText = r.IsText
	}
	if r.PostRenderers != nil {
		changes = append(changes, changesIn(object, wanted, r.PostRenderers.At)...)
	}
	return changes
}

// isOfConsequence is false for a manifest's change from one empty value to another. Of what a chart renders only placement
// counts, since the rest may be random.
func (s *Source) isOfConsequence(c fieldChange) bool {
	isEmpty := func(n *yaml.Node) bool {
		return yamltree.IsNull(n) || n.Kind != yaml.ScalarNode && len(withoutEmptyMaps(n).Content) == 0
	}
	if isEmpty(c.before) && isEmpty(c.after) {
		return false
	}
	return s.inflatedBy == nil || workload.NamesPlacement(c.path.String()+workload.Text(onlyMap(c.before))+workload.Text(onlyMap(c.after)))
}

func onlyMap(n *yaml.Node) *yaml.Node {
	if yamltree.IsMap(n) {
		return n
	}
	return nil
}

// isSameManifest reports whether two builds of a manifest differ at most in the order of their lists.
func (s *Source) isSameManifest(a, b *yaml.Node) bool {
	return !slices.ContainsFunc(s.changesTo(a, b), func(c fieldChange) bool { return !values.SameButForOrder(c.before, c.after) })
}
