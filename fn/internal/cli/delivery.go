package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/repository"
)

// A delivery is what becomes of the files that change.
type delivery struct {
	write, diff, exitCode bool
}

func (d *delivery) addFlags(cmd *cobra.Command, instead string) {
	cmd.Flags().BoolVar(&d.diff, "diff", false, "print a unified diff, instead of "+instead)
	cmd.Flags().BoolVar(&d.exitCode, "exit-code", false, "with --diff, exit with 1 if anything would change")
}

func (d delivery) validate() error {
	if d.exitCode && !d.diff {
		return errors.New("--exit-code needs --diff")
	}
	return nil
}

// deliver writes the files last, so that a run which fails has changed none.
func (d delivery) deliver(stdout io.Writer, files []*repository.File, edits []repository.Edit) error {
	if d.diff {
		for _, edit := range edits {
			if err := write(stdout, report.Diff(repository.Name(edit.Path), edit.Text(), edit.Edited)); err != nil {
				return err
			}
		}
	}
	if d.write {
		repository.RemoveDrafts(files)
		if err := repository.Replace(edits); err != nil {
			return err
		}
	}
	if d.exitCode && len(edits) > 0 {
		return statusFindings
	}
	return nil
}

func write(stdout io.Writer, parts ...[]byte) error {
	for _, part := range parts {
		if _, err := stdout.Write(part); err != nil {
			return fmt.Errorf("stdout: %w", repository.WithoutPath(err))
		}
	}
	return nil
}
