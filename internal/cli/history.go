package cli

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/internal/atomicfile"
	"neuroflake/internal/history"
)

type historyOptions struct {
	filter               history.Filter
	since, output        string
	limit                int
	format, status, sort *string
}

func newHistoryCommand() *cobra.Command {
	var o historyOptions
	cmd := &cobra.Command{
		Use:   "history [TEXT...]",
		Short: "Show flake rates, trends and regressions",
		Long: `Show each test's flake rate, its trend and the time that it cost.

Passing and failing on one commit is a flake; failing since a commit is a
regression. With TEXT, show the tests whose id contains it, in detail.`,
		Example: "  neuroflake history --branch main --since 30d\n  neuroflake history --format html --output history.html",
		Args:    cobra.ArbitraryArgs,
		RunE:    o.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.filter.Branch, "branch", "", "only the results of this branch")
	flags.StringVar(&o.filter.Environment, "environment", "", "only the results of this environment")
	flags.StringVar(&o.since, "since", "", "only commits since a `DATE`, or of the last days, as in 30d")
	flags.IntVar(&o.limit, "limit", 0, "list at most `N` tests, 0 for all (default 50 as text, 200 as HTML, all as JSON)")
	resultFileFlag(cmd, &o.output)
	statuses := []string{"any"}
	for _, status := range history.Statuses() {
		statuses = append(statuses, string(status))
	}
	o.status = choiceFlag(cmd, "status", "only tests with this status", statuses...)
	o.sort = choiceFlag(cmd, "sort", "order", "status", "rate", "cost", "name")
	o.format = formatFlag(cmd, "html")
	dbFlag(cmd)
	cmd.AddCommand(newHistoryMergeCommand(), newHistoryExportCommand(), newHistoryLabelsCommand())
	return cmd
}

func resultFileFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "output", "o", "", "write to `FILE` instead of standard output")
	_ = cmd.MarkFlagFilename("output") // It fails only for a missing flag.
}

// writeResult fills a file atomically or, without a path, standard output.
func writeResult(cmd *cobra.Command, path string, fill func(io.Writer) error) error {
	if path == "" || path == "-" {
		return fill(cmd.OutOrStdout())
	}
	if history.SameFile(path, historyPath(cmd, ".")) {
		return badInput(errors.New("--output names the history itself"))
	}
	return atomicfile.Write(path, fill)
}

func withHistory(cmd *cobra.Command, work func(*history.DB) error) error {
	db, err := history.Open(cmd.Context(), historyPath(cmd, "."))
	if err == nil {
		defer db.Close()
		err = work(db)
	}
	return historyError(err)
}

func (o *historyOptions) run(cmd *cobra.Command, texts []string) (err error) {
	if days, notDays := strconv.ParseUint(strings.TrimSuffix(o.since, "d"), 10, 16); notDays == nil && strings.HasSuffix(o.since, "d") {
		o.filter.Since = time.Now().AddDate(0, 0, -int(days))
	} else if o.filter.Since, err = parseTime("since", o.since); err != nil {
		return err
	}
	if o.limit < 0 {
		return badInput(errors.New("--limit cannot be negative"))
	}
	if len(texts) > 0 {
		o.filter.Keep = func(key history.Key) bool {
			return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(key.ID+key.Case, text) })
		}
	}
	view := history.View{Sort: *o.sort, Limit: o.limit}
	if *o.status != "any" {
		view.Status = history.Status(*o.status)
	}
	if !cmd.Flags().Changed("limit") {
		view.Limit = map[string]int{"text": 50, "html": 200}[*o.format]
	}
	return withHistory(cmd, func(db *history.DB) error {
		records, err := db.Load(cmd.Context(), o.filter)
		if err != nil {
			return err
		}
		overview := history.NewOverview(records, view)
		return writeResult(cmd, o.output, func(w io.Writer) error {
			switch *o.format {
			case "json":
				return overview.WriteJSON(w)
			case "html":
				return overview.WriteHTML(w)
			}
			return overview.WriteText(w, len(texts) > 0)
		})
	})
}
