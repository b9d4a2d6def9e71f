package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"neuroflake/eval"
	"neuroflake/internal/render/evalreport"
)

type checkCommand struct {
	data       dataFlags
	failOnLeak bool
	format     *string
}

type checkDocument struct {
	Schema int             `json:"schema"`
	Data   eval.SetSummary `json:"data"`
	Leaks  *eval.LeakCheck `json:"leak_check"`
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
	sets, err := c.data.load(cmd, args)
	if err != nil {
		return err
	}
	bar := newProgress(cmd)
	corpus, err := eval.Prepare(cmd.Context(), sets[0], nil, eval.Options{Progress: bar.update})
	if bar.finish(); err != nil {
		return dataError(cmd, err)
	}
	leaks, err := corpus.CheckLeaks(cmd.Context())
	if err != nil {
		return err
	}
	if *c.format == "json" {
		err = writeJSON(cmd.OutOrStdout(), checkDocument{1, corpus.Sets[0], leaks})
	} else {
		err = evalreport.CheckText(cmd.OutOrStdout(), corpus.Sets[0], leaks)
	}
	if err == nil && c.failOnLeak && leaks.Flagged {
		return gateFailed(errors.New("the set gives its labels away"))
	}
	return err
}
