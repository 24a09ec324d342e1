package fetch

import (
	"strings"

	"placement.fn/set-placement/fn/internal/tree"
)

// Ignored returns the files that git ignores and does not track, among some real paths of the repository at root.
// The files need not exist, and none may be in a submodule. Without git, none is ignored.
func (s *Store) Ignored(root string, paths []string) map[string]bool {
	if len(paths) == 0 || tree.GitRoot(root) != root {
		return nil
	}
	git := repository{s, tree.GitFolder(root)}
	stdin := []byte(strings.Join(paths, "\x00") + "\x00")
	printed, _ := git.read(stdin, "-C", root, "--work-tree=.", "-c", "core.fsmonitor=", "check-ignore", "--stdin", "-z") // it fails if none is ignored
	ignored := map[string]bool{}
	for path := range strings.FieldsFuncSeq(string(printed), func(r rune) bool { return r == 0 }) {
		ignored[path] = true
	}
	return ignored
}
