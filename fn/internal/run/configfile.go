package run

import (
	"errors"
	"io/fs"
	"path/filepath"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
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
