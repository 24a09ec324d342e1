package tree

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/internal/pattern"
)

// Root returns the top of the Git repository that a file is in, or else the current directory.
func Root(path string) string {
	return cmp.Or(GitRoot(path), RealPath("."))
}

// GitRoot returns the top of the Git repository that a file is in, or "".
func GitRoot(path string) string {
	for dir := RealPath(path); filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}

// IsOfGit reports whether a relative path is git's own folder, or in it.
func IsOfGit(path string) bool {
	return slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(path)), "/"), ".git")
}

// gitFolders returns the folder that git has for a working tree, and the folder that all worktrees share.
// In a submodule or a worktree, a file says where they are.
func gitFolders(root string) (own, common string) {
	follow := func(from, path string) string {
		if path = strings.TrimSpace(path); filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(from, path)
	}
	own = filepath.Join(root, ".git")
	if path, isFile := strings.CutPrefix(textOf(own), "gitdir:"); isFile {
		own = follow(root, path)
		return own, follow(own, textOf(filepath.Join(own, "commondir")))
	}
	return own, own
}

// GitFolder returns the folder that git has for a working tree. That folder need not exist.
func GitFolder(root string) string {
	own, _ := gitFolders(root)
	return own
}

// gitConfig returns the text of a repository's settings, or "".
func gitConfig(root string) string {
	_, common := gitFolders(root)
	return textOf(filepath.Join(common, "config"))
}

var branchOfHead = pattern.Lazy(`^ref: refs/(?:heads|remotes/[^/]+)/(\S+)`)

// gitBranches returns the current branch, and the default branch of each remote.
func gitBranches(root string) []string {
	own, common := gitFolders(root)
	heads := []string{filepath.Join(own, "HEAD")}
	remotes, _ := os.ReadDir(filepath.Join(common, "refs", "remotes")) // there may be none
	for _, remote := range remotes {
		heads = append(heads, filepath.Join(common, "refs", "remotes", remote.Name(), "HEAD"))
	}
	var branches []string
	for _, head := range heads {
		if match := branchOfHead().FindStringSubmatch(textOf(head)); match != nil {
			branches = append(branches, match[1])
		}
	}
	return branches
}

// leaves reports whether a path leads out of the files of the repository at root. With no root it does not.
func leaves(root, path string) bool {
	return root != "" && !Tree{Root: root}.Holds(RealPath(path))
}

// patchFilesOf returns the patch files of a directory's kustomization. In a Git repository it reads nothing outside the repository.
func patchFilesOf(dir string) []string {
	return kustomization.PatchFiles(dir, func(path string) string {
		if !isRegular(path) || leaves(GitRoot(dir), path) {
			return ""
		}
		return textOf(path)
	})
}

// PatchedBy returns the directory of a kustomization that names the file as a patch, or "". It looks above the file, and
// in all of its repository. Without git there is no telling where that ends, so it also looks around the file.
func PatchedBy(path string) string {
	dirs := slices.Collect((&File{Path: path}).directories())
	if GitRoot(path) == "" {
		dirs = append(dirs, foldersBeside(dirs[:min(len(dirs), nearby+1)])...)
	}
	target := RealPath(path)
	root := Root(path)
	if (&File{Path: path, Root: root}).isOutsideRoot() {
		root = filepath.Dir(target)
	}
	_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error { // what cannot be read is not built either
		switch {
		case err != nil || entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case kustomization.IsFile(name):
			dirs = append(dirs, filepath.Dir(name))
		}
		return nil
	})
	for _, dir := range dirs {
		if slices.ContainsFunc(patchFilesOf(dir), func(patch string) bool { return RealPath(patch) == target }) {
			return dir
		}
	}
	return ""
}

// nearby is how many folders up from a file, and down again, a kustomization is looked for without git.
const nearby = 2

// foldersBeside returns the folders that are at most nearby levels below dirs.
func foldersBeside(dirs []string) []string {
	var found []string
	for range nearby {
		var below []string
		for _, dir := range dirs {
			entries, _ := os.ReadDir(dir) // what cannot be read is not built either
			for _, entry := range entries {
				if entry.IsDir() && filepath.Dir(dir) != dir {
					below = append(below, filepath.Join(dir, entry.Name()))
				}
			}
		}
		found = append(found, below...)
		dirs = below
	}
	return found
}

// HasKustomization reports whether a directory that a file names has one, and whether that directory was found at all.
// Its path counts from the top of the Git repository. Without one, the current directory and the file's own are tried.
func HasKustomization(file, dir string) (has, found bool) {
	roots := []string{".", filepath.Dir(file)}
	if root := GitRoot(file); root != "" {
		roots = []string{root}
	}
	for _, root := range roots {
		if info, err := os.Stat(filepath.Join(root, dir)); err == nil && info.IsDir() {
			_, has = kustomization.In(filepath.Join(root, dir), textOf)
			return has, true
		}
	}
	return false, false
}

// textOf returns "" for what is no file, or cannot be read.
func textOf(path string) string {
	if !isRegular(path) {
		return ""
	}
	text, _ := ReadText(path, nil, stream.MaxInput)
	if CheckKustomization(path, text) != nil {
		return ""
	}
	return string(text)
}
