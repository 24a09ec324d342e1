package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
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
	return fmt.Errorf("%w; `%s --help` lists the flags", err, cmd.CommandPath())
}
