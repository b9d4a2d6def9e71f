// Package historyreport writes what a history holds as text, JSON, CSV and HTML.
package historyreport

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/track/history"
)

// WriteText writes the overview as a table. With details, it adds each test's latest revisions.
func WriteText(w io.Writer, o *history.Overview, details bool) error {
	out := bufio.NewWriter(w)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if len(o.Tests) > 0 {
		fmt.Fprintln(table, "STATUS\tFLAKE RATE (95%)\tFLAKES\tFAILURES\tRUNS\tTREND\tLOST\tTEST")
	}
	for _, s := range o.Tests {
		name := nameOf(s.Key)
		if remark := note(s); remark != "" {
			name += "  [" + remark + "]"
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%s\t%s\t%s\n", s.Status, s.Rate(), s.Flakes, s.Failures, s.Runs, s.Trend, span(s.LostSeconds), plaintext.Line(name))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, s := range o.Tests {
		if details && s.Failures > 0 {
			writeRevisions(out, s)
		}
	}
	if hidden := o.Summary.Tests - len(o.Tests); hidden > 0 && len(o.Tests) == 0 {
		fmt.Fprintln(out, "No recorded test has failed; --top 0 lists all.")
	} else if hidden > 0 {
		fmt.Fprintf(out, "... and %d more; --top 0 lists all.\n", hidden)
	}
	if len(o.Tests) > 0 {
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, summarySentence(o.Summary))
	if len(o.Pruned) > 0 {
		fmt.Fprintln(out, prunedSentence(o.Pruned))
	}
	if o.Summary.Statuses[history.Suspected] > 0 {
		fmt.Fprintln(out, "A suspected test never passed on the code that failed. `neuroflake history ID` shows the evidence, and `neuroflake rerun ID` can prove it.")
	}
	return out.Flush()
}

func writeRevisions(out io.Writer, s *history.Stats) {
	fmt.Fprintf(out, "\n%s\n", plaintext.Line(nameOf(s.Key)))
	if s.Suspicion != nil {
		for _, line := range latestRecoveries(s.Suspicion) {
			fmt.Fprintf(out, "  %s\n", plaintext.Line(line))
		}
		fmt.Fprintln(out, "  Latest revisions:")
	}
	for _, t := range s.Record.Tallies[max(0, len(s.Record.Tallies)-shownRevisions):] {
		r := t.Revision
		fmt.Fprintf(out, "  %s  %s: %d passed, %d failed\n", r.Time.Format(time.DateOnly), plaintext.Line(whereOf(r)), t.Passes, t.Failures)
		for _, signature := range slices.Compact(slices.Sorted(slices.Values(t.Signatures))) {
			fmt.Fprintf(out, "      %s\n", plaintext.Line(signature))
		}
	}
}

// WriteIngested says what an ingestion found and stored.
func WriteIngested(w io.Writer, in history.Ingested) error {
	_, err := fmt.Fprintf(w, "Tests: %d (%d passed, %d failed, %d errored, %d skipped, %d flaky). ", in.Tests, in.Passed, in.Failed, in.Errored, in.Skipped, in.Flaky)
	return cmp.Or(err, WriteMerged(w, in.Merged))
}

// WriteMerged says how many reports were new.
func WriteMerged(w io.Writer, counts history.Merged) error {
	if counts.Waiting > 0 {
		_, err := fmt.Fprintf(w, "Reports: %d waiting for the history.\n", counts.Waiting)
		return err
	}
	_, err := fmt.Fprintf(w, "Reports: %d recorded, %d known already.\n", counts.Recorded, counts.Duplicates)
	return err
}

// WritePruned says what a pruning removed, or would remove, of the commits before a day.
func WritePruned(w io.Writer, pruned history.Pruned, before string, dryRun bool) error {
	text := fmt.Sprintf("Revisions from before %s: %d, with %d runs on %d days. ", before, pruned.Revisions, pruned.Runs, pruned.Days)
	switch {
	case pruned.Revisions == 0:
		text = fmt.Sprintf("Nothing from before %s is left to prune.", before)
	case dryRun:
		text += "Nothing was changed."
	default:
		text += "They are pruned, and their daily totals kept."
	}
	_, err := fmt.Fprintln(w, text)
	return err
}
