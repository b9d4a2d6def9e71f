package historyreport

import (
	"fmt"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

// summarySentence says the summary in words.
func summarySentence(s history.Summary) string {
	parts := []string{}
	for _, status := range history.Statuses() {
		if s.Statuses[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", s.Statuses[status], status))
		}
	}
	if len(parts) == 0 {
		return "No recorded test matches."
	}
	return fmt.Sprintf("Tests: %d (%s). Runs: %d. Flakes: %d, which cost %s.", s.Tests, strings.Join(parts, ", "), s.Runs, s.Flakes, span(s.LostSeconds))
}

// prunedSentence sums up days, oldest first.
func prunedSentence(days []history.Day) string {
	var sum history.Totals
	for _, day := range days {
		sum = sum.Plus(day.Totals)
	}
	return fmt.Sprintf("Pruned, from %s to %s: %d more runs and %d flakes, which cost %s.", days[0].Date, days[len(days)-1].Date, sum.Runs(), sum.Flakes, span(sum.LostSeconds))
}

func span(seconds float64) string {
	duration := time.Duration(seconds * float64(time.Second))
	if duration >= time.Minute {
		return duration.Round(time.Second).String()
	}
	return duration.Round(time.Millisecond).String()
}

func nameOf(key history.Key) string {
	if core.IsSetupID(key.ID) {
		return key.Name() + " (set-up)"
	}
	return key.Name()
}

// note gives the start of a streak of failures, the grounds for a suspicion, and the latest verdict.
func note(s *history.Stats) string {
	var notes []string
	switch since := s.FailingSince; {
	case since == nil:
	case s.Status == history.Failing && since.Environment != "":
		notes = append(notes, fmt.Sprintf("never passed in %s, failing since %s", since.Environment, since.Name()))
	default:
		notes = append(notes, strings.TrimSpace("failing since "+since.Name()+" "+since.Environment))
	}
	if s.Suspicion != nil {
		notes = append(notes, fmt.Sprintf("failed and recovered %d times", len(s.Suspicion.Recoveries)))
	}
	if v := s.Verdict; v != nil {
		notes = append(notes, strings.TrimSpace(fmt.Sprintf("%s: %s %s", v.Source, v.Verdict, strings.Join(v.CauseNames(), " "))))
	}
	return strings.Join(notes, "; ")
}

// message gives the failure to which a test owes its status.
func message(s *history.Stats) string {
	switch {
	case (s.Status == history.Regression || s.Status == history.Failing) && s.LastFailure != "":
		return "Fails with: " + s.LastFailure
	case s.Status == history.Flaky && len(s.Signatures) > 0:
		return "Flakes with: " + s.Signatures[0]
	case s.Status == history.Suspected && len(s.Suspicion.Signatures) > 0:
		return "Failed with: " + s.Suspicion.Signatures[0]
	}
	return ""
}

// shownRevisions is how many of a test's latest revisions, and of its recoveries, are listed. JSON has all recoveries.
const shownRevisions = 10

func latestRecoveries(s *history.Suspicion) []string {
	var lines []string
	for _, r := range s.Recoveries[max(0, len(s.Recoveries)-shownRevisions):] {
		lines = append(lines, fmt.Sprintf("%s  failed on %s, passed again on %s", r.FailedOn.Time.Format(time.DateOnly), whereOf(r.FailedOn), r.PassedOn.Name()))
	}
	return lines
}

func whereOf(r *history.Revision) string {
	return strings.Join(strings.Fields(r.Name()+" "+r.Branch+" "+r.Environment), " ")
}
