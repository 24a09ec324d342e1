package gitops

import (
	"slices"

	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
)

// This file builds the folders on a root's work list in parallel. Their objects are still taken in one by one, in the list's order.

// lookAhead is how many objects of the list are looked at for one batch of builds.
const lookAhead = 256

// A plannedBuild is one folder of an object.
type plannedBuild struct {
	owner  deployed
	index  int // among the owner's folders
	folder Folder
	env    Env
}

func (p plannedBuild) source() source {
	return source{p.owner.Node, p.index}
}

// An earlyBuild was made before its turn. It no longer counts if the objects that came meanwhile have changed its path or its entries.
type earlyBuild struct {
	folderBuild
	path    string
	entries []string
}

// buildFolder returns the build of the folder whose turn it is. If that is not at hand, it builds the next folders of the list too.
func (e *Expansion) buildFolder(p plannedBuild) folderBuild {
	root := p.owner.root
	early, isBuilt := root.ahead[p.source()]
	delete(root.ahead, p.source())
	if isBuilt && early.path == p.folder.Path && slices.Equal(early.entries, p.folder.entries(e.Builder)) {
		return early.folderBuild
	}
	batch := append([]plannedBuild{p}, e.nextBuilds(root)...)
	builds := make([]*earlyBuild, len(batch))
	_, _ = parallel.Try(lists.Indexes(batch), func(i int) (struct{}, error) { // an error is told in its build's turn
		builds[i] = e.buildEarly(batch[i])
		if isFatal(builds[i].err) {
			return struct{}{}, builds[i].err
		}
		return struct{}{}, nil
	})
	for i := 1; i < len(batch) && builds[i] != nil; i++ {
		root.ahead[batch[i].source()] = *builds[i]
	}
	return builds[0].folderBuild
}

func (e *Expansion) buildEarly(p plannedBuild) *earlyBuild {
	entries := p.folder.entries(e.Builder)
	return &earlyBuild{p.folder.build(e.Builder, entries, p.owner.Object, p.env.Server), p.folder.Path, entries}
}

// nextBuilds returns nothing during a root's first build, which may be of the root's own folder and replace all that is on the list.
func (e *Expansion) nextBuilds(root *Root) []plannedBuild {
	if len(root.visited) <= 1 {
		return nil
	}
	var next []plannedBuild
	for _, o := range root.queue[:min(len(root.queue), lookAhead)] {
		kind, deployer := e.options.Deployers.KindOf(o.Object)
		if !kind.DeploysFolders || !root.isToFollow(o) || o.depth > maxDepth || e.namesNewCluster(o) {
			continue
		}
		env := e.envOf(o)
		for i, folder := range deployer.Folders(o.Object, env) {
			p := plannedBuild{o, i, folder, env}
			if _, isBuilt := root.ahead[p.source()]; !isBuilt && folder.Err == nil && folder.IsBuilt() {
				next = append(next, p)
			}
		}
	}
	return next
}
