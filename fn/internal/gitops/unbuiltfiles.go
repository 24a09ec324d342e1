package gitops

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
)

// A fileSearch finds the files that paths lead to, also through the Applications and Flux Kustomizations in those files.
type fileSearch struct {
	*Expansion
	skipped      map[string]bool          // the real paths of kustomizations' folders and of manifests
	valuesFiles  []string                 // of all releases, with those that an edit may yet create
	namedInFile  map[string][]UnbuiltPath // by the objects of a file that deploy to the cluster that they are in
	namedByChart map[string][]UnbuiltPath // by all the objects that a chart renders. The key is its Chart.yaml
	found        map[UnbuiltPath][]string // see filesAt
	realPaths    map[string]string        // see linkTarget
}

func (e *Expansion) newFileSearch(except []*Destination) *fileSearch {
	s := &fileSearch{
		Expansion: e, skipped: map[string]bool{}, found: map[UnbuiltPath][]string{}, realPaths: map[string]string{},
		namedInFile: map[string][]UnbuiltPath{}, namedByChart: map[string][]UnbuiltPath{},
	}
	for _, root := range e.Roots {
		if root.files == nil && slices.ContainsFunc(except, func(d *Destination) bool { return d.Root == root.Name && d.Cluster == "" }) {
			s.skipped[tree.RealPath(root.Name)] = true
		}
		s.readObjectsOf(root)
	}
	for _, d := range except {
		for _, f := range d.Files {
			s.skipped[tree.RealPath(f.Path)] = f.Kind == ""
		}
	}
	return s
}

func (s *fileSearch) readObjectsOf(root *Root) {
	for _, o := range slices.Concat(root.loose, root.built) {
		if _, deployer := s.options.Deployers.KindOf(o.Object); deployer != nil && deployer.Destination(o.Object).Name == "" {
			file := tree.RealPath(o.File)
			s.namedInFile[file] = append(s.namedInFile[file], s.pathsNamedBy(o)...)
		}
	}
	for _, release := range root.Releases {
		for _, f := range release.valuesFiles {
			s.valuesFiles = append(s.valuesFiles, f.Path)
		}
		if dir := release.ChartReference.Path; dir != "" {
			file := tree.RealPath(filepath.Join(dir, "Chart.yaml"))
			s.namedByChart[file] = append(s.namedByChart[file], slices.Concat(lists.Map(release.rendered, s.pathsNamedBy)...)...)
		}
	}
}

// pathsNamedBy returns the folders, the charts and the files of values that an object deploys, whether or not they were built.
func (e *Expansion) pathsNamedBy(o deployed) []UnbuiltPath {
	var paths []UnbuiltPath
	if kind, deployer := e.options.Deployers.KindOf(o.Object); kind.DeploysFolders {
		env := e.envOf(o)
		for _, folder := range lists.Keep(deployer.Folders(o.Object, env), func(f Folder) bool { return f.Path != "" && !f.IsGuess }) {
			paths = append(paths, env.WithComponents(UnbuiltPath{Real: folder.Path}, folder.Settings.Components)...)
		}
	}
	for _, release := range o.root.releasesOf[o.Node] {
		paths = append(paths, lists.Map(release.valuesFiles, func(f ValuesFile) UnbuiltPath { return UnbuiltPath{Real: f.Path} })...)
		if dir := release.ChartReference.Path; dir != "" {
			paths = append(paths, UnbuiltPath{Real: dir})
		}
	}
	for _, user := range o.root.unbuilt {
		if user.Node == o.Node {
			paths = append(paths, user.paths...)
		}
	}
	return paths
}

// filesFrom returns the files at some paths and behind their links, and all that the objects in them deploy to the same cluster.
func (s *fileSearch) filesFrom(paths []UnbuiltPath) map[string]bool {
	files := map[string]bool{}
	for queue := slices.Clone(paths); len(queue) > 0; queue = queue[1:] {
		for _, file := range s.filesAt(queue[0]) {
			if !files[file] {
				files[file] = true
				queue = append(queue, s.namedInFile[file]...)
				if target, isLink := s.linkTarget(file); isLink {
					queue = append(queue, UnbuiltPath{Real: target})
				}
			}
		}
	}
	return files
}

// linkTarget asks the file system once for each path, since many objects may deploy the whole repository.
func (s *fileSearch) linkTarget(path string) (target string, isLink bool) {
	if s.realPaths[path] == "" {
		s.realPaths[path] = tree.RealPath(path)
	}
	return s.realPaths[path], s.realPaths[path] != path
}

// filesThroughCharts returns the files that the charts among some files deploy, as far as their other releases tell.
func (s *fileSearch) filesThroughCharts(files map[string]bool) map[string]bool {
	further := map[string]bool{}
	for count := -1; len(further) > count; {
		count = len(further)
		for chart, paths := range s.namedByChart {
			if files[chart] || further[chart] {
				maps.Copy(further, s.filesFrom(paths))
			}
		}
	}
	return further
}

// filesAt returns the real paths that a path may stand for, with all that the kustomizations among them use.
func (s *fileSearch) filesAt(path UnbuiltPath) []string {
	if files, isFound := s.found[path]; isFound {
		return files
	}
	files := map[string]bool{}
	for _, real := range s.candidatesFor(path) {
		switch {
		case s.skipped[real], s.skipped[filepath.Dir(real)] && !s.Builder.IsDir(real):
		case s.Builder.HasKustomization(real):
			maps.Copy(files, s.Builder.Survey(real).Used)
		default:
			files[real] = true
		}
	}
	s.found[path] = slices.Collect(maps.Keys(files))
	return s.found[path]
}

func (s *fileSearch) candidatesFor(path UnbuiltPath) []string {
	switch {
	case !tree.IsBelow(s.Builder.Root, path.Real):
		return nil
	case path.IsPrefix:
		return lists.Keep(append(s.Builder.PathsBelow(filepath.Dir(path.Real)), s.valuesFiles...), func(real string) bool {
			return strings.HasPrefix(real+string(filepath.Separator), path.Real)
		})
	case s.Builder.HasKustomization(path.Real):
		return []string{path.Real}
	}
	return s.Builder.PathsBelow(path.Real)
}
