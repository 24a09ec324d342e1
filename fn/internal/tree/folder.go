package tree

import (
	"bytes"
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"

	"placement.fn/set-placement/fn/internal/stream"
)

// IsBelow reports whether a path is dir, or is in dir.
func IsBelow(dir, path string) bool {
	below, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(below)
}

// IsDir reports whether the Tree has a folder of that name.
func (t Tree) IsDir(name string) bool {
	info, err := t.Stat(name)
	return err == nil && info.IsDir()
}

// IsChart reports whether a folder has a Chart.yaml.
func (t Tree) IsChart(dir string) bool {
	_, err := t.Stat(filepath.Join(dir, "Chart.yaml"))
	return err == nil
}

// KustomizationFile returns the path of a folder's kustomization, or the path that a new kustomization would have.
func (t Tree) KustomizationFile(dir string) (file string, exists bool) {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if info, err := t.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return filepath.Join(dir, name), true
		}
	}
	return filepath.Join(dir, konfig.DefaultKustomizationFileName()), false
}

// HasKustomization reports whether a folder has a kustomization.
func (t Tree) HasKustomization(dir string) bool {
	_, exists := t.KustomizationFile(dir)
	return exists
}

// ReadText returns a file of text as UTF-8.
func (t Tree) ReadText(name string) ([]byte, error) {
	text, err := t.ReadFile(name, stream.MaxInput)
	if err != nil {
		return nil, err
	}
	text, err = stream.Read(bytes.NewReader(text), stream.MaxInput)
	if err = cmp.Or(err, CheckKustomization(name, text)); err != nil {
		return nil, err
	}
	return text, nil
}

// TextOf is ReadText, with "" for a file that cannot be read.
func (t Tree) TextOf(name string) string {
	text, _ := t.ReadText(name)
	return string(text)
}

// PathsBelow returns a real folder, and each file and folder in it that can be listed. It follows no link.
func (t Tree) PathsBelow(dir string) []string {
	paths := []string{dir}
	entries, _ := t.ReadDir(dir)
	for _, entry := range entries {
		if name := filepath.Join(dir, entry.Name()); entry.IsDir() {
			paths = append(paths, t.PathsBelow(name)...)
		} else {
			paths = append(paths, name)
		}
	}
	return paths
}

// EntriesIn returns the files below a folder, by their paths in it, sorted. It goes into a folder only if descends says so, and else
// returns that folder too. git's own folder is left out.
func (t Tree) EntriesIn(dir string, descends func(folder string) bool) []string {
	var entries []string
	listed, _ := t.ReadDir(dir) // what cannot be read is not deployed either
	slices.SortFunc(listed, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	for _, entry := range listed {
		switch path := filepath.Join(dir, entry.Name()); {
		case IsOfGit(entry.Name()):
		case entry.IsDir() && descends(path):
			for _, below := range t.EntriesIn(path, descends) {
				entries = append(entries, filepath.Join(entry.Name(), below))
			}
		default:
			entries = append(entries, entry.Name())
		}
	}
	return entries
}
