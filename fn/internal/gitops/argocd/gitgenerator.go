package argocd

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gotemplate"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
)

type gitGenerator struct {
	RepoURL, Revision, PathParamPrefix string
	Directories, Files                 []pathPattern
	Values                             map[string]string
}

type pathPattern struct {
	Path    string
	Exclude bool
}

func pathsIn(env gitops.Env) []string {
	var paths []string
	for _, real := range env.PathsBelow(env.Root)[1:] {
		below, _ := filepath.Rel(env.Root, real) // both are absolute
		paths = append(paths, filepath.ToSlash(below))
	}
	slices.Sort(paths)
	return paths
}

func (set *applicationSet) git(g gitGenerator) ([]parameters, error) {
	if !set.env.MayBeAt(g.RepoURL) {
		return nil, unreachedGenerator{"its git generator, which reads another repository", listByHand}
	}
	env, isAtHand := set.env.At(g.Revision)
	if !isAtHand {
		return nil, unreachedGenerator{"its git generator, which reads the revision " + g.Revision, gitops.OtherRevision}
	}
	if set.paths[env.Root] == nil {
		set.paths[env.Root] = pathsIn(env)
	}
	var all []parameters
	for _, name := range set.paths[env.Root] {
		some, err := set.parametersAt(env.Root, name, g)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, p := range some {
			if p, err = set.withValues(p, g.Values); err != nil {
				return nil, err
			}
			all = append(all, p)
		}
	}
	if len(all) == 0 { // the generator may be for another repository with the same name
		set.leaveOut(unreachedGenerator{"its git generator, whose paths match nothing here", "Check the repository that it reads, or correct the paths."})
	}
	return all, nil
}

// parametersAt returns the sets that a generator gives for a file or a folder.
func (set *applicationSet) parametersAt(root, name string, g gitGenerator) ([]parameters, error) {
	real := filepath.Join(root, name)
	if len(g.Directories) > 0 {
		if !isChosen(g.Directories, name, matchesFolder) || strings.Contains("/"+name, "/.") || !set.env.IsDir(real) {
			return nil, nil
		}
		return []parameters{set.pathParameters(g, name, "")}, nil
	}
	if !isChosen(g.Files, name, matchesFile) || set.env.IsDir(real) {
		return nil, nil
	}
	text, err := set.env.ReadText(real)
	if err = cmp.Or(err, set.budget.Spend(text)); err != nil {
		return nil, err
	}
	contents, err := mapsIn(text)
	if err != nil {
		return nil, err
	}
	if len(contents) == 0 && !bytes.Contains(text, []byte("[]")) { // an empty file is one set, and an empty list is none
		contents = append(contents, yamltree.Map())
	}
	all, err := set.parametersIn(contents)
	for _, p := range all {
		maps.Copy(p, set.pathParameters(g, path.Dir(name), path.Base(name)))
	}
	return all, err
}

// isChosen reports whether some pattern includes a path, and no pattern excludes it.
func isChosen(patterns []pathPattern, name string, isMatch func(pattern, name string) bool) bool {
	matching := lists.Keep(patterns, func(p pathPattern) bool { return isMatch(p.Path, name) })
	return len(matching) > 0 && !slices.ContainsFunc(matching, func(p pathPattern) bool { return p.Exclude })
}

func matchesFolder(pattern, name string) bool {
	isMatch, _ := path.Match(pattern, name) // Argo CD passes over a bad pattern too
	return isMatch
}

// matchesFile is as `git ls-files`, where a folder stands for all its files.
func matchesFile(pattern, name string) bool {
	pattern = path.Clean(strings.ReplaceAll(pattern, "**", "*"))
	return matches(pattern, name) || strings.HasPrefix(name, pattern+"/")
}

// pathParameters takes no file for a generator of directories.
func (set *applicationSet) pathParameters(g gitGenerator, folder, file string) parameters {
	fields := map[string]any{"basename": path.Base(folder), "basenameNormalized": gotemplate.Normalize(path.Base(folder))}
	if file != "" {
		fields["filename"] = file
		fields["filenameNormalized"] = gotemplate.Normalize(file)
	}
	p := map[string]any{}
	segments := strings.Split(folder, "/")
	if set.spec.GoTemplate {
		fields["path"] = folder
		fields["segments"] = lists.Map(segments, func(segment string) any { return segment })
		p["path"] = fields
	} else {
		p["path"] = folder
		for key, value := range fields {
			p["path."+key] = value
		}
		for i, segment := range segments {
			p[fmt.Sprintf("path[%d]", i)] = segment
		}
	}
	if g.PathParamPrefix != "" {
		p = map[string]any{g.PathParamPrefix: p}
	}
	return set.inItsLanguage(p)
}
