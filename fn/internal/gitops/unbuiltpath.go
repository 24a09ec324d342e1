package gitops

import (
	"path/filepath"
	"strings"

	"placement.fn/set-placement/fn/internal/tree"
)

// An UnbuiltPath is a file or a folder of the repository that an object names, and that was not built for that object.
type UnbuiltPath struct {
	Real     string
	IsPrefix bool // a placeholder gives the rest of the path
}

// PathFrom returns what is known of a path that is written relative to a folder. It may have placeholders: the parameters of a
// template, variables, and the signs of a glob.
func (env Env) PathFrom(dir UnbuiltPath, written string) UnbuiltPath {
	placeholder := strings.IndexAny(written, "${<*?[")
	if dir.IsPrefix {
		placeholder = 0
	}
	switch {
	case placeholder < 0:
		return UnbuiltPath{Real: tree.RealPath(filepath.Join(dir.Real, written))}
	case strings.Contains(written[placeholder:], ".."):
		return env.AnyPath()
	case dir.IsPrefix:
		return dir
	}
	folder, start := filepath.Split(written[:placeholder])
	return UnbuiltPath{Real: tree.RealPath(filepath.Join(dir.Real, folder)) + string(filepath.Separator) + start, IsPrefix: true}
}

// PathFromTop is PathFrom for a path that is written relative to the top of the repository.
func (env Env) PathFromTop(written string) UnbuiltPath {
	return env.PathFrom(UnbuiltPath{Real: env.Root}, written)
}

// WithComponents returns a folder, and then the components that a deployer adds to it.
func (env Env) WithComponents(dir UnbuiltPath, components []string) []UnbuiltPath {
	paths := []UnbuiltPath{dir}
	for _, component := range components {
		paths = append(paths, env.PathFrom(dir, component))
	}
	return paths
}

// HasVariable reports whether a path has a variable whose value is not known here.
func HasVariable(written string) bool {
	return strings.Contains(written, "${")
}

// AnyPath stands for a path of which nothing is known.
func (env Env) AnyPath() UnbuiltPath {
	return UnbuiltPath{Real: env.Root + string(filepath.Separator), IsPrefix: true}
}
