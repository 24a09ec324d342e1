package patch

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	kustomizations "placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// A Carrier is an object that has kustomize apply patches.
type Carrier struct {
	node     *yaml.Node
	kind     carrierKind
	settings yamltree.Path // of the map that has the patches, unless they are in a HelmRelease's post-renderers
	earlier  []earlierPatch
	source   *yaml.Node // see SetSource

	// needsKustomizeKey is set for an Application that only its key kustomize shows to be built with kustomize.
	needsKustomizeKey bool

	followsOthers bool // see FollowOtherPatches
}

type carrierKind int

const (
	kustomization carrierKind = iota
	helmRelease
	fluxKustomization
	fluxInstance
	application
)

// Component returns a carrier with no patches in it.
func Component() *Carrier {
	node := yamltree.With(yamltree.Map(), "apiVersion", yamltree.String("kustomize.config.k8s.io/v1alpha1"))
	node = yamltree.With(yamltree.With(node, "kind", yamltree.String("Component")), "patches", yamltree.WithItems(nil, nil))
	return &Carrier{node: node}
}

// A SourceFinder reports whether a directory of the repository has a kustomization, and whether it was found at all.
type SourceFinder func(dir string) (hasKustomization, found bool)

// CarrierIn returns the only object of a file that can take patches.
func CarrierIn(file string, nodes []*yaml.Node, find SourceFinder) (*Carrier, error) {
	var found []*Carrier
	for _, node := range nodes {
		o, err := workload.ReadObject(node)
		if err != nil {
			return nil, err
		}
		if c := recognize(o, file); c != nil {
			found = append(found, c)
		}
	}
	switch {
	case len(found) == 0:
		return nil, errors.New("found no Flux HelmRelease or Kustomization, FluxInstance, Argo CD Application or kustomization.yaml in it")
	case len(found) > 1:
		return nil, yamltree.Errorf(found[1].node,
			"both this object and that on line %d could take the patches; give each a file of its own", found[0].node.Line)
	}
	if err := found[0].open(); err != nil {
		return nil, err
	}
	if err := found[0].checkSource(find); err != nil {
		return nil, err
	}
	found[0].readEarlier()
	return found[0], nil
}

// FollowOtherPatches is for a HelmRelease whose input has been through its other post-renderers. The new patches go after
// the other post-renderers, but the patches of an earlier run stay where they are unless another patch may set placement.
func (c *Carrier) FollowOtherPatches() {
	c.followsOthers = len(c.earlier) == 0 || slices.ContainsFunc(c.patches(), func(patch *yaml.Node) bool {
		return !IsOurs(patch) && workload.NamesPlacement(yamltree.Text(patch, "patch"))
	})
}

func recognize(o workload.Object, file string) *Carrier {
	switch o.Group + "/" + o.Kind {
	case "helm.toolkit.fluxcd.io/HelmRelease":
		return &Carrier{node: o.Node, kind: helmRelease, settings: yamltree.Path{}.Key("spec")}
	case "kustomize.toolkit.fluxcd.io/Kustomization":
		return &Carrier{node: o.Node, kind: fluxKustomization, settings: yamltree.Path{}.Key("spec")}
	case "fluxcd.controlplane.io/FluxInstance":
		return &Carrier{node: o.Node, kind: fluxInstance, settings: yamltree.Path{}.Join("spec.kustomize")}
	case "argoproj.io/Application":
		return &Carrier{node: o.Node, kind: application}
	case "kustomize.config.k8s.io/Kustomization", "kustomize.config.k8s.io/Component":
		return &Carrier{node: o.Node}
	case "/", "/Kustomization":
		if kustomizations.IsFile(file) {
			return &Carrier{node: o.Node}
		}
	}
	return nil
}

// open finds where the patches go, and fails if they cannot.
func (c *Carrier) open() error {
	if (workload.Object{Node: c.node}).IsSealed() {
		return yamltree.Errorf(c.node, "it is sealed by SOPS, and any edit would break its MAC")
	}
	if (workload.Object{Node: c.node}).HasPatchDirective() && c.kind != kustomization {
		return yamltree.Errorf(c.node, "it is a kustomize patch, so its list of patches would replace its base's. "+
			"Write them into the file that has the whole object")
	}
	if c.kind == application {
		source, err := kustomizeSource(c.node)
		if err != nil {
			return err
		}
		c.settings = source.Key("kustomize")
	}
	lists := c.lists(c.node)
	if c.kind == helmRelease {
		lists = append(lists, renderers)
	}
	for _, list := range lists {
		for last := range list {
			path := list[:last+1]
			n, err := yamltree.Only(path.Parent().In(c.node), path.Last())
			switch {
			case err != nil:
				return err
			case yamltree.IsNull(n):
			case len(path) == len(list) && !yamltree.IsList(n):
				return &yamltree.TypeError{Node: n, Field: path.String(), Want: "a list"}
			case len(path) < len(list) && list[:last+2].Last() != "" && !yamltree.IsMap(n):
				return &yamltree.TypeError{Node: n, Field: path.String(), Want: "a map"}
			}
		}
	}
	return nil
}

