package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/kubectl"
	"placement.fn/set-placement/fn/internal/run"
)

// options hold the flags that several commands share.
type options struct {
	run.Manifests
	output
	into      string
	filenames []string // of -f
}

func newOptions(cmd *cobra.Command) *options {
	cmd.Flags().SortFlags = false
	return &options{output: output{cmd: cmd}}
}

// newClusterOptions is for audit and what-if, which read a running cluster and no manifests.
func newClusterOptions(cmd *cobra.Command) *options {
	o := newOptions(cmd)
	o.addClusterFlags()
	o.addSettings("strict", "accept")
	o.addPeakFlag()
	o.addFormatFlag()
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "also show info findings")
	return o
}

func (o *options) addPeakFlag() {
	o.cmd.Flags().BoolVar(&o.Peak, "peak", false, "judge with every autoscaler at its maximum, and every CronJob and Job running")
}

// addRunFlags is for a command that takes the settings and the cluster, and has findings.
func (o *options) addRunFlags() {
	o.addSettings()
	o.addClusterFlags()
	o.cmd.Flags().StringVar(&o.report, "report", "", "also write all findings to `FILE`, even if the run fails")
	o.cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "also show info findings, such as each change")
}

// addSettings adds --config, and a flag for each of the named settings, or for all.
func (o *options) addSettings(only ...string) {
	inSection(o.cmd, settingFlags, func() {
		o.cmd.Flags().StringVar(&o.Config, "config", "", "read the settings from a SetPlacement or ConfigMap in `FILE`")
		o.Flags = config.AddFlags(o.cmd.Flags(), only...)
	})
	for flag, setting := range o.Flags.Names() {
		if o.cmd.Flags().Lookup(flag) != nil && (len(only) == 0 || slices.Contains(only, setting)) {
			complete(o.cmd, flag, func() []string { return config.Choices(setting) })
		}
	}
}

// hideSettings is for the settings that a command refuses or has no use for. A config that several commands share may still have them.
func (o *options) hideSettings(flags ...string) {
	for _, flag := range flags {
		cobra.CheckErr(o.cmd.Flags().MarkHidden(flag))
	}
}

// addClusterFlags adds the flags that give the real cluster.
func (o *options) addClusterFlags() {
	inSection(o.cmd, clusterFlags, func() {
		o.cmd.Flags().StringArrayVar(&o.Nodes, "nodes", nil, "a snapshot, or a `FILE` or folder of what kubectl get prints; - is stdin; repeatable")
		o.cmd.Flags().BoolVar(&o.Live, "live", false, "read the cluster with kubectl; --nodes adds to it")
		addAccessFlags(o.cmd, &o.Access, "with --live, ")
	})
}

func addAccessFlags(cmd *cobra.Command, access *kubectl.Access, condition string) {
	cmd.Flags().StringVar(&access.Context, "context", "", condition+"the `NAME` of kubectl's context, if not the current context")
	cmd.Flags().StringVar(&access.Kubeconfig, "kubeconfig", "", condition+"the kubeconfig `FILE` that kubectl uses")
}

// addFilenameFlag adds kubectl's way to name the manifests.
func (o *options) addFilenameFlag() {
	o.cmd.Flags().StringSliceVarP(&o.filenames, "filename", "f", nil, "a `FILE` or directory to read, like an argument; - is stdin; repeatable")
}

// pathsWith returns the paths of -f, and then the arguments.
func (o *options) pathsWith(args []string) ([]string, error) {
	if o.cmd.Flags().Changed("filename") && len(o.filenames) == 0 {
		return nil, errors.New("--filename: want a file or a directory, found nothing")
	}
	return slices.Concat(o.filenames, args), nil
}

func (o *options) addChartFlags() {
	o.cmd.Flags().StringVar(&o.Charts, "charts", "", "look in the folder `DIR` for the charts of releases, by name and version")
	o.cmd.Flags().BoolVar(&o.Pull, "pull", false, "let helm, git and curl fetch the charts and remote bases that are not at hand")
}

func (o *options) addExcludeFlag() {
	o.cmd.Flags().StringArrayVar(&o.Exclude, "exclude", nil, "pass over the files and directories that match `GLOB`; repeatable")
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

// runOnManifests gives the command its work. That is not started if it would wait for a terminal, or harm an input.
func (o *options) runOnManifests(work func() error) {
	o.addFilenameFlag()
	o.addExcludeFlag()
	o.cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := o.pathsWith(args)
		if err != nil {
			return err
		}
		if terminal(cmd.InOrStdin()) != nil && len(paths) == 0 {
			return showHelp(cmd)
		}
		if err := cmp.Or(o.guardReportFile(paths), o.validate()); err != nil {
			return err
		}
		o.Paths = paths
		return work()
	}
}
