package gitops

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
)

// This file tells which kustomizations and files of a repository are roots.

// buildRoots builds each kustomization that nothing uses, and follows the files that nothing uses. A kustomization that a
// deployer seems to deploy waits, and is built by itself only if no deployer has built it.
func (e *Expansion) buildRoots() {
	named := e.foldersNamedInFiles()
	var first, waiting []string
	outline := OutlineOf(e.Builder.Tree)
	for _, dir := range outline.unusedKustomizations(e.Builder.Files) {
		if named.isDeployedByOthers(dir) {
			waiting = append(waiting, dir)
		} else {
			first = append(first, dir)
		}
	}
	roots := e.rootsOfKustomizations(first, outline)
	waiting = withoutUsed(waiting, roots)
	used := usedBy(roots)
	for _, record := range parallel.Map(waiting, e.Builder.Survey) {
		maps.Copy(used, record.Used)
	}
	loose, rest := e.rootsOfNamedFolders(unusedFiles(e.Builder.Files, used), named)
	loose = append(loose, e.rootsOfFiles(rest, named)...)
	roots = append(roots, parallel.Map(withoutUsed(waiting, loose), e.rootOfKustomization)...)
	slices.SortFunc(roots, func(a, b *Root) int { return cmp.Compare(a.Name, b.Name) })
	e.Roots = append(withoutDeployed(roots, loose), loose...)
}

// rootsOfKustomizations starts with the kustomizations that have a deployer's object. Those may deploy the others by a path
// that no file has, and the others then need no build of their own.
func (e *Expansion) rootsOfKustomizations(dirs []string, outline Outline) []*Root {
	isDeployersFile := map[string]bool{}
	for _, o := range e.written {
		if e.kindOf(o).leadsToFolders() {
			isDeployersFile[tree.RealPath(o.File)] = true
		}
	}
	var deploying, others []string
	for _, dir := range dirs {
		named := map[string]bool{}
		if len(isDeployersFile) > 0 {
			outline.MarkNamed(dir, named)
		}
		if slices.ContainsFunc(slices.Collect(maps.Keys(named)), func(path string) bool { return isDeployersFile[path] }) {
			deploying = append(deploying, dir)
		} else {
			others = append(others, dir)
		}
	}
	roots := parallel.Map(deploying, e.rootOfKustomization)
	return append(roots, parallel.Map(withoutUsed(others, roots), e.rootOfKustomization)...)
}

// dropWhatOthersDeploy runs after charts were rendered or roots were added, which may deploy what seemed to be a root.
func (e *Expansion) dropWhatOthersDeploy() {
	firstLoose := e.firstRootOfFiles()
	loose := e.Roots[firstLoose:]
	roots := withoutDeployed(e.Roots[:firstLoose], loose)
	used := usedBy(roots)
	for i, root := range loose {
		if slices.ContainsFunc(root.loose, func(o deployed) bool { return e.kindOf(o.Object).DeploysFolders && used[tree.RealPath(o.File)] }) {
			loose[i] = e.rootOfFiles(root.Name, unusedFiles(root.files, used), e.foldersNamedInFiles())
		}
	}
	isEmpty := func(root *Root) bool { return root.Name != "" && len(unusedFiles(root.files, used)) == 0 }
	e.Roots = slices.Concat(roots, slices.DeleteFunc(loose, isEmpty))
}

func (e *Expansion) firstRootOfFiles() int {
	return slices.IndexFunc(e.Roots, func(root *Root) bool { return root.files != nil })
}

func (e *Expansion) rootOfKustomization(dir string) *Root {
	root := newRoot(e.Builder.Display(dir))
	if fleet := e.options.Fleet; fleet != nil {
		root.Server = func() helm.Server { return fleet.Server(e.namesOf(root, "")) }
	}
	var objects []manifest.Object
	objects, root.Err = e.Builder.Build(root.Record, dir, nil)
	root.takeSettings("")
	root.add(step{root: root}.with(objects))
	root.folder = e.folderOfKustomization(root, dir)
	root.queue = e.bootstrapFirst(root.queue, dir)
	e.work(root)
	return root
}

// bootstrapFirst starts a list with the objects that deploy its own folder, since they may patch the other objects.
func (e *Expansion) bootstrapFirst(queue []deployed, dir string) []deployed {
	isBootstrap := func(o deployed) bool {
		kind, deployer := e.options.Deployers.KindOf(o.Object)
		return kind.DeploysFolders && slices.ContainsFunc(deployer.Folders(o.Object, e.envWith(o.root.knownIn(""))), func(f Folder) bool {
			return f.Path != "" && tree.IsBelow(f.Path, dir)
		})
	}
	return append(lists.Keep(queue, isBootstrap), queue...)
}

// rootsOfFiles makes a single root of the files that no kustomization uses. But folders or files whose deployers' objects have the same
// names are for different clusters, so each such folder or file is a root before that root.
func (e *Expansion) rootsOfFiles(files []*tree.File, named namedFolders) []*Root {
	namesakes := e.namesakesByPath(e.writtenIn(files))
	byPath := map[string][]*tree.File{}
	var rest []*tree.File
	for _, f := range files {
		switch dir := filepath.Dir(f.Path); {
		case namesakes[f.Path] != "":
			byPath[f.Path] = append(byPath[f.Path], f)
		case namesakes[dir] != "":
			byPath[dir] = append(byPath[dir], f)
		default:
			rest = append(rest, f)
		}
	}
	names := append(slices.Sorted(maps.Keys(byPath)), "")
	byPath[""] = rest
	roots := parallel.Map(names, func(name string) *Root { return e.rootOfFiles(name, byPath[name], named) })
	return slices.DeleteFunc(slices.Clone(roots), func(root *Root) bool {
		file := tree.RealPath(namesakes[root.Name])
		return root.Name != "" && !root.Used[file] && anyUses(roots, file)
	})
}

