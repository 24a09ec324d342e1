package workload

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/placement"
)

// A Stray is a pod spec or some placement at a place that the catalog doesn't know.
type Stray struct {
	Path      yamltree.Path
	PodSpec   bool
	HasRole   bool // it is placement, and names a role
	Reachable bool // it has the fields of a pod spec, so a row could reach it
	node      *yaml.Node
}

// Strays searches the object, but for the workloads found in it and the manifests that it holds.
func (c *Catalog) Strays(found Search, held []Manifest) []Stray {
	o := found.object
	search := straySearch{known: append(slices.Clip(found.knownFields), yamltree.Get(o.Node, "metadata"), yamltree.Get(o.Node, "status"))}
	for _, w := range found.Workloads {
		// A pod spec has no other pod spec in it, but the spec of a custom resource may.
		if w.Standard || w.Path != "spec" && w.Leave != "" {
			search.known = append(search.known, w.spec())
		}
		for _, key := range podSpecLists {
			search.known = append(search.known, yamltree.Get(w.spec(), key))
		}
		search.parts = append(search.parts, w.spec(), w.near(w.Inherits))
	}
	search.parts = append(search.parts, found.inapplicable...)
	for _, m := range held {
		search.known = append(search.known, m.node)
	}
	search.visit(o.Node, func() yamltree.Path { return nil })
	strays := slices.DeleteFunc(search.strays, func(s Stray) bool { return s.Path.In(o.Node) != s.node }) // under a key that is repeated
	if len(strays) == 0 || c.IsBystander(o) {
		return nil
	}
	for i := range strays {
		strays[i].Reachable = strays[i].Reachable && !c.IsOperated(o) // a row would replace the built-in rows
	}
	return strays
}

type straySearch struct {
	known  []*yaml.Node // not to be searched
	parts  []*yaml.Node // no strays themselves
	strays []Stray
}

// visit searches n. It runs on every node of every object, so path is a function that is called only for a find.
func (s *straySearch) visit(n *yaml.Node, path func() yamltree.Path) {
	switch {
	case slices.Contains(s.known, n):
	case n.Kind == yaml.ScalarNode:
		if hasRoleRule(n.Value) {
			s.strays = append(s.strays, Stray{Path: path(), HasRole: true, node: n})
		}
	case isPodSpec(n, path) && !slices.Contains(s.parts, n):
		s.strays = append(s.strays, Stray{Path: path(), PodSpec: true, Reachable: len(path()) > 0, node: n})
	default:
		if stray, found := s.placementIn(n); found {
			stray.Path = path()
			stray.node = n
			stray.Reachable = stray.Reachable && len(stray.Path) > 0 && stray.Path.Last() != "affinity"
			s.strays = append(s.strays, stray)
			return
		}
		for key, value := range yamltree.Entries(n) {
			if key != "description" {
				s.visit(value, func() yamltree.Path { return path().Key(key) })
			}
		}
		for i, item := range yamltree.Items(n) {
			s.visit(item, func() yamltree.Path { return path().Item(i) })
		}
	}
}

// isPodSpec knows a pod spec by a container with an image or, where an operator supplies the image, by its place in a
// template. A workflow's containerSet is only the containers of its template's pod.
func isPodSpec(n *yaml.Node, path func() yamltree.Path) bool {
	containers := yamltree.Get(n, "containers")
	if !yamltree.IsList(containers) || path().Last() == "containerSet" {
		return false
	}
	return strings.HasSuffix(strings.ToLower(path().String()), "template.spec") ||
		slices.ContainsFunc(containers.Content, func(c *yaml.Node) bool { return yamltree.Text(c, "image") != "" })
}

// placementIn reports whether a field of n reads as a pod's placement. It is reachable if all such fields have their
// standard names.
func (s *straySearch) placementIn(n *yaml.Node) (stray Stray, found bool) {
	stray.Reachable = true
	for key, value := range yamltree.Entries(n) {
		var path yamltree.Path
		switch {
		case key == "affinity":
			path = path.Key(key)
		case key == "nodeAffinity":
			path = path.Key("affinity").Key(key)
		case key == "nodeSelector" || key == "node_selector" || strings.HasSuffix(key, "NodeSelector"):
			path = path.Key("nodeSelector")
		case key == "tolerations" || strings.HasSuffix(key, "Tolerations"):
			path = path.Key("tolerations")
		default:
			continue
		}
		if slices.Contains(s.known, value) {
			continue
		}
		value = s.withoutKnownFields(value)
		switch r, err := decode(path.Set(nil, value)); {
		case err == nil && !r.IsEmpty():
			found = true
			stray.HasRole = stray.HasRole || r.HasRole()
			stray.Reachable = stray.Reachable && path.String() == key
		case err != nil && isOddPlacement(value):
			found = true
			stray.Reachable = false
		}
	}
	return stray, found
}

// withoutKnownFields leaves out the entries that a row names, such as the nodeAffinity in an operator's affinity map.
func (s *straySearch) withoutKnownFields(n *yaml.Node) *yaml.Node {
	for key, value := range yamltree.Entries(n) {
		if slices.Contains(s.known, value) {
			n = yamltree.With(n, key, nil)
		}
	}
	return n
}

// isOddPlacement reports whether the value of a placement field, which has not the type that a pod's has, still seems to
// place pods. A label selector or a plain text picks nodes for another purpose.
func isOddPlacement(value *yaml.Node) bool {
	if yamltree.Get(value, "matchLabels") != nil || yamltree.Get(value, "matchExpressions") != nil {
		return false
	}
	text, _ := yamltree.JSON(value) // with duplicate keys, as far as it got
	return isPlaceholder(value) || yamltree.IsList(yamltree.Get(value, "nodeSelectorTerms")) || placement.MentionsRole(string(text))
}

var placementKey = pattern.Lazy(`(?m)(^[ -]*|[{,] ?)"?\w*([nN]odeSelector|[tT]olerations|nodeAffinity)"?:`)

// hasRoleRule reports whether a text, such as the values of a Helm chart, seems to place pods by role.
func hasRoleRule(text string) bool {
	return strings.Contains(text, ":") && placement.MentionsRole(text) && placementKey().MatchString(text)
}
