package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/render/ciformat"
	"neuroflake/internal/render/triagereport"
	"neuroflake/internal/track/triage"
)

type triageCommand struct {
	options app.TriageOptions
	failOn  []string
	output  *outputFlags
}

func newTriageCommand() *cobra.Command {
	var c triageCommand
	o := &c.options
	cmd := &cobra.Command{
		Use:   "triage REPORT...",
		Short: "Say whether to fix the code, the test or neither",
		Long: `Label each failure real_bug (fix the code), test_bug (fix the test) or
environment (edit neither), or uncertain below a confidence of 0.7.

A REPORT is a test report, a folder, a pattern, a compiler's output, or - for
standard input. Run it in the checkout that was tested.`,
		Example: "  neuroflake triage target/surefire-reports --log build.log\n  go test -json ./... | neuroflake triage - --format line",
		Args:    cobra.MinimumNArgs(1),
		RunE:    c.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&o.Logs, "log", nil, "the build's log `FILE`, to search for compiler errors")
	flags.IntVar(&o.ExitCode, "exit-code", 0, "the runner's exit code")
	flags.StringVar(&o.Origin.Commit, "commit", "", "commit that was tested, as given to ingest")
	flags.StringVar(&o.Origin.Environment, "environment", "", "`NAME` of the matrix entry, as given to ingest")
	flags.BoolVar(&o.Rerun, "rerun", false, "run each doubtful test alone, once")
	flags.IntVar(&o.MaxReruns, "max-reruns", 10, "rerun at most `N` tests")
	flags.DurationVar(&o.RerunTimeout, "timeout", 5*time.Minute, "time limit of one rerun")
	flags.BoolVar(&o.Raw, "raw", false, "include the runner's own text")
	flags.StringSliceVar(&c.failOn, "fail-on", nil, "exit with 1 if a failure has one of these `LABELS`, or with any if there is one")
	moduleFlag(cmd, &o.Module)
	historyFlag(cmd)
	c.output = addOutputFlags(cmd, append([]string{"line"}, ciformat.SummaryFormats()...)...)
	return cmd
}

func (c *triageCommand) run(cmd *cobra.Command, args []string) error {
	gate, err := parseTriageGate(c.failOn)
	if err := cmp.Or(err, c.output.prepare(cmd)); err != nil {
		return badInput(err)
	}
	o := c.options
	o.Reports, o.Stdin, o.History, o.Warn = args, cmd.InOrStdin(), historySource(cmd), warnings(cmd)
	result, err := app.Triage(cmd.Context(), o)
	if err != nil {
		return err
	}
	if err := cmp.Or(c.write(cmd, result.Document), result.Unread); err != nil {
		return err
	}
	if i := slices.IndexFunc(gate, func(label triage.Label) bool { return result.Summary[label] > 0 }); i >= 0 {
		return gateFailed(fmt.Errorf("gate failed: failures labelled %s: %d", gate[i], result.Summary[gate[i]]))
	}
	return nil
}

// parseTriageGate returns the labels to fail on. Like scan's gate, it knows any and never.
func parseTriageGate(words []string) (gate []triage.Label, err error) {
	for _, word := range words {
		switch label := triage.Label(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(word)), "-", "_")); {
		case label == "any":
			gate = append(gate, triage.Labels()...)
		case slices.Contains(triage.Labels(), label):
			gate = append(gate, label)
		case label != "never":
			return nil, fmt.Errorf("cannot fail on %q: use any, never, or some of %v", word, triage.Labels())
		}
	}
	return gate, nil
}

func (c *triageCommand) write(cmd *cobra.Command, document *triage.Document) error {
	return c.output.writeSummary(cmd, document, func(w io.Writer, format string) error {
		switch format {
		case "text":
			return triagereport.WriteText(w, document)
		case "line":
			return triagereport.WriteLines(w, document)
		}
		return triagereport.Summary(document).Write(w, format)
	})
}