const otherWays = "For a chart, use `set-placement values`. Else have the API server place the pods with `set-placement policy`, " +
	"or render them through a kustomization"

// checkSource fails for an Application that Argo CD does not build with kustomize. The key kustomize would have it try.
func (c *Carrier) checkSource(find SourceFinder) error {
	if c.kind != application {
		return nil
	}
	source := c.settings.Parent().In(c.node)
	settings := c.settings.In(c.node)
	isOnlyOurs := len(yamltree.Keys(settings)) == 1 && len(c.patches()) > 0 && !slices.ContainsFunc(c.patches(), func(n *yaml.Node) bool { return !IsOurs(n) })
	dir := cmp.Or(yamltree.Text(source, "path"), ".")
	switch has, found := find(dir); {
	case has:
		return nil
	case yamltree.IsMap(settings) && (!isOnlyOurs || !found):
		c.needsKustomizeKey = true
		return nil
	case found:
		return yamltree.Errorf(source, "the path %s has no kustomization, so Argo CD cannot patch it. "+otherWays, dir)
	}
	return yamltree.Errorf(source, "the path %s is not in this repository, so there is no telling whether kustomize builds it. "+
		"If it does, give the source `kustomize: {}`. "+otherWays, dir)
}

// otherSourceTypes are the keys that make Argo CD build a source without kustomize.
var otherSourceTypes = []struct{ key, name string }{
	{"chart", "Helm"},
	{"helm", "Helm"},
	{"plugin", "plugin"},
	{"directory", "directory"},
}

// kustomizeSource returns the only source of an Application that makes manifests.
func kustomizeSource(application *yaml.Node) (yamltree.Path, error) {
	sources := []yamltree.Path{yamltree.Path{}.Join("spec.source")}
	if list := (yamltree.Path{}).Join("spec.sources"); len(yamltree.Items(list.In(application))) > 0 {
		sources = nil
		for i, source := range list.In(application).Content {
			if yamltree.Get(source, "path") != nil || yamltree.Get(source, "chart") != nil {
				sources = append(sources, list.Item(i))
			}
		}
	}
	for _, path := range sources {
		for _, other := range otherSourceTypes {
			if n := path.Key(other.key).In(application); !yamltree.IsNull(n) {
				return nil, yamltree.Errorf(n, "Argo CD cannot patch a %s source. "+otherWays, other.name)
			}
		}
	}
	if len(sources) != 1 || !yamltree.IsMap(sources[0].In(application)) {
		return nil, yamltree.Errorf(application,
			"the Application needs exactly one source with a path; write the patches into that source's kustomization.yaml")
	}
	return sources[0], nil
}

var renderers = yamltree.Path{}.Join("spec.postRenderers")

// lists returns where root has lists of patches, or would.
func (c *Carrier) lists(root *yaml.Node) []yamltree.Path {
	if c.kind != helmRelease {
		return []yamltree.Path{c.settings.Key("patches")}
	}
	var paths []yamltree.Path
	for i := range yamltree.Items(renderers.In(root)) {
		paths = append(paths, renderers.Item(i).Join("kustomize.patches"))
	}
	return paths
}

// IsOurs reports whether set-placement wrote a patch. A user's own may start with a comment about set-placement too, so
// a mark that is followed by a remark counts only above the test that each of ours starts with.
func IsOurs(patch *yaml.Node) bool {
	first, rest, _ := strings.Cut(yamltree.Text(patch, "patch"), "\n")
	return strings.TrimSpace(first) == mark || strings.HasPrefix(first, mark+":") && strings.HasPrefix(rest, testPrefix)
}

// patches returns the carrier's patches, ours and the user's.
func (c *Carrier) patches() []*yaml.Node {
	var all []*yaml.Node
	for _, list := range c.lists(c.node) {
		all = append(all, yamltree.Items(list.In(c.node))...)
	}
	return all
}
