package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"neuroflake/internal/base/gcpace"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/render/scanreport"
)

type explainCommand struct {
	sources       *sourceFlags
	scanner       *scannerFlags
	format, color *string
}

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain ID [PATH...]",
		Short: "Show everything behind one test's risk",
		Long: "Explain shows a test's classes, its source, what each finding adds to its risk, and the code that it runs.\n" +
			"ID is package.Class#method, or any end of it that fits one test. Give the paths that scan was given.",
		Example: "  neuroflake explain 'MailerTest#sendsTheReceipt'",
		Args:    cobra.MinimumNArgs(1),
	}
	c := &explainCommand{addSourceFlags(cmd), addScannerFlags(cmd), formatFlag(cmd), colorFlag(cmd)}
	historyFlag(cmd)
	cmd.RunE = c.run
	return cmd
}

func (c *explainCommand) run(cmd *cobra.Command, args []string) error {
	scanner, release, err := c.scanner.open(cmd)
	if err != nil {
		return err
	}
	defer release()
	defer gcpace.Start()()
	input, err := c.sources.find(cmd, args[1:])
	if err != nil {
		return badInput(err)
	}
	bar := newProgress(cmd)
	scanner.Progress = bar.update
	explanation, err := scanner.Explain(cmd.Context(), input, args[0])
	bar.finish()
	if errors.As(err, new(*scan.UnknownTestError)) {
		return badInput(err)
	} else if err != nil {
		return err
	}
	document := explanation.Document()
	if err := applyHistory(cmd, document); err != nil {
		return err
	}
	explanation.Update(document)
	if *c.format == "json" {
		return writeJSON(cmd.OutOrStdout(), explanation)
	}
	view := scanreport.View{Text: input.Text, Color: usesColor(cmd, *c.color)}
	return view.WriteExplanation(cmd.OutOrStdout(), explanation)
}
