package fetch

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/pattern"
)

// revisionName matches a branch, a tag or a commit, and neither an option nor an expression of git's.
var revisionName = pattern.Lazy(`^\w[\w./+@-]*$`)

var errNoRevision = errors.New("git has no such revision")

// Revision copies the files that the repository at root has at a branch, a tag or a commit. It uses no network.
// A deployer sees a remote's branch, so origin's branch counts before a local branch.
func (s *Store) Revision(root, revision string) (tree.Copy, error) {
	if !revisionName().MatchString(revision) {
		return tree.Copy{}, errNoRevision
	}
	git := repository{s, tree.GitFolder(root)}
	dir, err := s.once(git.dir+"\x00"+revision, func() (string, error) {
		for _, name := range []string{"refs/remotes/origin/" + strings.TrimPrefix(revision, "refs/heads/"), revision} {
			if files, err := git.filesAt(name); err == nil {
				return git.export(files)
			}
		}
		return "", errNoRevision
	})
	return tree.Copy{Dir: dir, Prefix: revision + ":"}, err
}

// A repository is git's own folder.
type repository struct {
	store *Store
	dir   string
}

// read runs git without a network. A partial clone would fetch what it lacks.
func (r repository) read(stdin []byte, args ...string) ([]byte, error) {
	offline := []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL="}
	return call{program: "git", args: append([]string{"--git-dir=" + r.dir}, args...), stdin: stdin, variables: offline}.run(r.store.Scope)
}

// A blob is a file of a revision.
type blob struct {
	id, path string
	isLink   bool
}

// filesAt leaves out submodules.
func (r repository) filesAt(revision string) ([]blob, error) {
	files, _, err := r.entriesAt(revision)
	return files, err
}

// entriesAt gives each submodule the ID of its commit.
func (r repository) entriesAt(revision string) (files, submodules []blob, err error) {
	listing, err := r.read(nil, "ls-tree", "-r", "-z", "--full-tree", revision)
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		head, path, _ := strings.Cut(entry, "\t")
		switch fields := strings.Fields(head); {
		case len(fields) != 3 || tree.IsOfGit(path):
		case fields[1] == "blob":
			files = append(files, blob{id: fields[2], path: filepath.FromSlash(path), isLink: fields[0] == "120000"})
		case fields[1] == "commit":
			submodules = append(submodules, blob{id: fields[2], path: filepath.FromSlash(path)})
		}
	}
	return files, submodules, err
}

// A missingFile is the path of a file that a partial clone has not fetched.
type missingFile string

func (m missingFile) Error() string {
	return "git lacks the file " + string(m)
}

// export writes files into a temporary folder, and returns its real path.
func (r repository) export(blobs []blob) (dir string, err error) {
	err = r.store.Scope.FillTempDir(func(folder string) error {
		dir = tree.RealPath(folder)
		return r.write(blobs, folder)
	})
	return dir, err
}

// write takes the bytes as git stores them. A checkout or an archive would run the filters that the revision asks for.
func (r repository) write(blobs []blob, folder string) error {
	var ids []byte
	for _, b := range blobs {
		ids = append(append(ids, b.id...), '\n')
	}
	contents, err := r.read(ids, "cat-file", "--batch=%(objectsize)")
	if err := cmp.Or(err, r.store.spend(len(contents))); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }() // each file is closed already
	for _, b := range blobs {
		header, rest, _ := bytes.Cut(contents, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			return missingFile(b.path)
		}
		if err := b.writeInto(root, rest[:size]); err != nil {
			return err
		}
		contents = rest[size+1:]
	}
	return nil
}

func (b blob) writeInto(root *os.Root, content []byte) error {
	if err := root.MkdirAll(filepath.Dir(b.path), 0o700); err != nil {
		return err
	}
	if b.isLink {
		return root.Symlink(string(content), b.path)
	}
	return root.WriteFile(b.path, content, 0o600)
}
