package cli

import (
	"fmt"
	"io"
	"os"
	"slices"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/tree"
)

// longestReport is the size up to which a file is read to tell whether it is a report.
const longestReport = 256 << 20

// guardReportFile fails if the report would be written over a file that the run reads, or over one that is no report.
func (o *options) guardReportFile(paths []string) error {
	if target, err := os.Stat(o.report); err == nil && target.Mode().IsRegular() {
		inputs := append([]string{o.Config, o.into, o.Access.Kubeconfig}, o.Nodes...)
		files, _ := tree.List(paths, o.Exclude) // reading them tells of any error
		for _, f := range files {
			if f.Kind == "" {
				inputs = append(inputs, f.Path)
			}
		}
		for _, path := range inputs {
			if input, err := os.Stat(path); err == nil && os.SameFile(input, target) {
				return fmt.Errorf("--report: %s is also an input; name another file", o.report)
			}
		}
		if text, _ := tree.ReadText(o.report, nil, longestReport); !report.IsText(text) && !o.isOutput(target) {
			return fmt.Errorf("--report: %s exists and is not a report; name another file, or delete it", o.report)
		}
	}
	return nil
}

// isOutput reports whether stdout or stderr goes to the file, which a name such as /dev/stderr then leads to.
func (o *options) isOutput(file os.FileInfo) bool {
	return slices.ContainsFunc([]io.Writer{o.cmd.OutOrStdout(), o.cmd.ErrOrStderr()}, func(w io.Writer) bool {
		output, isFile := w.(*os.File)
		if !isFile {
			return false
		}
		info, err := output.Stat()
		return err == nil && os.SameFile(info, file)
	})
}
