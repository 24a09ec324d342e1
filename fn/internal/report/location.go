package report

import (
	"cmp"
	"path/filepath"

	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/transformers/finding"
)

// locate returns where a code review is to show a finding. The path has no symbolic links in it, and counts from the top
// of the Git repository that the file is in, or else from the working directory.
func (run Run) locate(f finding.Finding) (path string, line int) {
	path, line = cmp.Or(f.File, run.Home), max(f.Line, 1)
	target, err := realPath(path)
	if err != nil {
		return filepath.ToSlash(path), line
	}
	if below, err := filepath.Rel(tree.Root(target), target); err == nil && filepath.IsLocal(below) {
		target = below
	}
	return filepath.ToSlash(target), line
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}
