package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/render/evalreport"
)

type checkCommand struct {
	data       dataFlags
	failOnLeak bool
	format     *string
}

func newCheckCommand() *cobra.Command {
	var c checkCommand
	cmd := &cobra.Command{
		Use:   "check DATA",
		Short: "Validate a set, and see whether it gives its labels away",
		Long:  "Validate and describe a set, and measure how well layout, metadata or parse failures alone predict its labels.\n" + aboutData,
		Args:  cobra.ExactArgs(1),
		RunE:  c.run,
	}
	c.data.register(cmd)
	cmd.Flags().BoolVar(&c.failOnLeak, "fail-on-leak", false, "exit with 1 when a leak is found")
	c.format = formatFlag(cmd)
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) error {
	bar := newProgress(cmd)
	checked, err := app.CheckDataset(cmd.Context(), app.CheckDatasetOptions{Data: args[0], Loading: c.data.options, Warn: warnings(cmd), Progress: bar.update})
	bar.finish()
	if err != nil {
		return err
	}
	if *c.format == "json" {
		err = writeJSON(cmd.OutOrStdout(), checked)
	} else {
		err = evalreport.CheckText(cmd.OutOrStdout(), checked.Data, checked.Leaks)
	}
	if err == nil && c.failOnLeak && checked.Leaks.Flagged {
		return gateFailed(errors.New("the set gives its labels away"))
	}
	return err
}
