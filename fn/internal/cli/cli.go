// Package cli is the command line: it turns flags into a request for package run, and the result into output and an exit status.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/run"
	"placement.fn/set-placement/transformers/finding"
)

// An exitStatus ends a run that has already said why.
type exitStatus int

const (
	statusFindings exitStatus = 1
	statusBadInput exitStatus = 2

	statusBrokenPipe exitStatus = 128 + 13 // as a shell gives for SIGPIPE
)

// The titles under which the help lists the commands.
const (
	changeGroup = "Change where pods run"
	askGroup    = "Ask whether pods will start"
	setUpGroup  = "Set up"
)

func (s exitStatus) Error() string {
	return fmt.Sprint("exit status ", int(s))
}

// Run runs the command line args of a program that was started under that name, and returns the exit status.
func Run(program, version string, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rewriteCommand()
	root.Version, root.SilenceErrors, root.SilenceUsage = version, true, true
	if terminal(stdin) != nil || !areOnlyFlags(root, args) { // a filter in a pipe starts sooner without the commands
		addCommands(root)
	}
	root.SetUsageFunc(writeUsage)
	if isKubectlPlugin(program) {
		nameAsKubectlPlugin(root)
	}
	refuseSecondValues(append(root.Commands(), root)...)
	root.SetFlagErrorFunc(explainFlagError)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := execute(root)
	if errors.Is(err, syscall.EPIPE) {
		return int(statusBrokenPipe)
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err != nil {
		_, _ = stderr.Write(report.Text(finding.OfError(err))) // there is no way to tell of its failure
		return int(statusBadInput)
	}
	return 0
}

func addCommands(root *cobra.Command) {
	addGroup(root, changeGroup, placeCommand(), valuesCommand(), patchesCommand(), policyCommand())
	addGroup(root, askGroup, checkCommand(), auditCommand(), whatIfCommand(), matrixCommand())
	addGroup(root, setUpGroup, initCommand(), snapshotCommand(), profilesCommand(), kindsCommand(), versionCommand())
	root.SetHelpCommandGroupID(setUpGroup)
	root.SetCompletionCommandGroupID(setUpGroup)
}

// areOnlyFlags reports whether all the arguments are a command's flags and their values. --help is not yet among its flags.
func areOnlyFlags(cmd *cobra.Command, args []string) bool {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.AddFlagSet(cmd.Flags())
	return flags.ParseAll(args, func(*pflag.Flag, string) error { return nil }) == nil && flags.NArg() == 0
}

// execute leaves no child process and no temporary file.
func execute(root *cobra.Command) error {
	var scope process.Scope
	defer scope.Close()
	return root.ExecuteContext(process.WithScope(context.Background(), &scope))
}

// envOf returns what a command may use of its process.
func envOf(cmd *cobra.Command) run.Env {
	env := run.Env{Context: cmd.Context(), Stdin: cmd.InOrStdin(), Stderr: cmd.ErrOrStderr()}
	if terminal(env.Stderr) != nil {
		env.Screen = env.Stderr
	}
	if keyboard, isFile := env.Stdin.(*os.File); isFile && terminal(keyboard) != nil {
		env.Keyboard = keyboard
	}
	return env
}

// terminal returns nil unless the stream is a terminal.
func terminal[Stream any](stream Stream) *report.Terminal {
	file, isFile := any(stream).(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	width, height, _ := term.GetSize(int(file.Fd()))
	return &report.Terminal{Width: max(width, 0), Height: max(height, 0), Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// showHelp answers a command that was given no input. If it has flags, it was meant to run: then the help must not
// pass for its output.
func showHelp(cmd *cobra.Command) error {
	if cmd.Flags().NFlag() == 0 {
		return cmd.Help()
	}
	cmd.SetOut(cmd.ErrOrStderr())
	return errors.Join(cmd.Help(), errors.New("no input: name files or directories, or pipe manifests in"))
}
