package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A flagSection is the heading under which the help lists a flag.
type flagSection string

const (
	ownFlags     flagSection = "Flags"
	clusterFlags flagSection = "The real cluster"
	settingFlags flagSection = "Settings"
)

const sectionAnnotation = "section"

// inSection lists under a heading the flags that define adds to a command.
func inSection(cmd *cobra.Command, section flagSection, define func()) {
	isEarlier := map[string]bool{}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { isEarlier[flag.Name] = true })
	define()
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !isEarlier[flag.Name] {
			cobra.CheckErr(cmd.Flags().SetAnnotation(flag.Name, sectionAnnotation, []string{string(section)}))
		}
	})
}

func sectionOf(flag *pflag.Flag) flagSection {
	if names := flag.Annotations[sectionAnnotation]; len(names) > 0 {
		return flagSection(names[0])
	}
	return ownFlags
}

// addGroup adds commands that the help lists under one title.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// writeUsage is the part of the help that follows a command's description.
func writeUsage(cmd *cobra.Command) error {
	out := cmd.OutOrStderr()
	fmt.Fprintf(out, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(out, "  %s COMMAND [--help]\n", cmd.CommandPath())
	}
	if cmd.HasExample() {
		fmt.Fprintf(out, "\nExamples:\n%s\n", cmd.Example)
	}
	for _, group := range cmd.Groups() {
		writeCommands(out, cmd, group.ID, group.Title)
	}
	writeCommands(out, cmd, "", "Commands")
	for _, section := range []flagSection{ownFlags, clusterFlags, settingFlags} {
		writeFlags(out, cmd, section)
	}
	return nil
}

func writeCommands(out io.Writer, parent *cobra.Command, groupID, title string) {
	heading := "\n" + title + ":\n"
	for _, cmd := range parent.Commands() {
		if cmd.GroupID == groupID && cmd.IsAvailableCommand() {
			fmt.Fprintf(out, "%s  %-*s %s\n", heading, cmd.NamePadding(), cmd.Name(), cmd.Short)
			heading = ""
		}
	}
}

func writeFlags(out io.Writer, cmd *cobra.Command, section flagSection) {
	listed := pflag.NewFlagSet(cmd.Name(), pflag.ContinueOnError)
	listed.SortFlags = false
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if sectionOf(flag) == section {
			listed.AddFlag(flag)
		}
	})
	width := 0 // lines of any length
	if screen := terminal(cmd.Root().OutOrStdout()); screen != nil {
		width = screen.Width
	}
	if listed.HasAvailableFlags() {
		fmt.Fprintf(out, "\n%s:\n%s", section, listed.FlagUsagesWrapped(width))
	}
}
