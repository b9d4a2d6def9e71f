package cli

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/base/gcpace"
	"neuroflake/internal/track/history"

	"neuroflake/internal/app"
	"neuroflake/internal/render/ciformat"
	"neuroflake/internal/render/historyreport"
)

type historyCommand struct {
	app.HistoryOptions
	since, output        string
	top                  int
	format, status, sort *string
}

func newHistoryCommand() *cobra.Command {
	var o historyCommand
	cmd := &cobra.Command{
		Use:   "history [TEXT...]",
		Short: "Show flake rates, trends and regressions",
		Long: `Show each test's flake rate, its trend and the time that it cost.

Passing and failing on one commit is a flake; failing since a commit is a
regression; failing and recovering again and again is a suspected flake.
With TEXT, show the tests whose id contains it, in detail.`,
		Example: "  neuroflake history --branch main --since 30d\n  neuroflake history --output history.html",
		Args:    cobra.ArbitraryArgs,
		RunE:    o.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Branch, "branch", "", "only the results of this branch")
	flags.StringVar(&o.Environment, "environment", "", "only the results of this environment")
	flags.StringVar(&o.since, "since", "", "only commits since a `DATE`, or of the last days, as in 30d")
	flags.IntVar(&o.top, "top", 0, "list the first `N` tests, or with 0 all (default: as text 50 that have failed, as HTML 200, as JSON all)")
	resultFileFlag(cmd, &o.output)
	statuses := []string{"any"}
	for _, status := range history.Statuses() {
		statuses = append(statuses, string(status))
	}
	o.status = choiceFlag(cmd, "status", "only tests with this status", statuses...)
	o.sort = choiceFlag(cmd, "sort", "order", "status", "rate", "cost", "name")
	o.format = formatFlag(cmd, append([]string{"html"}, ciformat.SummaryFormats()...)...)
	dbFlag(cmd)
	cmd.AddCommand(newHistoryMergeCommand(), newHistoryCopyCommand(), newHistoryPruneCommand(), newHistoryExportCommand(), newHistoryLabelsCommand())
	return cmd
}

func resultFileFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "output", "o", "", "write to `FILE` instead of standard output")
	_ = cmd.MarkFlagFilename("output") // It fails only for a missing flag.
}

// chooseOutput lets the name of the output file pick the format. Any other name keeps --format.
func chooseOutput(cmd *cobra.Command, path, format *string) error {
	file, err := parseOutput(cmd, *path)
	if errors.Is(err, errUnknownFormat) {
		return nil
	}
	if file.path != *path || !cmd.Flags().Changed("format") {
		*path, *format = file.path, file.format
	}
	return err
}

// writeResult fills a file atomically or, without a path, standard output.
func writeResult(cmd *cobra.Command, path string, fill func(io.Writer) error) error {
	if path == "" || path == "-" {
		return fill(cmd.OutOrStdout())
	}
	return atomicfile.Write(path, fill)
}

func (o *historyCommand) run(cmd *cobra.Command, texts []string) (err error) {
	if days, ok := parseDays(o.since); ok {
		o.Since = time.Now().AddDate(0, 0, -days)
	} else if o.Since, err = parseTime("since", o.since); err != nil {
		return err
	}
	if o.top < 0 {
		return badInput(errors.New("--top cannot be negative"))
	}
	if err := chooseOutput(cmd, &o.output, o.format); err != nil {
		return err
	}
	o.History, o.Texts, o.View = historySource(cmd), texts, history.View{Sort: *o.sort, Limit: o.top}
	if *o.status != "any" {
		o.View.Status = history.Status(*o.status)
	}
	forCI := slices.Contains(ciformat.SummaryFormats(), *o.format)
	if !cmd.Flags().Changed("top") {
		o.View.Limit = map[string]int{"text": 50, "html": 200}[*o.format]
		o.View.OnlyTroubled = (forCI || *o.format == "text") && len(texts) == 0 && o.View.Status == ""
	}
	o.View.WithoutRecords = forCI || *o.format == "json" || *o.format == "text" && len(texts) == 0
	defer gcpace.Start()()
	overview, err := app.History(cmd.Context(), o.HistoryOptions)
	if err != nil {
		return err
	}
	if *o.format == "github" {
		if err := appendJobSummary(func(w io.Writer) error { return historyreport.Summary(overview).Write(w, "markdown") }); err != nil {
			return err
		}
	}
	return writeResult(cmd, o.output, func(w io.Writer) error {
		if forCI {
			return historyreport.Summary(overview).Write(w, *o.format)
		}
		switch *o.format {
		case "json":
			return historyreport.WriteJSON(w, overview)
		case "html":
			return historyreport.WriteHTML(w, overview)
		}
		return historyreport.WriteText(w, overview, len(texts) > 0)
	})
}
