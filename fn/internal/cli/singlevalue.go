package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A singleValue is a flag value that refuses to be set to a second value. By default pflag silently keeps the last.
type singleValue struct {
	pflag.Value
	flag *pflag.Flag
}

func (v singleValue) Set(text string) error {
	if v.flag.Changed && text != v.String() {
		return fmt.Errorf("it is already %q, and takes one value", v.String())
	}
	return v.Value.Set(text)
}

// refuseSecondValues makes it an error to give a flag of the commands two values, unless it takes a list.
func refuseSecondValues(commands ...*cobra.Command) {
	for _, cmd := range commands {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if flag.Value.Type() == "string" {
				flag.Value = singleValue{flag.Value, flag}
			}
		})
	}
}
