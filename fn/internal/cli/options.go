package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/transformers/diagnose"
)

// options are the flags that the commands which take settings share.
type options struct {
	cmd            *cobra.Command
	settings       *config.Flags
	config, report string
	nodes, exclude []string
	configText     []byte // once it is read
	charts         string
	pull           bool
	verbose        bool
	into           string
	live           bool
	context        string
}

func addSettingFlags(cmd *cobra.Command) *options {
	cmd.Flags().SortFlags = false
	o := &options{cmd: cmd, settings: config.AddFlags(cmd.Flags())}
	o.addClusterFlags()
	for flag, setting := range o.settings.Names() {
		complete(cmd, flag, func() []string { return config.Choices(setting) })
	}
	return o
}

// addClusterFlags adds the flags that give the real cluster.
func (o *options) addClusterFlags() {
	o.cmd.Flags().StringArrayVar(&o.nodes, "nodes", nil,
		"the real cluster: a snapshot, or a `FILE` or folder of what kubectl get prints; - is stdin; repeatable")
	o.cmd.Flags().BoolVar(&o.live, "live", false, "read the real cluster with kubectl; --nodes adds to it")
	o.cmd.Flags().StringVar(&o.context, "context", "", "with --live, the `NAME` of kubectl's context, if not the current one")
}

func addRunFlags(cmd *cobra.Command) *options {
	o := addSettingFlags(cmd)
	cmd.Flags().StringVar(&o.config, "config", "", "read the settings from a SetPlacement or ConfigMap in `FILE`")
	cmd.Flags().StringVar(&o.report, "report", "", "also write all findings to `FILE`, even if the run fails")
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "also show info findings, such as each change")
	return o
}

// complete offers the choices of a flag to the shell, also after the comma of a list.
func complete(cmd *cobra.Command, flag string, choices func() []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		var words []string
		for _, choice := range choices() {
			words = append(words, typed[:strings.LastIndexByte(typed, ',')+1]+choice)
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}))
}

// runOnManifests makes run the command's work. It is not started if it would wait for a terminal, or harm an input.
func (o *options) runOnManifests(run func(paths []string) error) {
	o.cmd.Flags().StringArrayVar(&o.exclude, "exclude", nil, "pass over the files and directories that match `GLOB`; repeatable")
	o.cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if terminal(cmd.InOrStdin()) != nil && len(paths) == 0 {
			return showHelp(cmd)
		}
		if err := o.guardInputs(paths); err != nil {
			return err
		}
		return run(paths)
	}
}

// guardInputs fails if the report would be written over a file that the run reads, or over one that is no report.
func (o *options) guardInputs(paths []string) error {
	if target, err := os.Stat(o.report); err == nil && target.Mode().IsRegular() {
		inputs := append([]string{o.config, o.into}, o.nodes...)
		files, _ := repository.List(paths, o.exclude) // reading them tells of any error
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
		if text, _ := repository.ReadText(o.report, nil, stream.MaxInput); !report.IsText(text) && !o.isOutput(target) {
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

// guardStdin fails if it is to be read twice. The paths are those of the manifests.
func (o *options) guardStdin(paths ...string) error {
	all := slices.Concat(paths, []string{o.config}, o.nodes)
	if first := slices.Index(all, repository.Stdin); first >= 0 && slices.Contains(all[first+1:], repository.Stdin) {
		return errors.New("stdin can carry only one of the manifests, --config and --nodes; give the others as files")
	}
	return nil
}

func (o *options) loadSettings(loader *config.Loader) {
	if o.config != "" {
		if text, err := repository.ReadText(o.config, o.cmd.InOrStdin(), stream.MaxInput); err != nil {
			loader.Fail(repository.Name(o.config), err)
		} else {
			o.configText = text
			loader.File(repository.Name(o.config), text)
		}
	}
	if o.live {
		if err := o.loadLive(loader); err != nil {
			loader.Fail("--live", err)
		}
	} else if o.context != "" {
		loader.Fail("--context", errors.New("it names the cluster that --live reads; give that too"))
	}
	for _, path := range o.dumps() {
		if err := o.loadDump(loader, path); err != nil {
			loader.Fail(repository.Name(path), err)
		}
	}
	loader.Flags(o.settings)
}

func (o *options) loadLive(loader *config.Loader) error {
	snapshot, err := takeSnapshot(o.cmd, o.context)
	if err != nil {
		return err
	}
	loader.Context = o.context
	return loader.Cluster("--live", snapshot.Reader())
}

func (o *options) loadDump(loader *config.Loader, path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() && path != repository.Stdin {
		return loader.ClusterFolder(path, os.DirFS(path))
	}
	return repository.Use(path, o.cmd.InOrStdin(), func(dump io.Reader) error { return loader.Cluster(repository.Name(path), dump) })
}

// givesCluster reports whether the flags name a real cluster.
func (o *options) givesCluster() bool {
	return o.live || len(o.dumps()) > 0
}

// dumps leaves out an empty --nodes, which a script gives for a variable that is not set.
func (o *options) dumps() []string {
	return slices.DeleteFunc(slices.Clone(o.nodes), func(path string) bool { return path == "" })
}

// tell writes findings to stderr, whose failure there is no way to tell of.
func (o *options) tell(findings []diagnose.Finding) {
	_, _ = o.cmd.ErrOrStderr().Write(report.Text(report.Shown(findings, o.verbose)))
}

func (o *options) writeReport(findings []diagnose.Finding) error {
	if o.report == "" {
		return nil
	}
	if err := os.WriteFile(o.report, report.Text(findings), 0o666); err != nil {
		return fmt.Errorf("--report: %s: %w", o.report, repository.WithoutPath(err))
	}
	return nil
}
