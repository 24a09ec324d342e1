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
}

// Strays searches the object, but for the workloads found in it and the manifests that it holds.
func (c *Catalog) Strays(found Search, held []Manifest) []Stray {
	o := found.object
	search := straySearch{root: o.Node, known: append(slices.Clip(found.knownFields), yamltree.Get(o.Node, "metadata"), yamltree.Get(o.Node, "status"))}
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
	search.visit(o.Node)
	strays := search.strays
	if len(strays) == 0 || c.IsBystander(o) {
		return nil
	}
	for i := range strays {
		strays[i].Reachable = strays[i].Reachable && !c.IsOperated(o) // a row would replace the built-in rows
	}
	return strays
}

type straySearch struct {
	root   *yaml.Node
	known  []*yaml.Node // not to be searched
	parts  []*yaml.Node // no strays themselves
	trail  []int        // from the root to the node that is visited, the index in each Content
	strays []Stray
}

func (s *straySearch) visit(n *yaml.Node) {
	switch {
	case slices.Contains(s.known, n):
	case n.Kind == yaml.ScalarNode:
		if hasRoleRule(n.Value) {
			s.add(n, Stray{HasRole: true})
		}
	case isPodSpec(n, s.path) && !slices.Contains(s.parts, n):
		s.add(n, Stray{PodSpec: true, Reachable: n != s.root})
	default:
		if stray, found := s.placementIn(n); found {
			stray.Reachable = stray.Reachable && n != s.root && s.path().Last() != "affinity"
			s.add(n, stray)
			return
		}
		for i, child := range n.Content {
			if isValue := i%2 == 1; yamltree.IsList(n) || isValue && n.Content[i-1].Value != "description" {
				s.trail = append(s.trail, i)
				s.visit(child)
				s.trail = s.trail[:len(s.trail)-1]
			}
		}
	}
}

// path is called only for a find, since the search meets every node of every object.
func (s *straySearch) path() yamltree.Path {
	var path yamltree.Path
	n := s.root
	for _, i := range s.trail {
		if yamltree.IsList(n) {
			path = path.Item(i)
		} else {
			path = path.Key(n.Content[i-1].Value)
		}
		n = n.Content[i]
	}
	return path
}

// add passes over a node under a key that is repeated, since no path leads to that node.
func (s *straySearch) add(n *yaml.Node, stray Stray) {
	if stray.Path = s.path(); stray.Path.In(s.root) == n {
		s.strays = append(s.strays, stray)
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
