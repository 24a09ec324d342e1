package run

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
)

// This file tells which destination of an earlier state of a repository is which destination of a later state.

// takeNamesFrom gives each destination the name that it has in a later state. A destination that is gone gets a name of its own.
func (all assignments) takeNamesFrom(later assignments) {
	p := pairing{earlier: all, later: later, partners: map[int]int{}, isTaken: map[int]bool{}}
	p.byKeys(func(a assignment) []string {
		return []string{strings.Join(append([]string{a.RootPath, a.Cluster}, a.Names...), "\x00")}
	})
	p.byKeys(func(a assignment) []string { return a.Names })
	p.byContent()
	isUsed := map[string]bool{}
	for _, a := range later {
		isUsed[a.settings.Name] = true
	}
	for i, a := range all {
		if j, isPaired := p.partners[i]; isPaired {
			all[i].settings.Name = later[j].settings.Name
			continue
		}
		name := cmp.Or(cmp.Or(a.Names...), "the files that nothing uses")
		for isUsed[name] {
			name = "former " + name
		}
		isUsed[name] = true
		all[i].settings.Name = name
	}
}

// A pairing gives each earlier destination at most one later destination.
type pairing struct {
	earlier, later assignments
	partners       map[int]int  // the index in later, by the index in earlier
	isTaken        map[int]bool // by the index in later
}

func (p pairing) pair(earlier, later int) {
	p.partners[earlier] = later
	p.isTaken[later] = true
}

func (p pairing) unpaired() []int {
	return lists.Keep(lists.Indexes(p.earlier), func(i int) bool {
		_, isPaired := p.partners[i]
		return !isPaired
	})
}

func (p pairing) isFree(later int) bool {
	return !p.isTaken[later]
}

// byKeys pairs the destinations that have a key in common.
func (p pairing) byKeys(keysOf func(assignment) []string) {
	byKey := map[string][]int{}
	for j, a := range p.later {
		for _, key := range keysOf(a) {
			byKey[key] = append(byKey[key], j)
		}
	}
	for _, i := range p.unpaired() {
		candidates := slices.Concat(lists.Map(keysOf(p.earlier[i]), func(key string) []int { return byKey[key] })...)
		if at := slices.IndexFunc(candidates, p.isFree); at >= 0 {
			p.pair(i, candidates[at])
		}
	}
}

// byContent pairs a folder that is gone with a new folder that has most of its objects, and the same nodes: the folder has moved.
// A cluster that a deployer knows by a new name is another cluster.
func (p pairing) byContent() {
	free := lists.Keep(lists.Indexes(p.later), func(j int) bool { return p.isFree(j) && p.later[j].Cluster == "" })
	contents := lists.Map(free, func(j int) folderContent { return p.later[j].content() })
	for _, i := range p.unpaired() {
		if p.earlier[i].Cluster != "" {
			continue
		}
		gone := p.earlier[i].content()
		best, bestScore := -1, 0
		for at, j := range free {
			if score := gone.likeness(contents[at]); p.isFree(j) && score > bestScore {
				best, bestScore = j, score
			}
		}
		if best >= 0 {
			p.pair(i, best)
		}
	}
}

// A folderContent is what stays the same when a destination's folder moves.
type folderContent struct {
	name           string          // the last part of its path
	objects        map[string]bool // by ID; or by the name of the file, if that is deployed as it is
	nodes          []string
	deploysFolders bool
}

func (a assignment) content() folderContent {
	c := folderContent{name: filepath.Base(cmp.Or(a.Names...)), objects: map[string]bool{}, deploysFolders: a.DeploysFolders}
	for _, o := range a.Objects {
		c.objects[o.ID()] = true
	}
	for _, f := range a.Files {
		if f.Kind == "" {
			c.objects[filepath.Base(f.Path)] = true
		}
	}
	if real := a.settings.Real(); real != nil {
		c.nodes = slices.Sorted(slices.Values(lists.Map(real.Nodes, func(node cluster.Node) string { return node.Name })))
	}
	return c
}

// likeness is 0 for a folder that cannot be the same folder.
func (c folderContent) likeness(later folderContent) int {
	if c.deploysFolders != later.deploysFolders || !slices.Equal(c.nodes, later.nodes) {
		return 0
	}
	common := 0
	for id := range c.objects {
		if later.objects[id] {
			common++
		}
	}
	if 2*common <= len(c.objects) && len(c.objects)+len(later.objects) > 0 {
		return 0
	}
	score := 2*common + 1
	if c.name == later.name {
		score++
	}
	return score
}
