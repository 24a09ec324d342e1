package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// rejectMistypedCommand fails if the first argument of the rewrite names no file, and is close to the name of a command.
func rejectMistypedCommand(root *cobra.Command, args []string) error {
	if root.HasParent() || len(args) == 0 || args[0] == "" {
		return nil
	}
	if _, err := os.Lstat(args[0]); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if commands := root.SuggestionsFor(args[0]); len(commands) > 0 {
		return fmt.Errorf("%q is no command and no file; did you mean `%s %s`?", args[0], root.CommandPath(), strings.Join(commands, "` or `"))
	}
	return nil
}

// explainFlagError names the mistyped command first, since the flag may be right for the command that was meant.
func explainFlagError(cmd *cobra.Command, err error) error {
	if mistyped := rejectMistypedCommand(cmd, cmd.Flags().Args()); mistyped != nil {
		return mistyped
	}
	if unknown, isUnknown := errors.AsType[*pflag.NotExistError](err); isUnknown && cmd.Flags().Lookup("filename") != nil {
		switch unknown.GetSpecifiedName() {
		case "R", "recursive":
			return fmt.Errorf("%w; leave it out, since a directory is always read with all that is below it", err)
		case "k", "kustomize":
			return fmt.Errorf("%w; give the kustomization's directory with -f, or as an argument", err)
		}
	}
	return fmt.Errorf("%w; `%s --help` lists the flags", err, cmd.CommandPath())
}

// rejectArguments is for a command that takes only flags. Cobra would call an argument an unknown command.
func rejectArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no argument, found %q; the usage is `%s`", cmd.Name(), args[0], cmd.UseLine())
	}
	return nil
}
