package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// isKubectlPlugin reports whether the program was started under the name by which kubectl finds it.
func isKubectlPlugin(program string) bool {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe") == "kubectl-placement"
}

// nameAsKubectlPlugin makes the help say what the user types.
func nameAsKubectlPlugin(root *cobra.Command) {
	const name = "kubectl placement"
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: name}
	rename := strings.NewReplacer(
		"--exec set-placement ", "--exec kubectl-placement ", // kpt takes the name of a program
		"set-placement ", name+" ",
	)
	for _, cmd := range append(root.Commands(), root) {
		cmd.Long = rename.Replace(cmd.Long)
		cmd.Example = rename.Replace(cmd.Example)
	}
}
