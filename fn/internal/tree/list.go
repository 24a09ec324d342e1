package tree

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/transformers/bundle"
)

// List returns the files that Read would, without reading them. A file that is reached by two paths is listed once.
func List(paths, exclude []string) ([]*File, error) {
	if i := slices.IndexFunc(exclude, func(glob string) bool { return !doublestar.ValidatePattern(filepath.ToSlash(glob)) }); i >= 0 {
		return nil, fmt.Errorf("--exclude: %q is not a valid pattern", exclude[i])
	}
	if len(paths) == 0 {
		return []*File{{Path: Stdin}}, nil
	}
	var files []*File
	for _, root := range paths {
		if info, err := os.Stat(root); root == Stdin || err != nil || !info.IsDir() {
			files = append(files, &File{Path: root})
			continue
		}
		found, err := walk(root)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	if !slices.ContainsFunc(files, func(f *File) bool { return f.Kind != bundle.Hidden }) {
		return nil, fmt.Errorf("no input: found no .yaml, .yml or .json file in %s, hidden ones apart", strings.Join(paths, ", "))
	}
	for _, f := range files {
		if f.Path != Stdin && slices.ContainsFunc(exclude, f.matches) {
			f.Kind = bundle.Excluded
		}
	}
	return withoutDuplicates(files), nil
}

// withoutDuplicates keeps the first path of each file that is read. It drops the other paths, even excluded ones.
func withoutDuplicates(files []*File) []*File {
	read := map[string]*File{}
	targets := map[*File]string{}
	for _, f := range files {
		targets[f] = RealPath(f.Path)
		if f.Kind == "" && read[targets[f]] == nil {
			read[targets[f]] = f
		}
	}
	return slices.DeleteFunc(files, func(f *File) bool {
		first := read[targets[f]]
		return first != nil && first != f
	})
}

func walk(root string) ([]*File, error) {
	var files []*File
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		f := &File{Path: filepath.Join(root, name), Root: root}
		hidden := name != "." && strings.Contains("/"+name, "/.")
		switch {
		case err != nil && hidden:
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", f.Path, WithoutPath(err))
		case entry.IsDir() && entry.Name() == ".git" && hidden:
			return fs.SkipDir
		case !hidden && entry.Type() == fs.ModeSymlink && leadsToOtherDirectory(f):
			f.Kind = bundle.Linked
		case !entry.IsDir() && !hidden && path.Ext(name) == ".gotmpl" && IsHelmfile(name):
			f.Kind = bundle.OtherTemplates
		case entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))) && !kustomization.IsFile(name):
			return nil
		case hidden:
			f.Kind = bundle.Hidden
		case isSpecial(f.Path): // to open a pipe is to wait for ever
			f.Kind = bundle.Foreign
		}
		files = append(files, f)
		return nil
	})
	return files, err
}

func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// leadsToOtherDirectory reports whether a link leads to a directory outside the directory that is walked.
func leadsToOtherDirectory(link *File) bool {
	info, err := os.Stat(link.Path)
	return err == nil && info.IsDir() && link.isOutsideRoot()
}

func (f *File) isOutsideRoot() bool {
	below, _ := filepath.Rel(RealPath(f.Root), RealPath(f.Path))
	return f.Root != "" && !filepath.IsLocal(below)
}

// matches reports whether a pattern names the file or a directory above it. One with a slash counts from the directory
// that was given, or from where the run is. One without may be any name on the way.
func (f *File) matches(glob string) bool {
	glob = path.Clean(filepath.ToSlash(glob))
	below, err := filepath.Rel(f.Root, f.Path)
	if err != nil {
		below = f.Path
	}
	names := []string{below, filepath.Clean(f.Path)}
	if !strings.Contains(glob, "/") {
		names = names[:1]
		glob = "**/" + glob
	}
	return slices.ContainsFunc(names, func(name string) bool { return doublestar.MatchUnvalidated(glob+"/**", filepath.ToSlash(name)) })
}

// RealPath returns the absolute path of a file, with symbolic links followed if it exists.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil && path != Stdin {
		path = absolute
	}
	if target, err := evalSymlinks(path); err == nil && path != Stdin {
		return target
	}
	return path
}

// CheckLinks fails if one of the directories, or a file that List has found in it, is a link out of the repository.
func CheckLinks(paths []string, files []*File) error {
	trees := map[string]Tree{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if trees[path], err = Of(path); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	for _, f := range files {
		if info, err := os.Lstat(f.Path); err != nil || f.Root == "" || f.Kind != "" || info.Mode().Type() != fs.ModeSymlink {
			continue
		}
		if target, err := evalSymlinks(f.Path); err != nil {
			return fmt.Errorf("%s: %w", f.Path, WithoutPath(err))
		} else if !trees[f.Root].Holds(RealPath(target)) {
			return fmt.Errorf("%s: it is a link to a file outside the repository. Name that file itself, or --exclude the link", f.Path)
		}
	}
	return nil
}