// rootOfFiles starts with the objects that no other object deploys, since that object may patch them.
func (e *Expansion) rootOfFiles(name string, files []*tree.File, named namedFolders) *Root {
	root := newRoot(name)
	root.files = append([]*tree.File{}, files...)
	root.loose = step{root: root}.with(e.writtenIn(files))
	root.learn(root.loose)
	root.queue = slices.DeleteFunc(slices.Clone(root.loose), func(o deployed) bool { return named.isDeployedByOthers(tree.RealPath(o.File)) })
	folder := e.folderOfFiles(root.queue)
	if name == "" || folder != "" && tree.IsBelow(tree.RealPath(folder), filepath.Dir(tree.RealPath(name))) && !tree.IsOnDisk(name) {
		root.folder = folder
	}
	e.work(root)
	root.queue = slices.DeleteFunc(slices.Clone(root.loose), func(o deployed) bool { return root.Used[tree.RealPath(o.File)] })
	e.work(root)
	return root
}

func (e *Expansion) writtenIn(files []*tree.File) []manifest.Object {
	paths := map[string]bool{}
	for _, f := range files {
		paths[f.Path] = true
	}
	return slices.DeleteFunc(slices.Clone(e.written), func(o manifest.Object) bool { return !paths[o.File] })
}

// namesakesByPath returns a file for each folder that has an object which deploys, and whose ID another folder has too. A file is
// there by itself if a second file of its folder has that ID, for an object that leads to folders.
func (e *Expansion) namesakesByPath(objects []manifest.Object) map[string]string {
	namesakes := map[string]string{}
	filesWithID := map[string][]string{}
	for _, o := range objects {
		kind := e.kindOf(o)
		if !kind.Deploys() {
			continue
		}
		earlier := filesWithID[o.ID()]
		filesWithID[o.ID()] = append(earlier, o.File)
		dir := filepath.Dir(o.File)
		if len(earlier) > 0 && filepath.Dir(earlier[0]) != dir {
			namesakes[filepath.Dir(earlier[0])] = earlier[0]
			namesakes[dir] = o.File
		}
		i := slices.IndexFunc(earlier, func(file string) bool { return file != o.File && filepath.Dir(file) == dir })
		if i >= 0 && kind.leadsToFolders() {
			namesakes[earlier[i]] = earlier[i]
			namesakes[o.File] = o.File
		}
	}
	return namesakes
}

// namedFolders has the files that name each folder, all by real path.
type namedFolders map[string][]string

// foldersNamedInFiles goes by what the files say, before any build.
func (e *Expansion) foldersNamedInFiles() namedFolders {
	named := namedFolders{}
	for _, o := range e.written {
		kind, deployer := e.options.Deployers.KindOf(o)
		if !kind.DeploysFolders {
			continue
		}
		for _, folder := range deployer.Folders(o, e.envWith(e.catalog)) {
			if folder.Path != "" {
				named[folder.Path] = append(named[folder.Path], tree.RealPath(o.File))
			}
		}
	}
	return named
}

// isDeployedByOthers reports whether an object outside a path deploys the path or a parent.
func (named namedFolders) isDeployedByOthers(real string) bool {
	for dir := real; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if slices.ContainsFunc(named[dir], func(file string) bool { return !tree.IsBelow(real, file) }) {
			return true
		}
	}
	return false
}

// withoutDeployed drops each kustomization that another root deploys. Of two that deploy each other, the first by name stays.
func withoutDeployed(kustomizations, loose []*Root) []*Root {
	users := map[string][]*Root{}
	for _, root := range kustomizations {
		for path := range root.Used {
			users[path] = append(users[path], root)
		}
	}
	return slices.DeleteFunc(slices.Clone(kustomizations), func(root *Root) bool {
		dir := tree.RealPath(root.Name)
		return anyUses(loose, dir) || slices.ContainsFunc(users[dir], func(user *Root) bool {
			return user != root && (!root.Used[tree.RealPath(user.Name)] || user.Name < root.Name)
		})
	})
}

func anyUses(roots []*Root, real string) bool {
	return slices.ContainsFunc(roots, func(root *Root) bool { return root.Used[real] })
}

func usedBy(roots []*Root) map[string]bool {
	used := map[string]bool{}
	for _, root := range roots {
		maps.Copy(used, root.Used)
	}
	return used
}

func withoutUsed(dirs []string, roots []*Root) []string {
	used := usedBy(roots)
	return slices.DeleteFunc(dirs, func(dir string) bool { return used[dir] })
}

// unusedFiles keeps a file that the user named itself, even if it is used.
func unusedFiles(files []*tree.File, used map[string]bool) []*tree.File {
	return slices.DeleteFunc(slices.Clone(files), func(f *tree.File) bool { return f.Root != "" && used[tree.RealPath(f.Path)] })
}
