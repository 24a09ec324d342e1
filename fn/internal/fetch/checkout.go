package fetch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/shell"
)

var commitID = pattern.Lazy(`^[0-9a-f]{40,64}$`)

// Checkout copies the repository at root as git has it at a revision that the user names, and returns the real path of the copy.
// The copy has the repository's remotes and branches, and each submodule that git has at hand. It uses no network.
func (s *Store) Checkout(root, revision string) (string, error) {
	if strings.HasPrefix(revision, "-") {
		return "", errors.New("want a branch, a tag or a commit, and not an option")
	}
	git := repository{s, tree.GitFolder(root)}
	if _, err := git.read(nil, "rev-parse", "--git-dir"); err != nil {
		return "", fmt.Errorf("it needs git, and a Git repository: %w", err)
	}
	printed, _ := git.read(nil, "rev-parse", "--verify", "--quiet", revision+"^{commit}") // it prints nothing if it fails
	commit := strings.TrimSpace(string(printed))
	if !commitID().MatchString(commit) {
		return "", fmt.Errorf("git has no such commit here. To fetch it: `%s`", git.commandToFetch(revision))
	}
	var dir string
	err := s.Scope.FillTempDir(func(folder string) error {
		dir = tree.RealPath(folder)
		if err := git.writeWithSubmodules(commit, root, dir); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, ".git"), []byte("gitdir: "+git.dir+"\n"), 0o600)
	})
	if _, lacksFile := errors.AsType[missingFile](err); lacksFile {
		err = fmt.Errorf("%w. To fetch all its files: `git fetch --refetch --no-filter origin %s`", err, commit)
	}
	return dir, err
}

// commandToFetch returns a command after which git has a revision. In a shallow clone, it fetches no more history than that needs.
func (r repository) commandToFetch(revision string) string {
	shallow, _ := r.read(nil, "rev-parse", "--is-shallow-repository") // if git cannot tell, the command fetches all
	isShallow := strings.TrimSpace(string(shallow)) == "true"
	remotes, _ := r.read(nil, "remote")
	remote, refspec := "origin", revision+":"+revision
	for _, name := range append(strings.Fields(string(remotes)), "origin") {
		if branch, isOfRemote := strings.CutPrefix(strings.TrimPrefix(revision, "refs/remotes/"), name+"/"); isOfRemote {
			remote, refspec = name, branch+":refs/remotes/"+name+"/"+branch
		}
	}
	if commitID().MatchString(revision) {
		refspec = revision
	}
	isPlainName := revisionName().MatchString(revision)
	switch {
	case isPlainName && isShallow:
		return shell.Join("git", "fetch", "--depth=1", remote, refspec)
	case isPlainName:
		return shell.Join("git", "fetch", remote, refspec)
	case isShallow:
		return shell.Join("git", "fetch", "--unshallow", remote)
	}
	return shell.Join("git", "fetch", remote)
}

// writeWithSubmodules leaves a submodule's folder empty unless the working tree has that submodule, with its commit.
func (r repository) writeWithSubmodules(commit, workingTree, folder string) error {
	files, submodules, err := r.entriesAt(commit)
	if err != nil {
		return err
	}
	if err := r.write(files, folder); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }() // it has no open file
	for _, submodule := range submodules {
		if err := root.MkdirAll(submodule.path, 0o700); err != nil {
			return err
		}
		checkedOut := filepath.Join(workingTree, submodule.path)
		inner := repository{r.store, tree.GitFolder(checkedOut)}
		if tree.RealPath(checkedOut) != checkedOut || !inner.has(submodule.id) {
			continue
		}
		if err := inner.writeWithSubmodules(submodule.id, checkedOut, filepath.Join(folder, submodule.path)); err != nil {
			return err
		}
	}
	return nil
}

func (r repository) has(commit string) bool {
	_, err := r.read(nil, "cat-file", "-e", commit)
	return err == nil
}
