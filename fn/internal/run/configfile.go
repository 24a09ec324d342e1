package run

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/bundle"
)

// A configFile is the config of a run as it was read. The zero value is that of a run without a config.
type configFile struct {
	name    string
	text    []byte
	err     error
	isNamed bool      // by --config
	tree    tree.Tree // holds all that the config may name
	dir     string    // a real path
}

// namedConfig reads the file of --config, which may be empty.
func namedConfig(env Env, path string) configFile {
	if path == "" {
		return configFile{}
	}
	file := configFile{name: tree.Name(path), isNamed: true, dir: tree.RealPath(filepath.Dir(path))}
	file.tree, _ = tree.Of(filepath.Dir(path)) // if a link leads the folder out of the tree, each read of it says so
	file.text, file.err = tree.ReadText(path, env.Stdin, stream.MaxInput)
	return file
}

// configOf reads the config at the root of a repository, if it is there.
func configOf(repository *tree.Repository) configFile {
	path := filepath.Join(repository.Root, config.FileName)
	file := configFile{name: repository.Display(path), tree: repository.Tree, dir: repository.Root}
	file.text, file.err = repository.ReadText(path)
	if errors.Is(file.err, fs.ErrNotExist) && !tree.IsLink(path) {
		return configFile{}
	}
	return file
}

// pathOf returns the path of a snapshot that the config names.
func (file configFile) pathOf(snapshot string) string {
	path := filepath.FromSlash(snapshot)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(file.dir, path)
}

// setApartOwnFiles has the config's snapshots passed over among the files of directories: their pods run, and are not to be deployed or edited.
// It leaves out the repository's config, which would count as a hidden file.
func (file configFile) setApartOwnFiles(listed []*tree.File) []*tree.File {
	if file.name == "" || !slices.ContainsFunc(listed, isFromDirectory) {
		return listed
	}
	var snapshots []string
	for _, loader := range file.loadOver(config.Loader{}) {
		if loader.Target.Snapshot != "" {
			snapshots = append(snapshots, tree.RealPath(file.pathOf(loader.Target.Snapshot)))
		}
	}
	return lists.Keep(listed, func(f *tree.File) bool {
		real := tree.RealPath(f.Path)
		if isFromDirectory(f) && f.Kind == "" && slices.ContainsFunc(snapshots, func(snapshot string) bool { return tree.IsBelow(snapshot, real) }) {
			f.Kind = bundle.Snapshots
		}
		return f.Kind != bundle.Hidden || real != filepath.Join(file.dir, config.FileName)
	})
}
