package cli

import (
	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/base/gcpace"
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
	scanner, err := app.OpenScanner(cmd.Context(), c.scanner.options(cmd))
	if err != nil {
		return err
	}
	defer scanner.Close()
	defer gcpace.Start()()
	bar := newProgress(cmd)
	result, err := app.Explain(cmd.Context(), app.ExplainOptions{Scanner: scanner, Sources: c.sources.sources(cmd, args[1:]),
		ID: args[0], History: historySource(cmd), Progress: bar.update})
	bar.finish()
	if err != nil {
		return err
	}
	if *c.format == "json" {
		return writeJSON(cmd.OutOrStdout(), result.Explanation)
	}
	view := scanreport.View{Text: result.Text, Color: usesColor(cmd, *c.color)}
	return view.WriteExplanation(cmd.OutOrStdout(), result.Explanation)
}
