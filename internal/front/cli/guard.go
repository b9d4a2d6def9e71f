package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"neuroflake/internal/app"
	"neuroflake/internal/project/settings"
)

// guardInputs makes every command refuse, before its work, to write over a file that it was given or that the project relies on.
// What a command finds in folders, it passes to app.CheckOutputs itself.
func guardInputs(cmd *cobra.Command) {
	if body := cmd.RunE; body != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if err := checkOutputFlags(cmd, args); err != nil {
				return err
			}
			return body(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		guardInputs(sub)
	}
}

func checkOutputFlags(cmd *cobra.Command, args []string) error {
	var outputs, reports, inputs, baseline []string
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch files := filesOf(cmd, flag); flag.Name {
		case "baseline":
			baseline = files
		case "write-baseline":
			outputs = append(outputs, files...)
		case "output", "predictions":
			outputs, reports = append(outputs, files...), append(reports, files...)
		default:
			inputs = append(inputs, files...)
		}
	})
	if outputs == nil {
		return nil
	}
	// What follows -- belongs to another program.
	if dash := cmd.ArgsLenAtDash(); dash >= 0 && strings.Contains(cmd.Use, "-- ") {
		args = args[:dash]
	}
	inputs = slices.Concat(inputs, args, app.ProjectFiles(historySource(cmd)), []string{settings.Nearest(), "/dev/stdin"})
	if err := app.CheckOutputs(outputs, inputs); err != nil {
		return err
	}
	// Only a new baseline may replace the one that is read.
	return app.CheckOutputs(reports, baseline)
}

// filesOf returns the files that a flag names. The help tells which flags do.
func filesOf(cmd *cobra.Command, flag *pflag.Flag) []string {
	if kind, _ := pflag.UnquoteUsage(flag); !slices.Contains([]string{"FILE", "PATH", "DATA"}, kind) {
		return nil
	}
	values := []string{flag.Value.String()}
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		values = list.GetSlice()
	}
	var files []string
	for _, value := range values {
		if named, isNamed := namedOutput(cmd, value); isNamed && flag.Name == "output" {
			value = named.path
		}
		if value != "" && value != "-" {
			files = append(files, value)
		}
	}
	return files
}
