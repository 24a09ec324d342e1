package cli

import (
	"errors"
	"fmt"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/transformers/profile"
)

func (c *check) validateFix() error {
	switch {
	case c.diff && !c.fix:
		return errors.New("--diff needs --fix")
	case !c.fix:
		return nil
	case c.config == "" || c.config == repository.Stdin:
		return errors.New("--fix needs --config, the file to write the fixes into; make one with `set-placement init --profile none`")
	}
	if err := repository.CanReplace(c.config); err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	return nil
}

// applyFixes writes the safe fixes into the config and judges the job again with them, or only prints the diff.
func (c *check) applyFixes(j *job) error {
	addition := j.review.SafeFixes()
	if len(addition.Rules) == 0 {
		return nil
	}
	missingProfile := ""
	if !j.loader.Given("profile") { // a config with rules needs one
		missingProfile = profile.None
	}
	file := &repository.File{Stream: stream.Cut(c.configText, 1), Path: c.config}
	edited, err := config.AppendRules(file.Stream, addition.Rules, missingProfile)
	if err != nil {
		return fmt.Errorf("%s: %w", c.config, err)
	}
	if !c.diff {
		if j.stage.Plan, err = j.stage.Plan.With(addition); err != nil {
			return err
		}
		j.stage.Plan.Context = c.context
		if err := j.placeAndCheck(); err != nil {
			return err
		}
	}
	edits := []repository.Edit{{File: file, Edited: edited}}
	if err := (delivery{write: !c.diff, diff: c.diff}).deliver(c.cmd.OutOrStdout(), []*repository.File{file}, edits); err != nil || c.diff {
		return err
	}
	_, _ = fmt.Fprintf(c.cmd.ErrOrStderr(), "Rules added to %s: %d.\n", repository.Name(c.config), len(addition.Rules))
	return nil
}
