// Package fn is set-placement as a program: a KRM function, a filter for pipes, and its commands.
package fn

import (
	"cmp"
	"io"
	"os"
	"runtime/debug"

	"placement.fn/set-placement/fn/internal/cli"
)

// version is set by the linker in a release build.
var version string

// Main runs set-placement with args, which don't include the program's name, and returns its exit status.
// In a process that was started as kubectl-placement, its help says `kubectl placement`.
//
// To build a kustomization, Main starts the calling program again as a worker, which ends before its main function would begin.
// While Main has a child process or a temporary file, it catches a signal that ends a process, cleans up, and sends the signal again.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	built := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return cli.Run(os.Args[0], cmp.Or(version, built, "(devel)"), args, stdin, stdout, stderr)
}
